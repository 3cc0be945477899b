/** The faults that show when a recording's samples are compared with each other. */

import { groupBy, mostFrequent, unique } from "../../../base/collections.js";
import { count } from "../../../base/text.js";
import { relatedCase } from "../../../formats/labels/expectation.js";
import { expect, judgeTokenRelation } from "../../checks/expect.js";
import { byCase } from "../../samples/pairs.js";
import { isBlocked, isOk, type Recording, type Sample } from "../../samples/sample.js";
import { kindOf, uselessFeatures } from "../features/kinds.js";
import { caseFollowedUp } from "../features/tries.js";
import { addFault, addResult } from "./amend.js";

/** No tokenizer packs more characters of ordinary text into a token. */
const MOST_CHARACTERS_A_TOKEN = 8;

export function compareTwins({ samples }: Recording): void {
  if (!samples.some(({ facts }) => facts.tokenRelation)) return;
  const cases = groupBy(samples.filter(isOk), (sample) => sample.case);
  // Some servers leave cached tokens out, so a case's highest count is its true one.
  const countOf = (group: Sample[]) =>
    group.reduce((most, { promptTokens = 0 }) => Math.max(most, promptTokens), 0);
  const useless = uselessFeatures(samples);
  for (const group of cases.values()) {
    const { tokenRelation = {}, feature = "", wantsUsage } = group[0]?.facts ?? {};
    const twin = cases.get(relatedCase(tokenRelation) ?? "");
    const least = Math.max(1, (twin?.[0]?.promptLength ?? 0) / MOST_CHARACTERS_A_TOKEN);
    const { needsUsage, loss = "prompt_part_dropped" } = kindOf(feature);
    const lacksUsage = needsUsage && wantsUsage && countOf(group) === 0;
    const isCounted = twin && countOf(twin) >= least && (countOf(group) >= least || lacksUsage);
    if (!isCounted || useless.includes(feature)) continue;

    const result = judgeTokenRelation(tokenRelation, countOf(group), countOf(twin));
    const fault =
      tokenRelation.same_as === undefined ? loss : lacksUsage ? "usage_inconsistent" : "template_mismatch";
    for (const sample of group) {
      addResult(sample, expect, result);
      if (result.passed) continue;
      const variant = fault === "prompt_part_dropped" ? partOf(sample) : undefined;
      const explained = fault === loss ? (["expectation_missed"] as const) : [];
      addFault(sample, { id: fault, variant, evidence: result.reason ?? "" }, ...explained);
    }
  }
}

/** The part that a twin adds is named by its id. The two forms of a history differ only in the id's end. */
const partOf = ({ case: id }: Sample) => id.replace(/^prompt_(parts|details)\/|-reasoned$/g, "");

export function findIgnoredSeeds({ samples }: Recording): void {
  for (const loops of byCase(
    samples.filter((sample) => kindOf(sample.facts.feature).repeats && isOk(sample)),
  )) {
    const { length } = unique(loops.map(({ outputSum }) => outputSum));
    const evidence = `one seed gave ${length} different answers in ${count(loops.length, "loop")}`;
    for (const sample of length > 1 ? loops : []) addFault(sample, { id: "seed_ignored", evidence });
  }
}

export function findRefusedForms({ samples, followUps }: Recording): void {
  const failed = samples.filter((sample) => sample.facts.inquiry?.differs_by && !isOk(sample));
  if (failed.length === 0) return;
  const answered = new Set([
    ...samples.filter(isOk).map((sample) => sample.case),
    ...followUps.filter(isOk).map(caseFollowedUp),
  ]);
  for (const sample of failed) {
    const { inquiry: { control = "", differs_by } = {}, message } = sample.facts;
    // A form that was answered in another loop is not what the server failed on.
    if (isBlocked(sample) || answered.has(sample.case) || !answered.has(control)) continue;
    const evidence = `expected an answer, as for ${control}, got ${message}`;
    addFault(sample, { id: "request_form_refused", variant: differs_by, evidence }, "request_failed");
  }
}

export function findChangedModels({ samples }: Recording): void {
  // Where the request names none, the address chooses the model.
  const named = samples.filter(({ facts }) => facts.askedModel && facts.repliedModel);
  // A gateway may name the model in one way in streams, and in another in whole replies.
  for (const group of groupBy(named, ({ facts }) => `${facts.askedModel} ${facts.isStreamed}`).values()) {
    const usual = mostFrequent(group.map(({ facts }) => facts.repliedModel));
    for (const sample of group.filter(({ facts }) => facts.repliedModel !== usual)) {
      const evidence = `the reply names ${JSON.stringify(sample.facts.repliedModel)}, and most name ${JSON.stringify(usual)}`;
      addFault(sample, { id: "model_changed", evidence });
    }
  }
}
