import { perLongList } from "../../base/collections.js";
import type { Json, JsonObject } from "../../base/json.js";
import { asArray, asObject, asString } from "../../base/json.js";
import type { Members } from "../../base/json-text.js";

export interface ShownCall {
  name: string;
  arguments: string;
}

/** A message as a person or a referee reads it. */
export interface ShownTurn {
  role: string;
  text: string;
  calls: ShownCall[];
}

/** A message of a conversation, whichever API carried it. */
export interface Turn extends ShownTurn {
  calls: (ShownCall & { id: string })[];
  /** Whether it carries reasoning apart from its text. */
  hasReasoning: boolean;
  /** The kinds of its parts that are neither text nor reasoning, such as "image". */
  attachments: string[];
  /** In a tool's result, the id of its call. */
  callId?: string;
}

/** The turns of a list of chat messages. Samples share such lists, so each is read once. */
export const turnsOf = perLongList((messages: Json[]) => messages.map(turnOf));

function turnOf(message: Json): Turn {
  const { role, content, tool_calls, reasoning, reasoning_content, reasoning_details } = asObject(message);
  const calls = asArray(tool_calls).map((call) => {
    const { id, function: called } = asObject(call);
    const { name, arguments: args } = asObject(called);
    return { id: asString(id) ?? "", name: asString(name) ?? "", arguments: argumentsText(args) };
  });
  const hasReasoning = Boolean(reasoning || reasoning_content || asArray(reasoning_details).length > 0);
  const [attachments, callId] = [attachmentsOf(content), asString(asObject(message).tool_call_id)];
  return { role: asString(role) ?? "user", text: textOf(content), calls, hasReasoning, attachments, callId };
}

function attachmentsOf(content: Json | undefined): string[] {
  return asArray(content).flatMap((part) => {
    const type = asString(asObject(part).type) ?? "text";
    if (/text$|thinking|reasoning/.test(type)) return [];
    return /image|audio|video|file|document/.exec(type)?.[0] ?? "other";
  });
}

/** The messages of a chat request that is held as text. */
export const messagesIn = (chat: Members): Json[] => asArray(JSON.parse(chat.get("messages") ?? "[]"));

/** The text of a `content`, be it a string or a list of parts. */
export function textOf(content: Json | undefined): string {
  if (!Array.isArray(content)) return asString(content) ?? "";
  const textOfPart = ({ type = "text", text }: JsonObject) =>
    (/^(input_|output_)?text$/.test(asString(type) ?? "") && asString(text)) || "";
  return content.map((part) => asString(part) ?? textOfPart(asObject(part))).join("");
}

export function argumentsText(value: Json | undefined): string {
  return asString(value) ?? (value === undefined ? "" : JSON.stringify(value));
}

export const shownCall = (call: { name: string; arguments: Json | undefined }): ShownCall => ({
  name: call.name,
  arguments: argumentsText(call.arguments),
});
