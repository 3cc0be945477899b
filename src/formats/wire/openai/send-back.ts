import { asArray, asObject, asString, type Json, type JsonObject } from "../../../base/json.js";
import { membersOf, objectText, textAt } from "../../../base/json-text.js";
import type { Payloads } from "../payloads.js";
import type { Call } from "../reply.js";

/** The reply's own message, then a `tool` message for each of its calls. */
export function sendBackMessage(
  { streamed, values }: Payloads,
  calls: Call[],
  results: Record<string, string>,
): string[] {
  const message = streamed
    ? JSON.stringify(joinDeltas(values, calls))
    : textAt(values[0]?.text ?? "", "choices", 0, "message");
  return [
    objectText(membersOf(message).set("role", '"assistant"')),
    ...calls.map(({ id, name }) =>
      JSON.stringify({ role: "tool", tool_call_id: id, content: results[name] }),
    ),
  ];
}

function joinDeltas(events: Payloads["values"], calls: Call[]): JsonObject {
  const choices = events
    .flatMap(({ value }) => asArray(asObject(value).choices).map(asObject))
    .filter(({ index }) => (index ?? 0) === 0);
  const deltas = choices.flatMap(({ delta }) => delta ?? []).map(asObject);
  const parts = deltas.length > 0 ? deltas : choices.map(({ message }) => asObject(message));
  const { tool_calls, reasoning_details, ...message } = parts.reduce(merge, {
    role: "assistant",
    content: null,
  });
  const pieces = asArray(tool_calls).map(asObject);
  const joined = calls.map(({ id, name, arguments: args }) => {
    // A call may carry fields of the vendor's own, such as Gemini's thought signature.
    const first = pieces.find((piece) => piece.id === id) ?? {};
    const { index: _index, ...own } = first;
    const called: JsonObject = own.custom
      ? { custom: { name, input: args } }
      : { function: { name, arguments: args } };
    return { type: "function", ...own, ...called };
  });
  return {
    ...message,
    reasoning_details: reasoning_details ? joinDetails(asArray(reasoning_details)) : undefined,
    tool_calls: joined.length > 0 ? joined : undefined,
  };
}

/** The fields whose text comes in pieces. Any other field is sent whole, such as a signature. */
const IN_PIECES = new Set(["content", "refusal", "reasoning_content", "reasoning", "text", "summary"]);

function merge(whole: JsonObject, delta: JsonObject): JsonObject {
  for (const [key, piece] of Object.entries(delta)) {
    const before = whole[key];
    if (piece === null || (piece === "" && before)) continue;
    if (Array.isArray(piece) || Array.isArray(before)) whole[key] = [...asParts(before), ...asParts(piece)];
    else whole[key] = IN_PIECES.has(key) ? (asString(before) ?? "") + (asString(piece) ?? "") : piece;
  }
  return whole;
}

/** Mistral streams its thinking as a list of parts, and then its answer as plain text. */
const asParts = (value: Json | undefined): Json[] =>
  typeof value === "string" && value ? [{ type: "text", text: value }] : asArray(value);

/** Pieces of one detail follow each other, with the same type and index. Encrypted details come whole. */
function joinDetails(pieces: Json[]): JsonObject[] {
  const details: JsonObject[] = [];
  for (const piece of pieces.map(asObject)) {
    const last = details.at(-1);
    if (last && !piece.data && last.type === piece.type && last.index === piece.index) merge(last, piece);
    else details.push(piece);
  }
  return details;
}
