/** What measuring yields. A finding says what was seen, and the table in `verdict/rules.ts` says how much it matters. */

import { mostFrequent, unique } from "../../base/collections.js";
import type { FaultId } from "../faults/ids.js";
import { faultInfo, isDefect, isNamedDefect } from "../faults/index.js";
import type { Rate } from "../metrics/definitions.js";
import { differencesOf } from "../metrics/differences.js";
import type { RatedFinding, Tier } from "../result.js";
import type { Pair } from "../samples/pairs.js";
import { isBlocked, type Sample } from "../samples/sample.js";

export type FeatureSituation =
  | "flaky"
  | "often missed"
  | "refused"
  | "partly refused"
  | "refused as too long"
  | `${"ignored" | "broken"}${"" | ", and works at the baseline"}`
  | "unconfirmed"
  | "unknown";

export type Situation =
  | "beyond the threshold"
  | "near the threshold"
  | "worse"
  | "differs"
  | "unusable model"
  | "unfinished"
  | "samples lacking"
  | "recordings collide"
  | "traffic lost";

/** The fault behind a miss. A wrong answer, for one, has none. */
export type Cause = FaultId | undefined;
export type CausesOf = (sample: Sample) => Cause[];

/** A sample that has several causes is several misses. */
export interface Miss {
  sample: Sample;
  cause: Cause;
}

export type Finding = Pick<RatedFinding, "kind" | "subject" | "text" | "against" | "hits" | "num"> &
  ({ situation: Situation; tier?: undefined } | { situation: FeatureSituation; tier: Tier | "required" }) & {
    /** The text without its subject. */
    note?: string;
    misses?: Miss[];
    /** The causes that the baseline has too, and the vendor no more often. */
    sharedCauses?: Cause[];
    /** Whether the finding would be the same with only these misses. By default one miss is enough. */
    standsOn?(misses: Miss[]): boolean;
    /** Set where the threshold is the user's own. */
    isUsers?: true;
  };

export const ofRecording = (situation: Situation, text: string, misses?: Miss[]): Finding => ({
  kind: "recording",
  subject: "recording",
  situation,
  text,
  misses,
});

export const lacking = (text: string) => ofRecording("samples lacking", text);

export const missesIn = (samples: Sample[], causesOf: CausesOf): Miss[] =>
  samples.flatMap((sample) => causesOf(sample).map((cause) => ({ sample, cause })));

export const samplesOf = (misses: Miss[]) => unique(misses.map(({ sample }) => sample));

/**
 * The most frequent cause. A defect that only a server can cause is preferred to one that a model can cause too,
 * and a named defect to a fallback, as long as they make up a quarter of the defects.
 */
export function mainCause(misses: Miss[]): Cause {
  const causes = misses.flatMap(({ cause }) => cause ?? []);
  const defects = causes.filter(isDefect);
  const named = defects.filter(isNamedDefect);
  const ofServer = named.filter((id) => faultInfo(id).causedBy === "server");
  return mostFrequent(
    [ofServer, named, defects].find(({ length }) => length > 0 && 4 * length >= defects.length) ?? causes,
  );
}

/** A rate of the samples that have a miss with one of these causes. */
export const rateOfCauses = (id: string, causes: Cause[], causesOf: CausesOf): Rate => ({
  id,
  title: id,
  better: "lower",
  hit: (sample) => (isBlocked(sample) ? undefined : causesOf(sample).some((cause) => causes.includes(cause))),
});

/** Each cause is tested alone, so that one which the baseline has excuses no other. */
export function findSharedCauses(misses: Miss[], pairs: Pair[], causesOf: CausesOf): Cause[] {
  const theirs = new Set(pairs.flatMap(({ baseline }) => baseline.flatMap(causesOf)));
  const both = unique(misses.map(({ cause }) => cause)).filter((cause) => theirs.has(cause));
  const tests = differencesOf(
    both.map((cause) => rateOfCauses(String(cause), [cause], causesOf)),
    pairs,
  );
  return both.filter((cause) => tests[String(cause)]?.status !== "worse");
}

export function exampleOf(misses: Miss[]): Sample | undefined {
  const cause = mainCause(misses);
  return (misses.find((miss) => miss.cause === cause) ?? misses[0])?.sample;
}
