import type { Labels } from "../../formats/trace/format.js";
import { isRefusal } from "../../formats/trace/format.js";
import type { Outcome } from "../../formats/wire/reply.js";
import { answer } from "./answer.js";
import type { BuiltInCheck } from "./check.js";
import { type Check, type CheckResult, checkTypesOf, type Exchange } from "./check.js";
import { errorOnlyReasoning } from "./error-only-reasoning.js";
import { expect } from "./expect.js";
import { fingerprint } from "./fingerprint.js";
import { languageFollowing } from "./language-following.js";
import { paramCompliance } from "./param-compliance.js";
import { repeatNgram } from "./repeat-ngram.js";
import { scenarioCheck } from "./scenario-check.js";
import { toolCallsMatch } from "./tool-calls-match.js";
import { toolCallsSchema } from "./tool-calls-schema.js";

/** The `standard` rule set, in the order of the report. */
export const CHECKS: BuiltInCheck[] = [
  toolCallsMatch,
  toolCallsSchema,
  errorOnlyReasoning,
  languageFollowing,
  repeatNgram,
  scenarioCheck,
  expect,
  paramCompliance,
  fingerprint,
  answer,
];

/** A check that did not judge the sample is absent. */
export type CheckResults = Record<string, CheckResult>;

export const asksFor = (labels: Labels, { checkType }: Check) =>
  checkType ? checkTypesOf(labels).includes(checkType) : !isProbe(labels);

export function runChecks(checks: Check[], exchange: Exchange): CheckResults {
  const results: CheckResults = {};
  for (const check of checks) {
    const isReached = (check.outcomes ?? ["ok"]).includes(exchange.reply.outcome);
    const result = isReached && asksFor(exchange.case, check) && check.judge(exchange);
    if (result) results[check.id] = result;
  }
  return results;
}

const PROBE_TYPES = CHECKS.flatMap(({ isProbe, checkType }) => (isProbe ? [checkType] : []));

export const isProbe = (labels: Labels) =>
  labels.check_type?.some((type) => PROBE_TYPES.includes(type)) ?? false;

type Judged = { outcome: Outcome; status?: number; checks: CheckResults; feature?: string };

/** A refusal is an honest answer where the case tests for one, or asks whether a feature is there. */
export function isFailedRequest({ outcome, status, checks, feature }: Judged): boolean {
  const isAnswer =
    isRefusal(status) &&
    (feature !== undefined || CHECKS.some(({ id, judgesRefusals }) => judgesRefusals && id in checks));
  return outcome !== "ok" && !isAnswer;
}

export const failedChecks = ({ checks }: Pick<Judged, "checks">) =>
  Object.keys(checks).filter((id) => !checks[id]?.passed);

export const hasFailed = (sample: Judged) => isFailedRequest(sample) || failedChecks(sample).length > 0;
