/** What the baseline gets wrong too is the model's or the suite's, and does not fail a vendor that is no worse. */

import { unique } from "../../../base/collections.js";
import { isNamedDefect } from "../../faults/index.js";
import type { Definition, Rate } from "../../metrics/definitions.js";
import { DEFECT_RATE, hasDefect, isGrave } from "../../metrics/definitions.js";
import { differencesOf } from "../../metrics/differences.js";
import { measure } from "../../metrics/measure.js";
import type { Metrics } from "../../metrics/result.js";
import type { Comparison } from "../../result.js";
import type { Pair } from "../../samples/pairs.js";
import type { Sample } from "../../samples/sample.js";

/** `defect_rate` goes by each defect, so that one of the baseline's excuses no other. */
export function withSharedDefectsSpared(
  definitions: Definition[],
  pairs: Pair[],
  baseline: Sample[],
): Definition[] {
  const defectsOf = (samples: Sample[]) =>
    unique(unique(samples.map(({ facts }) => facts)).flatMap(({ faults }) => faults));
  const theirs = defectsOf(baseline);
  const shared = defectsOf(pairs.flatMap(({ vendor }) => vendor)).filter(
    (id) => isNamedDefect(id) && isGrave(id) && theirs.includes(id),
  );
  const tests = differencesOf(
    shared.map((id): Rate => ({ id, title: id, better: "lower", hit: hasDefect((each) => each === id) })),
    pairs,
  );
  const graveHit = hasDefect((id) => isGrave(id) && (!shared.includes(id) || tests[id]?.status === "worse"));
  return definitions.map((definition) =>
    definition.id === DEFECT_RATE ? { ...definition, graveHit } : definition,
  );
}

export function withSharedMissesSpared(
  metrics: Metrics,
  definitions: Definition[],
  baseline: Sample[],
  { metrics: differences }: Comparison,
): Metrics {
  const spared = definitions.flatMap((definition) => {
    const { id, isUsersThreshold } = definition;
    const isNoWorse = differences[id] !== undefined && differences[id].status !== "worse";
    const maySpare = metrics[id]?.status === "fail" && isNoWorse && !isUsersThreshold && id !== DEFECT_RATE;
    const isSpared = maySpare && ["fail", "warn"].includes(measure(definition, baseline).status);
    return isSpared
      ? [
          [
            id,
            {
              ...metrics[id],
              status: "warn",
              note: "the baseline misses it too, and this vendor is no worse",
            },
          ],
        ]
      : [];
  });
  return { ...metrics, ...Object.fromEntries(spared) };
}
