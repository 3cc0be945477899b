/** What each feature's status shows, as findings. The table in `verdict/rules.ts` rates them. */

import { whole } from "../../../base/format.js";
import { count } from "../../../base/text.js";
import { isRefusedRequest } from "../../../base/verdicts.js";
import type { FeatureResult } from "../../result.js";
import type { Pair } from "../../samples/pairs.js";
import { isOk, type Sample } from "../../samples/sample.js";
import { wilson } from "../../stats/normal.js";
import { exampleOf, type FeatureSituation, type Finding, findSharedCauses, missesIn } from "../finding.js";
import { kindOf, tierOf } from "./kinds.js";
import {
  type CaseResult,
  type Feature,
  type Features,
  inState,
  judgedTries,
  loopsIn,
  NEEDS_A_MODEL,
} from "./status.js";
import { withResult } from "./tries.js";

interface Context {
  /** The features that the user needs. */
  required: string[];
  baseline?: { features: Features; pairs: Pair[] };
}

const LISTED_CASES = 20;
/** A feature that misses in more of its tries than this cannot be relied on, whoever causes it. */
const OFTEN = 0.3;
const TOO_LONG =
  /context.?(length|window|size|limit)|too (long|large|many tokens)|max.{0,30}(length|tokens)/i;

export function featureFindings(features: Features, context: Context): Finding[] {
  return [...features].flatMap(([name, feature]) => findingsOf(name, feature, context));
}

function findingsOf(name: string, feature: Feature, { required, baseline }: Context): Finding[] {
  const { status, cases, missesInOtherForms, why } = feature;
  const found: Finding[] = [];
  const opening = `the feature ${name} ${status === "works" ? "works, but" : `is ${status}:`}`;
  const report = (situation: FeatureSituation, some: CaseResult[], what: string) => {
    const samples = loopsIn(some).map(({ sample }) => sample);
    const causesOf = situation.includes("refused") ? refusalsOf : missCausesOf;
    const misses = missesIn(samples, causesOf);
    const example = exampleOf(misses);
    const note = example
      ? `${some.length} of ${count(cases.length, "case")} ${what}, such as ${example.case}`
      : what;
    const pairs = baseline?.pairs.filter(({ vendor }) => vendor[0]?.facts.feature === name) ?? [];
    found.push({
      kind: "feature",
      subject: name,
      situation,
      tier: required.includes(name) ? "required" : kindOf(name).tier,
      text: `${found[0] ? `in the feature ${name}, also` : opening} ${note}`,
      note,
      misses,
      sharedCauses: findSharedCauses(misses, pairs, causesOf),
    });
  };

  const lasting = inState(cases, "broken", "ignored", "unexplained");
  if (status === "broken" || status === "ignored") {
    const worksThere = baseline?.features.get(name)?.status === "works";
    report(worksThere ? `${status}, and works at the baseline` : status, lasting, "missed in every try");
  } else if (status === "unknown") {
    if (why !== NEEDS_A_MODEL) report("unknown", [], why ?? "");
  } else if (lasting[0]) report("unconfirmed", lasting, "missed in every try (the model may be the cause)");
  const flaky = cases.filter(
    ({ state, loops }) => state === "flaky" || (feature.hasManySlips && withResult(loops, "slip").length > 0),
  );
  if (flaky[0]) report(missesOften(cases) ? "often missed" : "flaky", flaky, "missed at least once");
  if (missesInOtherForms[0])
    report("flaky", missesInOtherForms, `missed in the form “${missesInOtherForms[0].form}”`);

  const refused = inState(cases, "refused");
  const isTooLong = ({ facts: { status, message = "" } }: Sample) => status === 413 || TOO_LONG.test(message);
  if (refused.length === 0) return found;
  if (kindOf(name).testsLength && longestPrompt(cases)) {
    const longest = whole(longestPrompt(cases) ?? 0);
    report(
      "refused as too long",
      refused,
      `got a refusal (the longest prompt that it read had ${longest} tokens)`,
    );
  } else if (status === "refused") report("refused", refused, "got a refusal");
  else if (kindOf(name).testsLength || loopsIn(refused).every(({ sample }) => isTooLong(sample)))
    report("refused as too long", refused, "did not fit the context window");
  else report("partly refused", refused, "got a refusal");
  return found;
}

const missCausesOf = ({ facts: { blame, cause } }: Sample) =>
  blame === "server" || blame === "unclear" || blame === "model" ? [cause] : [];
const refusalsOf = ({ facts }: Sample) => (isRefusedRequest(facts) ? [facts.faults[0]] : []);

/** Follow-ups count here, so that two slips in a feature of one case do not fail a server. */
function missesOften(cases: CaseResult[]): boolean {
  const loops = judgedTries(loopsIn(cases));
  const misses = withResult(loops, "server", "slip").length;
  const rightAgain = cases.flatMap(({ followUps }) => withResult(followUps, "right")).length;
  return misses > 1 && wilson(misses, loops.length + rightAgain).low > OFTEN;
}

function longestPrompt(cases: CaseResult[]): number | undefined {
  const read = loopsIn(cases.filter(({ state }) => state !== "broken" && state !== "refused"));
  const counts = read.flatMap(({ sample }) => (isOk(sample) && sample.promptTokens) || []);
  return counts.length > 0 ? Math.max(...counts) : undefined;
}

/** A feature as it stands in `report.json`, without what only its rated findings can say. */
export function describeFeature(
  name: string,
  feature: Feature,
  required: string[],
): Omit<FeatureResult, "verdict"> {
  const { status, form, cases, missesInOtherForms, why } = feature;
  const idsOf = (some: CaseResult[]) => some.slice(0, LISTED_CASES).map(({ id }) => id);
  const all = [...cases, ...missesInOtherForms];
  const blamedOn = (...blames: unknown[]) =>
    all.filter(({ loops }) => loops.some(({ sample }) => blames.includes(sample.facts.blame)));
  const [missed, refused] = [blamedOn("server", "unclear"), inState(cases, "refused")];
  return {
    status,
    tier: tierOf(name, required),
    required: tierOf(name, required) === "core",
    form,
    note: why,
    cases: cases.length,
    missed: idsOf(missed),
    refused: idsOf(refused),
    model_misses: idsOf(blamedOn("model")),
    longest_prompt: kindOf(name).testsLength && longestPrompt(cases),
  };
}
