import { isObject, tryParse } from "../../base/json.js";
import type { Labels } from "../trace/format.js";
import type { Call, Reply } from "../wire/reply.js";

/**
 * The id of the step that follows this reply, if the reply gives that step something to answer. The recorder
 * sends a step by this rule, and the scorer tells by it whether one is missing.
 */
export function dueStep(
  { next_step: next, follow_up }: Labels,
  { outcome, calls, answer }: Reply,
): string | undefined {
  if (!next || follow_up || outcome !== "ok") return undefined;
  const { id, tools } = next;
  const canAnswer = tools
    ? calls.length > 0 && calls.every((call) => tools.includes(call.name) && canRun(call))
    : calls.length === 0 && answer !== "";
  return canAnswer ? id : undefined;
}

/** A correct server may refuse a history whose call has no id, or has arguments that are no JSON object. */
function canRun({ id, arguments: args, isFreeForm }: Call): boolean {
  return Boolean(id) && (isFreeForm || isObject(typeof args === "string" ? tryParse(args || "{}") : args));
}
