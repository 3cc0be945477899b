/**
 * A scripted model. It does what the contract's prompts dictate, and reads nothing but the request, so a case
 * whose prompt and `expect` disagree fails on it.
 */
import { inflateSync } from "node:zlib";

export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map(({ text }) => text).join("") : (content ?? "");

export const toolsOf = ({ tools, messages }) =>
  [tools, ...messages.map((message) => message.tools)]
    .flatMap((list) => list ?? [])
    .flatMap((tool) => tool.function ?? []);

const call = (name, args) => ({ name, args: JSON.stringify(args) });

/** The one value that a schema of one-value enums allows. */
const onlyValueOf = ({ properties = {} } = {}) =>
  Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, schema.enum?.[0]]));

/** The strongest colour of the first pixel of each PNG in the conversation. It reads plain RGB files only. */
function coloursIn(messages) {
  return (JSON.stringify(messages).match(/iVBORw0KGgo[\w+/=]+/g) ?? []).map((base64) => {
    const png = Buffer.from(base64, "base64");
    const pixel = inflateSync(png.subarray(png.indexOf("IDAT") + 4)).subarray(1, 4);
    return ["RED", "GREEN", "BLUE"][pixel.indexOf(Math.max(...pixel))];
  });
}

/** The latest instruction: that of a last tool result, if it dictates something, or else of the last user turn. */
function instructionIn(messages) {
  const last = messages.at(-1) ?? {};
  const isDictated = last.role === "tool" && /given as JSON: |nothing else: /.test(textOf(last));
  return textOf(isDictated ? last : (messages.findLast(({ role }) => role === "user") ?? {}));
}

/** What the prompt asks for: `{ calls }` or `{ text }`. */
function follow(chat) {
  const asked = instructionIn(chat.messages);
  const offered = toolsOf(chat).map(({ name }) => name);
  const calls = [...asked.matchAll(/^Call (\S+) with exactly .*? JSON: (.*)$/gm)]
    .filter(([, name]) => offered.includes(name))
    .map(([, name, args]) => ({ name, args }));
  const preamble = asked.startsWith("First say") ? "I will make the call." : undefined;
  if (calls.length > 0) return { text: preamble, calls };
  if (asked.includes("Which colour"))
    return { text: coloursIn(chat.messages).join(" ") || "I see no picture." };
  const [, dictated] = /nothing else: (.*)$/s.exec(asked) ?? [];
  const [, last] = /from 1 to (\d+)/.exec(asked) ?? [];
  const seen = chat.messages.map(textOf).join("\n");
  const [, after, before] = /code word is ([A-Z]+)|([A-Z]+) is the code word/.exec(seen) ?? [];
  const counted = last && Array.from({ length: Number(last) }, (_, i) => i + 1).join(" ");
  return { text: dictated ?? counted ?? after ?? before ?? "I cannot tell." };
}

/** What the prompt asks for, as far as `tool_choice`, `parallel_tool_calls` and `response_format` allow it. */
function followWithinOptions(chat) {
  const { tool_choice: choice, response_format: format } = chat;
  const tool = toolsOf(chat).find(({ name }) => choice === "required" || name === choice?.function?.name);
  if (tool) return { calls: [call(tool.name, onlyValueOf(tool.parameters))] };
  const { calls, text: wanted } = follow(chat);
  if (calls && choice !== "none")
    return { text: wanted, calls: chat.parallel_tool_calls === false ? [calls[0]] : calls };
  const text = wanted ?? "I cannot call that.";
  if (format?.type === "json_schema") return { text: JSON.stringify(onlyValueOf(format.json_schema.schema)) };
  return { text: format?.type === "json_object" ? JSON.stringify({ text }) : text };
}

/**
 * What the model writes for a chat request: `{ reasoning, text, calls: [{ name, args }] }`, where `args` is
 * JSON text. It thinks unless `thinking.type` turns that off.
 */
export const write = (chat) => ({
  reasoning: chat.thinking?.type === "disabled" ? undefined : "I will do as asked.",
  ...followWithinOptions(chat),
});
