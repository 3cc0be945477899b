import { isRefusal } from "../../../base/http-status.js";
import { relatedCase } from "../../../formats/labels/expectation.js";
import { EXPECT_RATE } from "../../checks/expect.js";
import type { FaultId } from "../../faults/ids.js";
import { isDefect } from "../../faults/index.js";
import { byCase } from "../../samples/pairs.js";
import type { Sample } from "../../samples/sample.js";
import { isOk } from "../../samples/sample.js";
import { kindOf } from "./kinds.js";

/** How each case of one feature fared over its loops. */

export interface CaseResult {
  id: string;
  form: string | undefined;
  /** `blocked` is a case that only met limits of the account, such as HTTP 429. */
  state: "holds" | "flaky" | "misses" | "refused" | "blocked" | "unjudged";
  /** Whether it is there for another case to be held against. */
  isBase: boolean;
  samples: Sample[];
  /** The root cause of each miss that has one. */
  causes: FaultId[];
}

const ACCOUNT_STATUSES: unknown[] = [401, 402, 403, 429];

export function caseResults(feature: string, samples: Sample[]): CaseResult[] {
  const referents = new Set(samples.map(({ facts }) => relatedCase(facts.tokenRelation)));
  return [...byCase(samples)].map((loops) => {
    const [{ case: id, facts }] = loops;
    const misses = loops.filter((sample) => isRefused(sample) || isMiss(sample, feature));
    const isTwin = facts.tokenRelation !== undefined || referents.has(id);
    const held = loops.filter((sample) => !misses.includes(sample) && wasJudged(sample, isTwin));
    const stateOf = (): CaseResult["state"] => {
      if (loops.every(isRefused)) return "refused";
      if (loops.every((sample) => ACCOUNT_STATUSES.includes(sample.facts.status))) return "blocked";
      if (misses.length > 0) return held.length > 0 ? "flaky" : "misses";
      // One answer cannot show that a seed repeats it.
      return held.length > (kindOf(feature).repeats ? 1 : 0) ? "holds" : "unjudged";
    };
    const causes = misses.flatMap(({ facts: { faults } }) => rootOf(faults, feature) ?? []);
    return {
      id,
      form: facts.form,
      state: stateOf(),
      isBase: referents.has(id) && !facts.tokenRelation,
      samples: loops,
      causes,
    };
  });
}

const isExpectJudged = ({ facts }: Sample) => EXPECT_RATE in facts.hits;

/** Groq answers 400 to a call that it could not parse, which is no refusal of the request. */
const isRefused = (sample: Sample) =>
  isRefusal(sample.facts.status) &&
  !isExpectJudged(sample) &&
  !sample.facts.faults.includes("tool_use_failed");

function isMiss(sample: Sample, feature: string): boolean {
  const { failed, faults, isFailedRequest } = sample.facts;
  if (isFailedRequest) return true;
  if (kindOf(feature).countsTokensOnly && isOk(sample))
    return faults.some((id) => isDropped(id) || id === "expectation_missed");
  return faults.some(isDefect) || (failed.length > 0 && !faults.includes("budget_spent"));
}

/** A twin shows nothing without its counts, and neither does a reply that the request itself cut too early. */
const wasJudged = ({ facts: { hits, faults } }: Sample, isTwin: boolean) =>
  hits[EXPECT_RATE] ?? (!isTwin && !faults.some((id) => id === "budget_spent" || id === "not_judged"));

/** What a twin's reply says is not under test, so its lost tokens come before any fault of the text. */
const rootOf = (faults: FaultId[], feature: string) =>
  faults.find((id) => id === kindOf(feature).loss) ?? faults.find(isDefect) ?? faults[0];

const isDropped = (id: FaultId) => id.endsWith("_dropped");
