/** Whether a reply was cut by what the request itself asked for, which is not the vendor's doing. */

import { THINK_CLOSER } from "../../formats/wire/think-tags.js";
import type { Exchange } from "./check.js";

export function isCutByCap({ prompt: { cap }, reply: { ending, usage } }: Exchange): boolean {
  if (ending !== "length" || cap === undefined) return false;
  // Some vendors count reasoning apart, so it is added; where it is not, this errs toward silence.
  const used = (usage.completion ?? cap) + (usage.reasoning ?? 0);
  return used >= cap / 2 || cap - used < 64;
}

/** Most servers look for a stop string in the reasoning too. Messages says when one ended the reply. */
export function isCutByStop({ prompt, reply }: Exchange): boolean {
  const { ending, finish, reasoning, answer, calls } = reply;
  const isUnanswered = reasoning !== "" && !answer && calls.length === 0 && !THINK_CLOSER.test(reasoning);
  return isUnanswered && prompt.stop.length > 0 && ending === "stop" && finish !== "end_turn";
}
