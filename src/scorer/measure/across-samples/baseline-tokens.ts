/** The faults that show when a vendor's token counts are compared with the baseline's. */

import { mean } from "../../../base/collections.js";
import { whole } from "../../../base/format.js";
import { findTokenFaults } from "../../faults/prompt-tokens.js";
import type { Output } from "../../faults/usage-inflated.js";
import { isInflated, USAGE_INFLATED } from "../../faults/usage-inflated.js";
import { hasSameShape, type Pair } from "../../samples/pairs.js";
import { isOk, type Sample } from "../../samples/sample.js";
import { addFault } from "./amend.js";

/** Adds the faults of token counts to the vendor's samples, and gives the evidence for each as a whole. */
export function addTokenFaults(pairs: Pair[]): Record<string, string> {
  const counted = (samples: Sample[]) => samples.filter((sample) => isOk(sample) && sample.promptTokens);
  const median = (samples: Sample[]) =>
    samples.map(({ promptTokens = 0 }) => promptTokens).sort((a, b) => a - b)[samples.length >> 1];
  const tokenPairs = pairs.flatMap((pair) => {
    const { probe, isLaterStep } = pair.vendor[0]?.facts ?? {};
    const samples = hasSameShape(pair) && !probe && !isLaterStep ? counted(pair.vendor) : [];
    const vendor = median(samples);
    const baseline = median(counted(pair.baseline));
    const replaysReasoning = pair.vendor[0]?.facts.replaysReasoning ?? false;
    return vendor && baseline ? [{ vendor, baseline, replaysReasoning, pair }] : [];
  });
  const found = findTokenFaults(tokenPairs);
  for (const { id, pairs: affected } of found) {
    for (const { pair, baseline } of affected) {
      for (const sample of counted(pair.vendor))
        addFault(sample, {
          id,
          evidence: `${sample.promptTokens} prompt tokens, and ${baseline} at the baseline`,
        });
    }
  }
  return {
    ...Object.fromEntries(found.map(({ id, evidence }) => [id, evidence])),
    ...addInflatedUsage(pairs),
  };
}

/** Text differs in how many characters a token holds, so only an excess on most cases counts. */
function addInflatedUsage(pairs: Pair[]): Record<string, string> {
  const shown = (samples: Sample[]) =>
    samples.filter((sample) => isOk(sample) && sample.completionTokens && sample.billedLength);
  const outputOf = (samples: Sample[]): Output => ({
    tokens: mean(samples.map(({ completionTokens = 0 }) => completionTokens)),
    characters: mean(samples.map(({ billedLength }) => billedLength)),
  });
  let compared = 0;
  const inflated = pairs.flatMap((pair) => {
    const theirs = shown(pair.baseline);
    // Where the baseline reasons, a vendor that shows no reasoning may still have done it.
    const mustReason = theirs.some(({ facts }) => facts.hasReasoned);
    const ours = shown(pair.vendor).filter(({ facts }) => facts.hasReasoned || !mustReason);
    if (ours.length === 0 || theirs.length === 0) return [];
    compared++;
    return isInflated(outputOf(ours), outputOf(theirs)) ? { ours, theirs } : [];
  });
  if (inflated.length <= compared / 2) return {};

  const describe = (ours: Sample[], theirs: Sample[]) => {
    const [here, there] = [ours, theirs]
      .map(outputOf)
      .map(({ tokens, characters }) => whole((100 * tokens) / characters));
    return `${here} completion tokens for 100 characters, and ${there} at the baseline`;
  };
  for (const { ours, theirs } of inflated) {
    for (const sample of ours)
      addFault(sample, { id: USAGE_INFLATED.id, evidence: describe([sample], theirs) });
  }
  return {
    [USAGE_INFLATED.id]: describe(
      inflated.flatMap(({ ours }) => ours),
      inflated.flatMap(({ theirs }) => theirs),
    ),
  };
}
