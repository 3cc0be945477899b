import { groupBy, mostFrequent, unique } from "../../base/collections.js";
import { count } from "../../base/text.js";
import { relatedCase } from "../../formats/labels/expectation.js";
import { expect, judgeTokenRelation } from "../checks/expect.js";
import { addFault, addResult, withdraw } from "../samples/amend.js";
import { byCase } from "../samples/pairs.js";
import type { Sample } from "../samples/sample.js";
import { isOk } from "../samples/sample.js";
import { kindOf } from "./features/kinds.js";
import type { Findings } from "./features/status.js";
import { findingsOf, uselessFeatures } from "./features/status.js";

/** Adds to a recording's samples what they show when they are held against each other, and gives its features. */
export function compareWithin(samples: Sample[]): Findings {
  judgeTokenRelations(samples);
  findIgnoredSeeds(samples);
  findChangedModels(samples);
  const findings = findingsOf(samples);
  spareOtherDialects(samples, findings);
  return findings;
}

/** Only the dialect that counts can be ignored wrongly. */
function spareOtherDialects(samples: Sample[], findings: Findings): void {
  for (const sample of samples.filter(({ facts }) => kindOf(facts.feature).hasDialects)) {
    if (!findings.get(sample.facts.feature ?? "")?.cases.some(({ id }) => id === sample.case))
      withdraw(sample, expect, ["thinking_switch_ignored", "expectation_missed"]);
  }
}

/** No tokenizer packs more characters of ordinary text into a token. */
const MOST_CHARACTERS_A_TOKEN = 8;

function judgeTokenRelations(samples: Sample[]): void {
  if (!samples.some(({ facts }) => facts.tokenRelation)) return;
  const cases = groupBy(samples.filter(isOk), (sample) => sample.case);
  // Some servers leave cached tokens out, so a case's highest count is its true one.
  const countOf = (group: Sample[]) =>
    group.reduce((most, { promptTokens = 0 }) => Math.max(most, promptTokens), 0);
  const useless = uselessFeatures(samples);
  for (const [id, group] of cases) {
    const { tokenRelation = {}, feature = "" } = group[0]?.facts ?? {};
    const other = cases.get(relatedCase(tokenRelation) ?? "");
    const least = Math.max(1, (other?.[0]?.promptLength ?? 0) / MOST_CHARACTERS_A_TOKEN);
    const { needsUsage, loss = "prompt_part_dropped" } = kindOf(feature);
    const lacksUsage = needsUsage && group[0]?.facts.wantsUsage && countOf(group) === 0;
    if (
      !other ||
      useless.includes(feature) ||
      countOf(other) < least ||
      (countOf(group) < least && !lacksUsage)
    )
      continue;

    const result = judgeTokenRelation(tokenRelation, countOf(group), countOf(other));
    const fault =
      tokenRelation.same_as === undefined ? loss : lacksUsage ? "usage_inconsistent" : "expectation_missed";
    for (const sample of group) {
      addResult(sample, expect, result);
      if (!result.passed)
        addFault(sample, { id: fault, evidence: `${id}: ${result.reason}` }, "expectation_missed");
    }
  }
}

function findIgnoredSeeds(samples: Sample[]): void {
  for (const loops of byCase(
    samples.filter((sample) => kindOf(sample.facts.feature).repeats && isOk(sample)),
  )) {
    const { length } = unique(loops.map(({ outputSum }) => outputSum));
    const evidence = `one seed gave ${length} different answers in ${count(loops.length, "loop")}`;
    for (const sample of length > 1 ? loops : []) addFault(sample, { id: "seed_ignored", evidence });
  }
}

function findChangedModels(samples: Sample[]): void {
  // Where the request names none, the address chooses the model.
  const named = samples.filter(({ facts }) => facts.askedModel && facts.repliedModel);
  for (const group of groupBy(named, ({ facts }) => facts.askedModel).values()) {
    const usual = mostFrequent(group.map(({ facts }) => facts.repliedModel));
    for (const sample of group.filter(({ facts }) => facts.repliedModel !== usual)) {
      const evidence = `the reply names ${JSON.stringify(sample.facts.repliedModel)}, and most name ${JSON.stringify(usual)}`;
      addFault(sample, { id: "model_changed", evidence });
    }
  }
}
