/** How each try of a case with a feature went, judged from that one reply. */

import { isRefusedRequest } from "../../../base/verdicts.js";
import { relatedCase } from "../../../formats/labels/expectation.js";
import { EXPECT_RATE } from "../../checks/expect.js";
import { causerOf, type FoundFault, faultInfo, isDefect } from "../../faults/index.js";
import { detailOf, isBlocked, isOk, type Recording, type Sample } from "../../samples/sample.js";
import { kindOf } from "./kinds.js";

export interface Try {
  sample: Sample;
  /**
   * A miss is first the `server`'s or `unclear`. An unclear one may then turn out to be the server's,
   * the `model`'s, a `slip` in a case that another try got right, or that of an `unusable` model.
   */
  result: "right" | "refused" | "blocked" | "unjudged" | "server" | "unclear" | "model" | "slip" | "unusable";
  /** The root cause of a miss. */
  fault?: FoundFault;
  /** What showed who caused the miss. */
  why?: string;
}

export interface CaseTries {
  id: string;
  /** It is empty for a case that was sent only as a control. */
  feature: string;
  form?: string;
  control?: string;
  /** Whether the case is there only so that twins or forms of a request can be compared with it. */
  isBase: boolean;
  loops: Try[];
  followUps: Try[];
}

export const followUpId = (id: string, number: number) => `${id}~${number}`;
export const caseFollowedUp = (followUp: Sample) => followUp.case.replace(/~\d+$/, "");

export const withResult = (tries: Try[], ...results: Try["result"][]) =>
  tries.filter(({ result }) => results.includes(result));

export function readTries({ samples, followUps }: Recording): Map<string, CaseTries> {
  const ofFeatures = samples.filter(({ facts }) => facts.feature);
  const bases = new Set(
    ofFeatures.flatMap(({ facts: { tokenRelation, inquiry } }) => [
      relatedCase(tokenRelation),
      inquiry?.differs_by && inquiry.control,
    ]),
  );
  const cases = new Map<string, CaseTries>();
  const caseOf = (id: string, { facts: { form, inquiry, tokenRelation } }: Sample, feature = "") => {
    const isBase = bases.has(id) && !tokenRelation;
    const known = cases.get(id) ?? {
      id,
      feature,
      form,
      control: inquiry?.control,
      isBase,
      loops: [],
      followUps: [],
    };
    cases.set(id, known);
    return known;
  };
  for (const sample of ofFeatures) {
    const { loops, isBase } = caseOf(sample.case, sample, sample.facts.feature);
    loops.push(readLoop(sample, isBase || sample.facts.tokenRelation !== undefined));
  }
  for (const sample of followUps) caseOf(caseFollowedUp(sample), sample).followUps.push(readFollowUp(sample));
  return cases;
}

function readLoop(sample: Sample, isTwin: boolean): Try {
  const { hits, faults, failed, feature, inquiry } = sample.facts;
  if (isBlocked(sample)) return { sample, result: "blocked" };
  // Groq answers 400 to a call that it could not parse, which is no refusal of the request.
  if (isRefusedRequest(sample.facts) && !(EXPECT_RATE in hits) && !faults.includes("tool_use_failed"))
    return { sample, result: isCutByRequest(sample) ? "unjudged" : "refused", fault: defectsIn(sample)[0] };

  const { loss = "prompt_part_dropped" } = kindOf(feature);
  const defects = defectsIn(sample);
  // A lost part of the prompt explains whatever else is wrong with the reply.
  const lost = defects.find(({ id }) => id === loss);
  if (lost) return { sample, result: "server", fault: lost };
  if (isTwin && isOk(sample) && !inquiry?.judgesReply)
    return { sample, result: EXPECT_RATE in hits ? "right" : "unjudged" };

  const ofServer = defects.find((fault) => causerOf(fault) === "server");
  if (ofServer) return { sample, result: "server", fault: ofServer };
  if (defects[0]) return { sample, result: "unclear", fault: defects[0] };
  if (isCutByRequest(sample)) return { sample, result: hits[EXPECT_RATE] ? "right" : "unjudged" };
  // A count that differs from its twin's is a finding of its own, and no miss.
  const isMiss = failed.length > 0 && !faults.some((id) => faultInfo(id).isOwnFinding);
  return { sample, result: isMiss ? "unclear" : "right" };
}

/** A follow-up asks only whether the reply is right this time, so faults that only a server can cause do not count. */
function readFollowUp(sample: Sample): Try {
  if (isBlocked(sample)) return { sample, result: "blocked" };
  const fault = defectsIn(sample).find((each) => causerOf(each) !== "server");
  if (fault) return { sample, result: "unclear", fault };
  const isJudged = isOk(sample) && !isCutByRequest(sample) && sample.facts.failed.length === 0;
  return { sample, result: isJudged ? "right" : "unjudged" };
}

const faultsIn = (sample: Sample) => (sample.facts.faults.length > 0 ? detailOf(sample).faults : []);
const defectsIn = (sample: Sample) =>
  faultsIn(sample).filter(({ id }) => isDefect(id) && !faultInfo(id).isOwnFinding);

/** Whether the request's own cap, the context window or the vendor's filter ended the reply too early to judge it. */
export const isCutByRequest = (sample: Sample) =>
  faultsIn(sample).some((fault) => causerOf(fault) === "request");
