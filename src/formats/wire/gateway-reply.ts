/** Corrects the replies in LiteLLM's log, where they say more or less than the vendor did. */

import { asArray, asObject, isObject, type JsonObject, tryParse } from "../../base/json.js";
import { membersOf, objectText } from "../../base/json-text.js";
import { APIS } from "./apis.js";
import { apiOfReply } from "./body-shape.js";
import { payloadsOf } from "./payloads.js";
import type { Prompt } from "./prompt.js";
import { promptOf } from "./read-prompt.js";
import type { Decoded } from "./reply.js";
import { splitThinking } from "./think-tags.js";
import { argumentsText } from "./turns.js";

/** The body to judge, or the reason why the log does not show enough to judge the vendor. */
type Restored = { body: string } | { unjudged: string };

/**
 * `isForwarded` says that the provider speaks chat completions. For other providers, LiteLLM may leave the
 * token limit out of the logged `settings`.
 */
export function restoreReply(logged: string, settings: JsonObject, isForwarded: boolean): Restored {
  const api = apiOfReply(logged);
  if (!api || !isObject(tryParse(logged))) return { body: logged };
  // LiteLLM names the model by its own alias in some replies, and by the vendor's name in others.
  const body = objectText([...membersOf(logged)].filter(([key]) => key !== "model"));
  const reply = APIS[api].readReply(payloadsOf(body), undefined);
  const chat = { max_tokens: settings.max_output_tokens, ...settings, ...asObject(settings.extra_body) };
  const prompt = promptOf({ request: { body: chat } });
  const isCapUnknown = prompt.cap === undefined && !isForwarded;
  if (reply.ending === "length" && isCapUnknown) return { unjudged: "the token limit is not logged" };
  if (api !== "openai" || !prompt.isStreamed) return { body };
  if (prompt.choices > 1) return { unjudged: "LiteLLM merged the choices of a stream" };

  // Unless the request asked for a stream's usage, LiteLLM logs an estimate from its own tokenizer.
  const used = prompt.wantsUsage ? reply.usage.completion : undefined;
  const completion = asObject(tryParse(body));
  if (used === undefined) completion.usage = undefined;
  // LiteLLM logs "stop" for a stream whose last event has no finish reason, such as the event with the usage.
  if (reply.finish === "stop") {
    const isAtCap = prompt.cap && used ? used >= prompt.cap : undefined;
    const mayBeAtCap = isAtCap === undefined && (prompt.cap !== undefined || isCapUnknown);
    if (mayBeAtCap && looksCut(reply, prompt)) return { unjudged: "LiteLLM does not log why a stream ended" };
    const [choice] = asArray(completion.choices);
    asObject(choice).finish_reason = isAtCap ? "length" : reply.calls.length > 0 ? "tool_calls" : "stop";
  }
  return { body: JSON.stringify(completion) };
}

/** Whether the reply would have a defect that a token limit could explain. */
function looksCut({ content, calls }: Decoded, { responseFormat }: Prompt): boolean {
  const { answer } = splitThinking(content);
  const last = calls.at(-1);
  if (last) return tryParse(argumentsText(last.arguments)) === undefined;
  return !answer || (responseFormat !== undefined && tryParse(answer) === undefined);
}
