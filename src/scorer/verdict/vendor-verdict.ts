import { mostFrequent, unique } from "../../base/collections.js";
import { exactPercent, metricPercent, points } from "../../base/format.js";
import { count } from "../../base/text.js";
import { GRAVEST_FIRST } from "../../base/verdicts.js";
import type { FaultId } from "../faults/ids.js";
import { isNamedDefect, NOT_JUDGED } from "../faults/index.js";
import type { Definition, Rate } from "../metrics/definitions.js";
import { DEFECT_RATE, isGrave } from "../metrics/definitions.js";
import type { Metrics } from "../metrics/result.js";
import type { Comparison, VendorResult, VendorVerdict } from "../result.js";
import type { Recording, Sample } from "../samples/sample.js";

/** Why a vendor does not pass. */
export interface Reason {
  verdict: Exclude<VendorVerdict, "pass">;
  /** A clause without a full stop. */
  text: string;
  cause?: FaultId;
  /** Set where the samples cannot be trusted, so that no failure among them stands either. */
  voidsFailures?: boolean;
}

export function decide(reasons: Reason[]): Pick<VendorResult, "verdict" | "reasons" | "causes"> {
  const rankOf = ({ verdict, voidsFailures }: Reason) =>
    voidsFailures ? -1 : GRAVEST_FIRST.indexOf(verdict);
  const ranked = reasons.toSorted((a, b) => rankOf(a) - rankOf(b));
  return {
    verdict: ranked[0]?.verdict ?? "pass",
    reasons: ranked.map(({ text, cause }) => (cause ? `${text}; main cause: ${cause}` : text)),
    causes: unique(ranked.flatMap(({ cause }) => cause ?? [])),
  };
}

export const incomplete = (...texts: (string | false)[]): Reason[] =>
  texts.flatMap((text) => (text ? [{ verdict: "incomplete", text }] : []));

/** What a recording lacks. */
export function gapsIn({ samples, plan, conflicts }: Recording): Reason[] {
  const planned = plan ? plan.cases * plan.loops : 0;
  const unjudged = samples.filter(({ facts }) => facts.faults.includes("not_judged")).length;
  const collision = `two recordings collide under this name in ${count(conflicts, "attempt")}`;
  return [
    ...incomplete(conflicts > 0 && collision).map((reason) => ({ ...reason, voidsFailures: true })),
    ...incomplete(
      samples.length < planned &&
        `only ${samples.length} of ${count(planned, "planned sample")} were recorded`,
      samples.length === 0 && planned === 0 && "no sample was recorded",
    ),
    ...incomplete(unjudged > 0 && `${count(unjudged, "sample")} could not be judged`).map((reason) => ({
      ...reason,
      cause: NOT_JUDGED.id,
    })),
  ];
}

type Measured = Pick<Definition, "id" | "title" | "better"> | Definition;

/** The metrics that miss their threshold, or differ from those that they were tested against. */
export function shortfallsOf(
  definitions: Measured[],
  metrics: Metrics,
  samples: Sample[],
  { differences = {}, from = "the baseline" }: { differences?: Comparison["metrics"]; from?: string } = {},
): Reason[] {
  return definitions.flatMap((definition): Reason[] => {
    const { id, title, better } = definition;
    const metric = metrics[id];
    const { status, delta = 0 } = differences[id] ?? {};
    const clauses: string[] = [];
    if (metric?.status === "fail" || metric?.status === "warn") {
      const why = metric.status === "warn" && metric.note ? ` (${metric.note})` : "";
      clauses.push(
        `${better === "lower" ? "above" : "below"} the threshold of ${exactPercent(metric.threshold ?? 0)}${why}`,
      );
    }
    if (status === "worse") clauses.push(`${points(delta)} worse than ${from}`);
    if (status === "differs") clauses.push(`${points(delta)} ${delta > 0 ? "above" : "below"} ${from}`);
    if (!metric || clauses.length === 0) return [];

    const verdict = metric.status === "fail" || status === "worse" ? "fail" : "warn";
    const text = `“${title}” is ${metricPercent(metric)}, ${clauses.join(" and ")}`;
    return [
      { verdict, text, cause: "hit" in definition ? causeOf(definition, samples, verdict) : undefined },
    ];
  });
}

function causeOf(
  { id, hit, graveHit, better }: Rate,
  samples: Sample[],
  verdict: Reason["verdict"],
): FaultId | undefined {
  if (better === "neither") return undefined;
  const counted = (verdict === "fail" && graveHit) || hit;
  const misses = samples.filter((sample) => counted(sample) === (better === "lower"));
  // A sample may have faults that this metric does not count, so each is tried alone.
  const explains = (sample: Sample) => (fault: FaultId) =>
    id === DEFECT_RATE
      ? counted({ ...sample, facts: { ...sample.facts, faults: [fault] } })
      : isGrave(fault) || sample.facts.faults.length === 1;
  return mainCause(misses.flatMap((sample) => sample.facts.faults.find(explains(sample)) ?? []));
}

/** The most frequent root cause. A fallback is mostly the consequence of a named defect that is as common. */
export function mainCause(roots: FaultId[]): FaultId | undefined {
  const named = roots.filter(isNamedDefect);
  return mostFrequent(named.length * 4 >= roots.length ? named : roots);
}
