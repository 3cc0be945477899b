/** The metrics that miss a threshold, or differ from the baseline's or from those of earlier runs. */

import { unique } from "../../base/collections.js";
import { exactPercent, metricPercent, points } from "../../base/format.js";
import { faultInfo, isDefect } from "../faults/index.js";
import type { Definition } from "../metrics/definitions.js";
import { differencesOf } from "../metrics/differences.js";
import { measure, toRate } from "../metrics/measure.js";
import type { Difference, MetricInfo, Metrics } from "../metrics/result.js";
import type { Pair } from "../samples/pairs.js";
import type { Sample } from "../samples/sample.js";
import {
  type CausesOf,
  type Finding,
  findSharedCauses,
  missesIn,
  rateOfCauses,
  samplesOf,
} from "./finding.js";

/** The metrics that compare with a baseline have no definition beyond their title. */
export type Measured = Definition | (MetricInfo & { id: string });

export const AGAINST = { baseline: "the baseline", history: "its earlier runs" };

export function thresholdFindings(
  definitions: Measured[],
  metrics: Metrics,
  samples: Sample[],
  baseline?: { samples: Sample[]; pairs: Pair[] },
): Finding[] {
  return definitions.flatMap((definition): Finding[] => {
    const { id, title, better } = definition;
    const metric = metrics[id];
    if (metric?.status !== "fail" && metric?.status !== "warn") return [];
    const { hits, num, threshold = 0 } = metric;
    const side = better === "lower" ? "above" : "below";
    const finding: Finding = {
      ...{ kind: "metric", subject: id, against: "threshold", hits, num },
      situation: metric.status === "fail" ? "beyond the threshold" : "near the threshold",
      text: `“${title}” is ${metricPercent(metric)}, ${side} the threshold of ${exactPercent(threshold)}`,
    };
    if (!("hit" in definition)) return [finding];

    const causesOf = causesIn(definition);
    const misses = missesIn(samples, causesOf);
    const isMissedThere = baseline && measure(definition, baseline.samples).status !== "pass";
    return [
      {
        ...finding,
        misses,
        isUsers: definition.isUsersThreshold,
        sharedCauses: isMissedThere ? findSharedCauses(misses, baseline.pairs, causesOf) : [],
        standsOn(some) {
          const { length } = samplesOf(some);
          return toRate(definition, better === "lower" ? length : num - length, num).status === "fail";
        },
      },
    ];
  });
}

export function differenceFindings(
  definitions: Definition[],
  metrics: Metrics,
  differences: Record<string, Difference>,
  { pairs, against, level }: { pairs: Pair[]; against: keyof typeof AGAINST; level?: number },
): Finding[] {
  return definitions.flatMap((definition): Finding[] => {
    const { id, title } = definition;
    const [metric, { status, delta = 0 } = {}] = [metrics[id], differences[id]];
    if (!metric || (status !== "worse" && status !== "differs")) return [];
    const how = status === "worse" ? "worse than" : delta > 0 ? "above" : "below";
    const finding: Finding = {
      ...{ kind: "metric", subject: id, against, hits: metric.hits, num: metric.num, situation: status },
      text: `“${title}” is ${metricPercent(metric)}, ${points(delta)} ${how} ${AGAINST[against]}`,
    };
    if (status === "differs" || !("hit" in definition)) return [finding];

    const causesOf = causesIn(definition);
    const all = missesIn(
      pairs.flatMap(({ vendor }) => vendor),
      causesOf,
    );
    // The causes that the other side has as often do not explain the difference.
    const shared = findSharedCauses(all, pairs, causesOf);
    const own = all.filter(({ cause }) => !shared.includes(cause));
    return [
      {
        ...finding,
        misses: own.length > 0 ? own : all,
        standsOn(some) {
          const rate = rateOfCauses(id, unique(some.map(({ cause }) => cause)), causesOf);
          return differencesOf([rate], pairs, level)[id]?.status === "worse";
        },
      },
    ];
  });
}

function causesIn({
  hit,
  better,
  causesOf = (sample) => rootCauseOf(sample),
}: Extract<Definition, { hit: unknown }>): CausesOf {
  return (sample) => {
    if (hit(sample) !== (better === "lower")) return [];
    const causes = causesOf(sample);
    return causes.length > 0 ? causes : [undefined];
  };
}

/** What the request caused comes first, as it explains the rest. An ignored option rarely explains a failed check. */
function rootCauseOf({ facts }: Sample) {
  const faults = facts.faults.filter((id) => !faultInfo(id).isOwnFinding && !faultInfo(id).isIncidental);
  const root =
    faults.find((id) => faultInfo(id).causedBy === "request") ??
    faults.find((id) => isDefect(id) && faultInfo(id).ignores !== "option");
  return root ? [root] : faults.slice(0, 1);
}
