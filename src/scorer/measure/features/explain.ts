/** The server or the model? Explains the misses that either could have caused, from all tries of their cases. */

import { faultInfo } from "../../faults/index.js";
import { detailOf, isOk } from "../../samples/sample.js";
import { type CaseTries, type Try, withResult } from "./tries.js";

type Cases = Map<string, CaseTries>;
type Explanation = Pick<Try, "result" | "why">;

/** The tries that show a model to be unusable: it answers most cases of `chat`, and never with the dictated text. */
export function findUnusableModel(cases: Cases): Try[] {
  const ofChat = [...cases.values()].filter(({ feature }) => feature === "chat");
  const lacksText = ({ sample }: Try) => sample.facts.inquiry?.lacksText;
  const failing = ofChat.filter((each) => {
    const answered = allTries(each).filter(({ sample }) => isOk(sample));
    return answered.length > 0 && answered.every(lacksText);
  });
  return failing.length > ofChat.length / 2 ? failing.flatMap(({ loops }) => loops.filter(lacksText)) : [];
}

/** Gives each unclear miss the result that the other tries show, if they show one. */
export function explainMisses(cases: Cases, isModelUnusable: boolean): void {
  const proofs = [...cases.values()].flatMap((each) => allTries(each).filter(isProof));
  const explained = [...cases.values()].flatMap((each) =>
    withResult(each.loops, "unclear").map((miss): [Try, Explanation] => [
      miss,
      isModelUnusable ? { result: "unusable" } : explain(miss, each, cases, proofs),
    ]),
  );
  for (const [miss, explanation] of explained) Object.assign(miss, explanation);
}

function explain(miss: Try, tries: CaseTries, cases: Cases, proofs: Try[], seen: string[] = []): Explanation {
  const all = allTries(tries);
  // The tokens of the miss itself say most, and then those of its case.
  const read = [miss, ...all.filter(isProof), ...all].find(({ sample }) => sample.facts.inquiry?.written);
  if (read) {
    return { result: isProof(read) ? "server" : "model", why: quoteTokens(read) };
  }
  const proof = isMechanical(miss) && proofs.find(({ fault }) => isSameProblem(fault, miss.fault));
  if (proof) return { result: "server", why: `in ${proof.sample.case}, ${quoteTokens(proof)}` };
  if (withResult(all, "right").length > 0) return { result: "slip", why: "another try was right" };

  // A control counts only after the case was asked again. That of a form explains only a refusal, since the
  // form may also make the task harder for the model.
  const hasControl =
    tries.followUps.length > 0 && !seen.includes(tries.id) && !miss.sample.facts.inquiry?.differs_by;
  const control = hasControl ? cases.get(tries.control ?? "") : undefined;
  const { right, missed } = countControl(control);
  if (!control || right + missed === 0) return { result: "unclear" };
  if (right >= missed)
    return isMechanical(miss)
      ? { result: "server", why: `its control ${control.id} was right` }
      : { result: "unclear" };

  // Both missed, so they have one cause: the model, unless the control's own tries show otherwise.
  const [itsMiss] = withResult(allTries(control), "server", "unclear");
  const why = `its control ${control.id} missed too`;
  if (!itsMiss || itsMiss.result === "server") return { result: "server", why };
  const { result } = explain(itsMiss, control, cases, proofs, [...seen, tries.id]);
  return { result: result === "server" || (result === "unclear" && control.control) ? result : "model", why };
}

export function countControl(control: CaseTries | undefined): { right: number; missed: number } {
  const all = allTries(control);
  return {
    right: withResult(all, "right").length,
    missed: withResult(all, "server", "unclear", "model", "slip").length,
  };
}

export const allTries = (tries: CaseTries | undefined) => (tries ? [...tries.loops, ...tries.followUps] : []);

const isProof = ({ sample }: Try) => sample.facts.inquiry?.written === "dictated";
const isMechanical = ({ fault }: Try) => fault !== undefined && faultInfo(fault.id).isMechanical;
const isSameProblem = (a: Try["fault"], b: Try["fault"]) => a?.id === b?.id && a?.variant === b?.variant;
const quoteTokens = ({ sample }: Try) => `the model wrote ${JSON.stringify(detailOf(sample).written)}`;
