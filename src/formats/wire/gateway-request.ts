/** Requests as gateways log them: in parts, and beside a reply that they have assembled or translated. */

import { itemsOf, listText, type Members, membersOf, objectText } from "../../base/json-text.js";
import { type ApiName, isEventStream } from "../trace/format.js";
import { APIS } from "./apis.js";
import { apiOfReply } from "./body-shape.js";
import { isKnownField } from "./request-fields.js";

interface Parts {
  model?: string;
  /** JSON text, as are the settings. */
  conversation: string;
  settings: string;
}

interface Request {
  format: ApiName;
  text: string;
}

/** A request's text from its parts. Nothing, if its tools are in a provider's form that no chat API has. */
export function requestFromParts(
  format: ApiName,
  { model, conversation, settings }: Parts,
): string | undefined {
  const given = membersOf(settings);
  // The Python client sends the fields of `extra_body` beside the others.
  const known = [...given, ...membersOf(given.get("extra_body") ?? "")].filter(([key]) => isKnownField(key));
  const fields: Members = new Map([
    ["model", JSON.stringify(model ?? "")],
    [format === "responses" ? "input" : "messages", conversation],
    ...known,
  ]);
  if (format === "anthropic") moveSystemOut(fields);
  return format !== "openai" || restoreChatSettings(fields) ? objectText(fields) : undefined;
}

/** LiteLLM logs the `system` of a Messages request as its first message. */
function moveSystemOut(fields: Members): void {
  const [first = "", ...rest] = itemsOf(fields.get("messages") ?? "");
  const message = membersOf(first);
  if (message.get("role") === '"system"')
    fields.set("system", message.get("content") ?? '""').set("messages", listText(rest));
}

const CHAT_NAMES = { max_output_tokens: "max_tokens", stop_sequences: "stop" };

/** LiteLLM logs a chat request's settings after it has put them in the provider's form. False if that cannot be undone. */
function restoreChatSettings(fields: Members): boolean {
  for (const [theirs, ours] of Object.entries(CHAT_NAMES)) {
    const value = fields.get(theirs);
    if (value) fields.set(ours, value).delete(theirs);
  }
  fields.delete("system");
  const tools = itemsOf(fields.get("tools") ?? "").map(membersOf);
  // This tool stands in for `response_format`, and its call is logged as plain content.
  if (fields.get("tools")?.includes('"json_tool_call"')) return false;
  if (tools.every((tool) => tool.has("function") || tool.has("custom"))) return true;
  if (!tools.every((tool) => tool.has("input_schema"))) return false;

  fields.set("tools", listText(tools.map(chatToolOf)));
  const { tool_choice } = APIS.anthropic.toChat({
    tool_choice: JSON.parse(fields.get("tool_choice") ?? "null"),
  });
  if (tool_choice) fields.set("tool_choice", JSON.stringify(tool_choice));
  return true;
}

function chatToolOf(tool: Members): string {
  const kept = new Map([...tool].filter(([key]) => ["name", "description", "strict"].includes(key)));
  return `{"type":"function","function":${objectText(kept.set("parameters", tool.get("input_schema") ?? "{}"))}}`;
}

/** The request that a rewritten reply can be held against: of the reply's API, and streamed only if the reply is. */
export function requestForReply({ format, text }: Request, replyBody: string): Request {
  const isTranslated = format !== "openai" && apiOfReply(replyBody) === "openai";
  const fields = membersOf(isTranslated ? JSON.stringify(APIS[format].toChat(JSON.parse(text))) : text);
  if (fields.get("stream") === "true" && !isEventStream(replyBody)) {
    fields.delete("stream");
    fields.delete("stream_options");
  }
  return { format: isTranslated ? "openai" : format, text: objectText(fields) };
}
