/** From the tries of its cases to the status of each feature. No baseline and no tier enters here. */

import { groupBy, unique } from "../../../base/collections.js";
import { naturalOrder } from "../../../base/text.js";
import { faultInfo } from "../../faults/index.js";
import type { FeatureStatus } from "../../result.js";
import { isOk, type Sample } from "../../samples/sample.js";
import { wilson } from "../../stats/normal.js";
import { FEATURES, kindOf, uselessFeatures } from "./kinds.js";
import { type CaseTries, isCutByRequest, type Try, withResult } from "./tries.js";

export interface CaseResult extends CaseTries {
  /** `unexplained` is a case that always misses, with nothing to show who causes it. */
  state: "holds" | "flaky" | "ignored" | "broken" | "unexplained" | "refused" | "unjudged";
}

export interface Feature {
  status: FeatureStatus;
  /** The form that counts, where the forms fared differently. */
  form?: string;
  /** The cases that decide the status. */
  cases: CaseResult[];
  /** The cases that always miss in another form, which the vendor accepted too. */
  missesInOtherForms: CaseResult[];
  /** Whether there are more slips than a model makes by itself. */
  hasManySlips: boolean;
  /** Why the status is `unknown`. */
  why?: string;
}

export type Features = Map<string, Feature>;

/** The share of a feature's samples, and of one case's, that a model may miss by itself. */
const SLIPS_OF_FEATURE = 0.1;
const SLIPS_OF_CASE = 0.2;

export const inState = (cases: CaseResult[], ...states: CaseResult["state"][]) =>
  cases.filter(({ state }) => states.includes(state));
export const judgedTries = (tries: Try[]) =>
  withResult(tries, "right", "refused", "server", "unclear", "model", "slip");
export const loopsIn = (cases: CaseTries[]) => cases.flatMap(({ loops }) => loops);

export function findStatuses(cases: CaseTries[], samples: Sample[]): Features {
  const rankOf = (name: string) => (FEATURES.includes(name) ? FEATURES.indexOf(name) : FEATURES.length);
  const features = [...groupBy(cases, ({ feature }) => feature)]
    .filter(([name]) => name)
    .sort(([a], [b]) => rankOf(a) - rankOf(b) || naturalOrder(a, b));
  const useless = features.length > 0 ? uselessFeatures(samples) : [];
  return new Map(
    features.map(([name, group]): [string, Feature] => {
      const results = useless.includes(name) ? [] : group.map((each) => ({ ...each, state: stateOf(each) }));
      return [name, inBestForm(name, results)];
    }),
  );
}

function stateOf({ feature, loops, followUps }: CaseTries): CaseResult["state"] {
  const judged = judgedTries(loops);
  const refused = withResult(judged, "refused");
  const ofServer = withResult(judged, "server", "refused");
  if (refused.length > 0 && refused.length === judged.length) return "refused";
  if (ofServer.length > 0) {
    const isIgnored = ofServer.some(({ fault }) => fault && faultInfo(fault.id).ignores);
    const isChance = judged.length === 1 && isOverload(ofServer[0]?.sample);
    const isAlways = !isChance && ofServer.length === judged.length && !withResult(followUps, "right")[0];
    if (isAlways) return isIgnored ? "ignored" : "broken";
    return isIgnored && kindOf(feature).isBestEffort ? "holds" : "flaky";
  }
  if (withResult(judged, "unclear").length > 0) return "unexplained";
  // One answer cannot show that a seed repeats it.
  return judged.length > (kindOf(feature).repeats ? 1 : 0) ? "holds" : "unjudged";
}

/** A 5xx, a time-out or a lost connection happens to any server now and then. */
const isOverload = (sample?: Sample) =>
  sample?.facts.isFailedRequest && ((sample.facts.status ?? 500) >= 500 || sample.facts.status === 408);

function hasManySlips(cases: CaseResult[]): boolean {
  const isAbove = (bound: number, tries: Try[]) =>
    tries.length > 0 && wilson(withResult(tries, "slip").length, tries.length).low > bound;
  return (
    isAbove(SLIPS_OF_FEATURE, judgedTries(loopsIn(cases))) ||
    // The repeat that was right counts too, or a single slip in a single loop would be too many.
    cases.some(({ loops, followUps }) =>
      isAbove(SLIPS_OF_CASE, [...judgedTries(loops), ...withResult(followUps, "right")]),
    )
  );
}

function statusOf(cases: CaseResult[]): FeatureStatus {
  const has = (state: CaseResult["state"]) => inState(cases, state).length > 0;
  const unexplained = inState(cases, "unexplained");
  if (has("broken")) return "broken";
  // What the server leaves out also explains the misses beside it.
  if (has("ignored")) return "ignored";
  const isMost = unexplained.length > cases.length / 2 && unexplained.length > 1;
  if (isMost || !loopsIn(unexplained).every(({ sample }) => sample.facts.inquiry?.model_may_miss))
    return "broken";
  if (has("flaky") || hasManySlips(cases)) return "flaky";
  if (unexplained.length > 0) return "unconfirmed";
  if (withResult(loopsIn(cases), "unusable").length > 0) return "unknown";
  const held = inState(cases, "holds");
  // A server that refuses every stream still answers their whole twins.
  if (has("refused") && held.every(({ isBase }) => isBase)) return "refused";
  return held.length > 0 ? "works" : "unknown";
}

const BEST_FIRST: FeatureStatus[] = [
  "works",
  "flaky",
  "unconfirmed",
  "ignored",
  "broken",
  "unknown",
  "refused",
];

function inBestForm(feature: string, all: CaseResult[]): Feature {
  const { hasDialects } = kindOf(feature);
  const forms = unique(all.flatMap(({ form }) => form ?? [])).map((form) => {
    const own = all.filter((each) => each.form === form);
    const cases = all.filter((each) => (each.form ?? form) === form);
    const refusals = inState(own, "refused").length;
    const misses = inState(own, "flaky", "ignored", "broken");
    // A switch with one position refused is no switch.
    const status = hasDialects && refusals > 0 ? "refused" : statusOf(cases);
    return { form, cases, refusals, misses, status };
  });
  // An accepted form comes first, so that a refusal of another cannot hide its misses. Then the feature's own field.
  const [best, ...others] = forms.sort(
    (a, b) =>
      a.refusals - b.refusals ||
      Number(b.form === feature) - Number(a.form === feature) ||
      BEST_FIRST.indexOf(a.status) - BEST_FIRST.indexOf(b.status) ||
      a.misses.length - b.misses.length,
  );
  const elsewhere = hasDialects ? [] : others.flatMap(({ misses }) => misses);
  const cases = [...(best?.cases ?? all), ...inState(elsewhere, "flaky")];
  const status = best?.status === "refused" ? "refused" : statusOf(cases);
  const lasting = (some: CaseResult[]) => inState(some, "ignored", "broken");
  const isNamed = hasDialects
    ? status === "works" || status === "flaky"
    : others.some(
        ({ refusals, misses }) =>
          refusals !== best?.refusals || lasting(misses).length > lasting(cases).length,
      );
  return {
    status,
    form: isNamed ? best?.form : undefined,
    cases,
    // What is ignored in every form is one finding, and the tier alone says how much it matters.
    missesInOtherForms: status === "ignored" ? inState(elsewhere, "broken") : lasting(elsewhere),
    hasManySlips: hasManySlips(cases),
    why: status === "unknown" ? whyUnknown(feature, loopsIn(cases)) : undefined,
  };
}

export const NEEDS_A_MODEL = "the model is unusable";

function whyUnknown(feature: string, tries: Try[]): string {
  const samples = tries.map(({ sample }) => sample);
  if (samples.length === 0) return "no reply has reasoning";
  if (withResult(tries, "unusable").length > 0) return NEEDS_A_MODEL;
  if (!samples.some(isOk)) return "every request failed";
  if (samples.some((sample) => sample.facts.inquiry?.judgesReply && isCutByRequest(sample)))
    return "a token limit, a stop string or a filter ended each reply too early";
  if (samples.some(({ facts }) => facts.tokenRelation))
    return "the replies give no usable count of prompt tokens";
  return kindOf(feature).repeats ? "the test needs at least two loops" : "no sample could be judged";
}
