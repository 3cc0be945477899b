/** Which requests would show whether the server or the model caused a recording's misses. */

import { sum } from "../../../base/collections.js";
import { isOk, type Recording, type Sample } from "../../samples/sample.js";
import { examineBeforeBlame } from "../across-samples/index.js";
import { allTries, countControl, explainMisses, findUnusableModel } from "./explain.js";
import { kindOf } from "./kinds.js";
import { type CaseTries, readTries, withResult } from "./tries.js";

/** A case is asked again until one reply is right, the model's tokens explain it, or this many have missed. */
const MOST_REPEATS = 5;
/** A control is sent until two tries agree, so that one lucky or unlucky reply does not decide. */
const MOST_CONTROLS = 3;
/** A badly broken server gets no more follow-ups than this, and about no more prompt tokens. */
export const MOST_FOLLOW_UPS = 300;
export const MOST_FOLLOW_UP_TOKENS = 150_000;

export interface DueFollowUp {
  /** The case to send. */
  id: string;
  kind: "again" | "control";
  /** Counts the follow-ups of that case, from 1. */
  number: number;
  /** It is false once the server has failed on a follow-up of this case, as some do when asked for them. */
  wantsLogprobs: boolean;
  /** The miss that it follows up. */
  miss: Sample;
}

/** The next request for each case that is still open. This changes the samples, as scoring does. */
export function findDueFollowUps(recording: Recording): DueFollowUp[] {
  examineBeforeBlame(recording);
  const cases = readTries(recording);
  const isUnusable = findUnusableModel(cases).length > 0;
  // Controls are left out here, so that a case is asked again before its control can explain it.
  explainMisses(new Map([...cases].map(([id, each]) => [id, { ...each, control: undefined }])), false);

  // Core features come first, and the cases in which a miss would fail the server.
  const rankOf = ({ feature, loops }: CaseTries) =>
    2 * Number(kindOf(feature).tier !== "core") + Number(loops[0]?.sample.facts.inquiry?.model_may_miss ?? 0);
  const open = [...cases.values()]
    // A correct server misses in every dialect but its own, so those misses need no explanation.
    .filter(({ feature }) => feature && !kindOf(feature).hasDialects && (!isUnusable || feature === "chat"))
    .sort((a, b) => rankOf(a) - rankOf(b));

  const spent = recording.followUps.filter(({ facts }) => facts.blame !== "account");
  const left = {
    requests: MOST_FOLLOW_UPS - spent.length,
    tokens: MOST_FOLLOW_UP_TOKENS - sum(spent.map(({ promptTokens = 0 }) => promptTokens)),
  };
  const due = new Map<string, DueFollowUp>();
  for (const each of open) {
    const next = nextFollowUp(each, cases);
    const tokens = next?.miss.promptTokens ?? 0;
    if (!next || left.requests <= 0 || tokens > left.tokens || due.has(next.id)) continue;
    due.set(next.id, next);
    // Room is kept to finish this case, since half an inquiry into each of many cases would explain none.
    const needed = (next.kind === "again" ? MOST_REPEATS : 0) + MOST_CONTROLS - next.number + 1;
    left.requests -= needed;
    left.tokens -= needed * tokens;
  }
  return [...due.values()];
}

function nextFollowUp(tries: CaseTries, cases: Map<string, CaseTries>): DueFollowUp | undefined {
  const { id, loops, control: controlId = "" } = tries;
  const control = cases.get(controlId);
  const next = (of: CaseTries | undefined, kind: DueFollowUp["kind"], miss: Sample): DueFollowUp => ({
    id: kind === "again" ? id : controlId,
    kind,
    number: answered(of).length + 1,
    wantsLogprobs: kind === "again" && answered(of).every(({ sample }) => isOk(sample)),
    miss,
  });

  // A refused form is named only if its control is answered.
  const hasForm = loops[0]?.sample.facts.inquiry?.differs_by !== undefined;
  const refused = loops.find(({ sample, result }) => hasForm && !isOk(sample) && result !== "blocked");
  if (refused)
    return controlId && allTries(control).length === 0 ? next(control, "control", refused.sample) : undefined;

  const [miss] = withResult(loops, "unclear", "slip");
  if (!miss || withResult(tries.followUps, "right").length > 0) return undefined;
  if (answered(tries).length < MOST_REPEATS) return next(tries, "again", miss.sample);
  const { right, missed } = countControl(control);
  const isOpen =
    miss.result === "unclear" && Math.max(right, missed) < 2 && answered(control).length < MOST_CONTROLS;
  return controlId && !hasForm && isOpen ? next(control, "control", miss.sample) : undefined;
}

const answered = (tries: CaseTries | undefined) =>
  tries?.followUps.filter(({ result }) => result !== "blocked") ?? [];
