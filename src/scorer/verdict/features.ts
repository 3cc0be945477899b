import { count } from "../../base/text.js";
import type { FaultId } from "../faults/ids.js";
import { isNamedDefect } from "../faults/index.js";
import type { CaseResult } from "../measure/features/cases.js";
import { kindOf } from "../measure/features/kinds.js";
import type { FeatureFinding, Findings } from "../measure/features/status.js";
import { inState } from "../measure/features/status.js";
import type { FeatureResult, VendorVerdict } from "../result.js";
import type { Reason } from "./vendor-verdict.js";
import { incomplete, mainCause } from "./vendor-verdict.js";

/** What each feature's status means for the vendor. */

interface FeatureContext {
  /** Optional features that the user needs. */
  required: string[];
  baseline?: Findings;
}

const LISTED_CASES = 20;

export function judgeFeatures(
  findings: Findings,
  context: FeatureContext,
): { features: Record<string, FeatureResult>; reasons: Reason[] } {
  const judged = [...findings].map(([name, finding]) => ({ name, ...judgeFeature(name, finding, context) }));
  const reasons = judged.flatMap(({ name, verdict, status, note, cause }): Reason[] =>
    verdict === "pass"
      ? []
      : [
          {
            verdict,
            text: `the feature ${name} ${status === "works" ? "works, but" : `is ${status}:`} ${note}`,
            cause,
          },
        ],
  );
  reasons.push(
    ...incomplete(judged.every(({ status }) => status === "unknown") && "no feature could be judged"),
  );
  const isNamed = ({ cause }: Reason) => Number(cause !== undefined && isNamedDefect(cause));
  return {
    features: Object.fromEntries(judged.map(({ name, ...result }) => [name, result])),
    // A fallback is mostly the consequence of a defect that another feature names.
    reasons: reasons.sort((a, b) => isNamed(b) - isNamed(a)),
  };
}

function judgeFeature(
  name: string,
  finding: FeatureFinding,
  { required, baseline }: FeatureContext,
): FeatureResult & { cause?: FaultId } {
  const { status, form, cases, besides } = finding;
  const { isOptional, mayBeRefused } = kindOf(name);
  const isRequired = required.includes(name) || !isOptional;
  const theirs = baseline?.get(name);
  const mayRefuse = (isOptional || mayBeRefused) && !required.includes(name);
  const missing = inState(cases, "misses");
  const flaky = inState(cases, "flaky");
  const refused = inState(cases, "refused");
  const blocked = inState(cases, "blocked");
  const told = (some: CaseResult[], what: string) =>
    `${some.length} of ${count(cases.length, "case")} ${what}, such as ${exampleOf(some)?.id}`;
  const failing = (some: CaseResult[], what: string, mayFail: boolean): Judgement =>
    some.every((each) => isShared(each, theirs))
      ? { verdict: "warn", some, note: `${told(some, what)}, as at the baseline` }
      : { verdict: mayFail ? "fail" : "warn", some, note: told(some, what) };

  const judge = (): Judgement => {
    if (missing.length > 0)
      return failing(missing, "missed in every loop", isRequired || theirs?.status === "works");
    if (status === "refused" && !mayRefuse) return failing(refused, "got a refusal", true);
    if (status === "unknown")
      return { verdict: isRequired ? "incomplete" : "pass", some: [], note: finding.why };
    if (blocked.length > 0 && isRequired)
      return {
        verdict: "incomplete",
        some: blocked,
        note: told(blocked, `got only HTTP ${blocked[0]?.samples[0]?.facts.status}`),
      };
    if (flaky.length > 0) return { verdict: "warn", some: flaky, note: told(flaky, "missed in some loops") };
    if (besides[0])
      return {
        verdict: "warn",
        some: besides,
        note: `it misses in the form “${besides[0].form}”, such as in ${besides[0].id}`,
      };
    if (refused.length > 0)
      return { verdict: mayRefuse ? "pass" : "warn", some: refused, note: told(refused, "got a refusal") };
    return { verdict: "pass", some: [] };
  };
  const { verdict, some, note } = judge();
  const idsOf = (listed: CaseResult[]) => listed.slice(0, LISTED_CASES).map(({ id }) => id);
  return {
    status,
    verdict,
    required: isRequired,
    form,
    note,
    cause: causeOf(some),
    example: exampleOf(some)?.id,
    cases: cases.length,
    missed: idsOf([...missing, ...flaky, ...besides]),
    refused: idsOf(refused),
  };
}

const causeOf = (cases: CaseResult[]) => mainCause(cases.flatMap(({ causes }) => causes));

function exampleOf(cases: CaseResult[]): CaseResult | undefined {
  const cause = causeOf(cases);
  return cases.find(({ causes }) => cause && causes.includes(cause)) ?? cases[0];
}

interface Judgement {
  verdict: VendorVerdict;
  /** The cases that it rests on. */
  some: CaseResult[];
  note?: string;
}

/** What the baseline gets wrong in the same way is the model's doing, or the case's. */
function isShared({ id, state, causes }: CaseResult, baseline: FeatureFinding | undefined): boolean {
  const theirs = baseline && [...baseline.cases, ...baseline.besides].find((each) => each.id === id);
  if (state === "refused") return theirs?.state === "refused";
  return (
    (theirs?.state === "misses" || theirs?.state === "flaky") &&
    causes.every((cause) => theirs.causes.includes(cause))
  );
}
