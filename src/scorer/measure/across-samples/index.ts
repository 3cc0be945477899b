import type { Pair } from "../../samples/pairs.js";
import type { Recording } from "../../samples/sample.js";
import type { Features } from "../features/status.js";
import { addTokenFaults } from "./baseline-tokens.js";
import { blameFailedRequests } from "./failed-requests.js";
import { blameMisses } from "./misses.js";
import { compareTwins, findChangedModels, findIgnoredSeeds, findRefusedForms } from "./within-recording.js";

export interface Examined {
  features: Features;
  /** For each fault that was found against the baseline, its evidence over all cases. */
  tokenEvidence: Record<string, string>;
}

/**
 * Adds to a recording's samples what only several samples together can show. Each step may read what the
 * steps before it found, and no sample changes after the last.
 */
export function examineAcrossSamples(
  recording: Recording,
  baseline?: Recording,
  pairs: Pair[] = [],
): Examined {
  examineBeforeBlame(recording, baseline);
  const features = blameMisses(recording);
  return { features, tokenEvidence: addTokenFaults(pairs) };
}

/** The first steps, which find what only a server or an account can have caused. */
export function examineBeforeBlame(recording: Recording, baseline?: Recording): void {
  blameFailedRequests(recording, baseline);
  findRefusedForms(recording);
  compareTwins(recording);
  findIgnoredSeeds(recording);
  findChangedModels(recording);
}
