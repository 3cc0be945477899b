import { groupBy, unique } from "../../../base/collections.js";
import { naturalOrder } from "../../../base/text.js";
import { NO_FEATURE } from "../../../base/verdicts.js";
import type { FeatureStatus } from "../../result.js";
import type { Sample } from "../../samples/sample.js";
import { isOk } from "../../samples/sample.js";
import type { CaseResult } from "./cases.js";
import { caseResults } from "./cases.js";
import { FEATURES, kindOf } from "./kinds.js";

/** From a recording's samples to the status of each feature. No baseline enters here. */

export interface FeatureFinding {
  status: FeatureStatus;
  /** The form that counts, where the forms fared differently. */
  form?: string;
  /** The cases that decide the status. */
  cases: CaseResult[];
  /** Those that always miss in another form which the vendor accepted too. */
  besides: CaseResult[];
  /** Why the status is `unknown`. */
  why?: string;
}

export type Findings = Map<string, FeatureFinding>;

/** Is empty if no case has a feature. */
export function findingsOf(samples: Sample[]): Findings {
  if (!samples.some(({ facts }) => facts.feature)) return new Map();
  const rankOf = (name: string) => (FEATURES.includes(name) ? FEATURES.indexOf(name) : FEATURES.length);
  const features = [...groupBy(samples, ({ facts }) => facts.feature ?? NO_FEATURE)].sort(
    ([a], [b]) => rankOf(a) - rankOf(b) || naturalOrder(a, b),
  );
  const useless = uselessFeatures(samples);
  return new Map(
    features.map(([name, group]): [string, FeatureFinding] => [
      name,
      useless.includes(name)
        ? { status: "unknown", cases: [], besides: [], why: "no reply reasons" }
        : inBestForm(name, caseResults(name, group)),
    ]),
  );
}

export const uselessFeatures = (samples: Sample[]) =>
  samples.some(({ facts }) => facts.hasReasoned)
    ? []
    : FEATURES.filter((name) => kindOf(name).needsReasoning);

export const inState = (cases: CaseResult[], ...states: CaseResult["state"][]) =>
  cases.filter(({ state }) => states.includes(state));

const BEST_FIRST: FeatureStatus[] = ["works", "flaky", "ignored", "broken", "unknown", "refused"];

function inBestForm(feature: string, all: CaseResult[]): FeatureFinding {
  const { hasDialects } = kindOf(feature);
  const forms = unique(all.flatMap(({ form }) => form ?? [])).map((form) => {
    const own = all.filter((each) => each.form === form);
    const cases = all.filter((each) => (each.form ?? form) === form);
    const refusals = inState(own, "refused").length;
    const misses = inState(own, "flaky", "misses");
    // A switch with one position refused is no switch.
    const status = hasDialects && refusals > 0 ? "refused" : statusOf(cases);
    return { form, cases, refusals, misses, status };
  });
  // An accepted form comes first, so that a refusal of the other cannot hide its misses. Then the feature's own field.
  const [best, ...others] = forms.sort(
    (a, b) =>
      a.refusals - b.refusals ||
      Number(b.form === feature) - Number(a.form === feature) ||
      BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status) ||
      a.misses.length - b.misses.length,
  );
  const besides = hasDialects ? [] : others.flatMap(({ misses }) => misses);
  const cases = [...(best?.cases ?? all), ...inState(besides, "flaky")];
  const status = best?.status === "refused" ? "refused" : statusOf(cases);
  const isNamed = hasDialects
    ? status === "works" || status === "flaky"
    : others.some(
        ({ refusals, misses }) =>
          refusals !== best?.refusals || inState(misses, "misses").length > inState(cases, "misses").length,
      );
  return {
    status,
    form: isNamed ? best?.form : undefined,
    cases,
    besides: inState(besides, "misses"),
    why: status === "unknown" ? whyUnknown(feature, cases) : undefined,
  };
}

function statusOf(cases: CaseResult[]): FeatureStatus {
  const missing = inState(cases, "misses");
  const isIgnored = ({ causes }: CaseResult) => causes.some((id) => /_(ignored|dropped)$/.test(id));
  if (missing.length > 0) return missing.every(isIgnored) ? "ignored" : "broken";
  if (inState(cases, "flaky").length > 0) return "flaky";
  const held = inState(cases, "holds");
  // A server that refuses every stream still answers their whole twins.
  if (inState(cases, "refused").length > 0 && held.every(({ isBase }) => isBase)) return "refused";
  return held.length > 0 ? "works" : "unknown";
}

function whyUnknown(feature: string, cases: CaseResult[]): string {
  const samples = cases.flatMap((each) => each.samples);
  if (!samples.some(isOk)) return `every request got HTTP ${samples[0]?.facts.status}`;
  const wasCut =
    !kindOf(feature).countsTokensOnly && samples.some(({ facts }) => facts.faults.includes("budget_spent"));
  if (wasCut) return "the request's own cap or stop ended each reply too early";
  if (samples.some(({ facts }) => facts.tokenRelation))
    return "the replies give no usable count of prompt tokens";
  return kindOf(feature).repeats ? "it takes two loops" : "no sample could be judged";
}
