import { faultInfo } from "../faults/index.js";
import {
  DEFECT_RATE,
  type Definition,
  definitionsOf,
  ERROR_RATE,
  FIRST_ATTEMPT_RATE,
  type Rate,
  withThreshold,
} from "../metrics/definitions.js";
import { speedDefinitions } from "../metrics/speed.js";
import type { Rulebook } from "../samples/rulebook.js";
import { isBlocked, type Recording, type Sample } from "../samples/sample.js";
import { tierOf } from "./features/kinds.js";

interface Settings {
  rulebook: Rulebook;
  thresholds: Record<string, number>;
  required: string[];
}

const OF_EVERY_RECORDING = [DEFECT_RATE, ERROR_RATE, FIRST_ATTEMPT_RATE];

/**
 * A suite's metrics. A sample with a feature is judged through that feature. It enters only the three rates of
 * every recording, if the feature is core, and the metrics on which the user set a threshold.
 */
export function suiteDefinitions(
  recordings: Recording[],
  ofReferees: Definition[],
  settings: Settings,
): Definition[] {
  const { rulebook, thresholds, required } = settings;
  const some = (holds: (sample: Sample) => unknown) => recordings.some(({ samples }) => samples.some(holds));
  const [hasFeatures, hasOthers] = [some(({ facts }) => facts.feature), some(({ facts }) => !facts.feature)];
  const scoped = (definition: Definition): Definition => {
    if (!hasFeatures || definition.isUsersThreshold) return definition;
    if (OF_EVERY_RECORDING.includes(definition.id))
      return only(definition, (feature) => !feature || tierOf(feature, required) === "core");
    // Where every case has a feature, the other metrics are still shown, and decide nothing.
    return hasOthers
      ? only(definition, (feature) => !feature)
      : { ...definition, threshold: undefined, isCompared: false };
  };
  return [...definitionsOf(rulebook), ...ofReferees]
    .map((definition) => scoped(withThreshold(definition, thresholds)))
    .filter(
      (definition) => !definition.isOptional || some((sample) => observe(definition, sample) !== undefined),
    )
    .concat(hasFeatures ? missRate(required) : [], speedDefinitions(thresholds));
}

const observe = (definition: Definition, sample: Sample) =>
  "hit" in definition ? definition.hit(sample) : definition.counts(sample);

function only(definition: Definition, counts: (feature: string | undefined) => boolean): Definition {
  return "hit" in definition
    ? { ...definition, hit: (sample) => (counts(sample.facts.feature) ? definition.hit(sample) : undefined) }
    : {
        ...definition,
        counts: (sample) => (counts(sample.facts.feature) ? definition.counts(sample) : undefined),
      };
}

/** Even the model's own misses fail a vendor that has more of them than the baseline. */
const missRate = (required: string[]): Rate => ({
  id: "feature_miss_rate",
  title: "Replies that miss in a core or expected feature",
  better: "lower",
  hit(sample) {
    const { feature, blame, cause } = sample.facts;
    if (!feature || tierOf(feature, required) === "extra" || isBlocked(sample)) return undefined;
    // What a server ignores is rated by the feature's tier alone.
    return blame !== undefined && !(cause && faultInfo(cause).ignores);
  },
  causesOf: ({ facts: { cause } }) => (cause ? [cause] : []),
});
