import { expect } from "../../checks/expect.js";
import type { FaultId } from "../../faults/ids.js";
import { causerOf, faultInfo, isDefect } from "../../faults/index.js";
import { detailOf, type Recording } from "../../samples/sample.js";
import { explainMisses, findUnusableModel } from "../features/explain.js";
import { kindOf } from "../features/kinds.js";
import { type Feature, type Features, findStatuses } from "../features/status.js";
import { readTries, type Try } from "../features/tries.js";
import { addFault, setBlame, withdraw } from "./amend.js";

/** Finds each feature's status, and writes into each sample that missed who caused it. */
export function blameMisses(recording: Recording): Features {
  const cases = readTries(recording);
  const showUnusable = findUnusableModel(cases);
  explainMisses(cases, showUnusable.length > 0);
  const features = findStatuses([...cases.values()], recording.samples);

  for (const { feature: name, id, loops } of cases.values()) {
    const feature = features.get(name);
    if (!feature) continue;
    // Where no dialect works, the misses of all of them stay, since any may be the one that the server should speak.
    const isOtherDialect =
      kindOf(name).hasDialects &&
      feature.status !== "ignored" &&
      !feature.cases.some((each) => each.id === id);
    for (const each of loops) {
      if (!isOtherDialect) noteBlame(each, feature);
      else withdraw(each.sample, expect, each.sample.facts.faults.filter(isDialectsFault));
    }
  }
  for (const { sample } of showUnusable) {
    const evidence = detailOf(sample).checks.expect?.reason ?? "the reply does not have the dictated text";
    addFault(sample, { id: "model_unusable", evidence }, "expectation_missed", "model_mistake");
    setBlame(sample, "unclear", "model_unusable");
  }
  return features;
}

function noteBlame({ sample, fault, result, why }: Try, { hasManySlips }: Feature): void {
  const evidence = [fault?.evidence, why].filter(Boolean).join("; ");
  if (result === "server") {
    setBlame(sample, "server", fault?.id);
    if (fault && why) addFault(sample, { ...fault, evidence, causedBy: "server" });
  } else if (result === "unclear" || (result === "slip" && hasManySlips)) {
    setBlame(sample, "unclear", fault?.id);
  } else if (result === "model" || result === "slip") {
    setBlame(sample, "model", fault?.id);
    // The faults go, so that no page gives advice about the server for what the model did.
    const ofModel = detailOf(sample).faults.filter(
      (each) => isDefect(each.id) && causerOf(each) !== "server",
    );
    addFault(
      sample,
      { ...fault, ...NO_ADVICE, id: "model_mistake", evidence },
      ...ofModel.map(({ id }) => id),
    );
  } else if (result === "unusable") setBlame(sample, "unclear", "model_unusable");
}

const NO_ADVICE = { variant: undefined, advice: undefined, causedBy: undefined };

/** A server rightly ignores the dialects that it does not speak. */
const isDialectsFault = (id: FaultId) => id === "expectation_missed" || faultInfo(id).ignores !== undefined;
