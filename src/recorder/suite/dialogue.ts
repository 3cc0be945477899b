/** The ways in which a row writes its conversation, each read as OpenAI's messages. */
import { InputError } from "../../base/errors.js";
import { asArray, asObject, type Json } from "../../base/json.js";
import { itemsOf, listText, type Members, membersOf } from "../../base/json-text.js";
import { clip } from "../../base/text.js";
import { splitThinking } from "../../formats/wire/think-tags.js";
import { fold, type Layout, layoutOf } from "./columns.js";
import { isSentWhole, splitAnswer } from "./fine-tuning.js";
import type { Row } from "./row.js";
import { listIn, textIn, unwrapped } from "./values.js";

export interface Dialogue {
  /** A list of messages, as JSON text. */
  messages: string;
  /** The answer that ends a conversation of training data. It is not sent. */
  reply?: string;
  /** The user's later turns in a live conversation. Each is sent after the vendor's own reply. */
  laterTurns?: string[];
}

interface Message {
  role: string;
  content: string;
}

const SPEAKERS = Object.entries({
  system: ["system"],
  user: ["human", "user"],
  assistant: ["gpt", "assistant", "chatgpt", "bing", "bard", "model"],
});

export const withoutThinking = (text: string) => splitThinking(text).answer;

export function dialogueOf(row: Row, layout: Layout): Dialogue {
  const { fields } = row;
  const key = layout.messages ?? layout.question;
  if (!key) throw new InputError('the row has no "messages" and no question. Add one, or remove the row');
  const field = fields.get(key) ?? "null";
  // OpenAI's evals keep a conversation under `input`.
  const value = layout.messages || /^"?\[\s*\{.*(role|from\\?":)/s.test(field) ? unwrapped(field) : field;
  if (value.startsWith("[{")) {
    const isShareGpt = /^conversations?$/.test(fold(key)) || /^\[\{"(from|value)":/.test(value);
    const isWhole = isSentWhole(row, layout);
    if (isShareGpt) return fromShareGpt(value, isWhole);
    return (layout.messages || isWhole ? undefined : splitAnswer(value)) ?? { messages: value };
  }
  // The messages are checked later, because a request that must be refused may be wrong on purpose.
  if (layout.messages) return { messages: value };
  if (fold(key) === "turns" && /^"?\s*\[/.test(field)) return fromLiveTurns(unwrapped(field), key);
  const text = value.startsWith("[") ? value : textIn(value, key);
  if (!text || text === "[]") throw new InputError(`"${key}" is empty. Fill it, or remove the row`);

  const isList = fold(key) === "context" && value.startsWith("[");
  const texts = (isList && listIn(value, key)) || [textIn(field, key)];
  if (texts.length % 2 === 0 || !texts.every(Boolean))
    throw new InputError(
      `"${key}" must be questions and replies in turn, none empty, and end with a question`,
    );
  const input = layout.input && textIn(fields.get(layout.input), layout.input);
  if (input) texts.push(`${texts.pop()}\n\n${input}`);
  const history = layout.history ? historyIn(fields.get(layout.history) ?? "null", layout.history) : [];
  const turns = [...history, ...texts].map((text = "", at) => message(at % 2 ? "assistant" : "user", text));
  return { messages: JSON.stringify(turns) };
}

const message = (role: string, text: string): Message => ({
  role,
  content: role === "assistant" ? withoutThinking(text) : text,
});

function fromLiveTurns(list: string, key: string): Dialogue {
  const [first, ...laterTurns] = (listIn(list, key) ?? []).map((text = "") => text);
  if (!first || laterTurns.includes(""))
    throw new InputError(
      `"${key}" must list the user's turns as valid JSON, with none of them empty. Write it as ["first", "second"]`,
    );
  return { messages: JSON.stringify([message("user", first)]), laterTurns };
}

function historyIn(field: string, key: string): string[] {
  const value = unwrapped(field);
  if (["null", '""'].includes(value)) return [];
  const pairs: Json = JSON.parse(value);
  const isPair = (pair: Json) =>
    asArray(pair).length === 2 && asArray(pair).every((text) => typeof text === "string");
  if (Array.isArray(pairs) && pairs.every(isPair)) return pairs.flat().map(String);
  throw new InputError(`"${key}" must be a list of ["question", "reply"] pairs, but is ${clip(value, 40)}`);
}

function fromShareGpt(list: string, isWhole: boolean): Dialogue {
  const turns = asArray(JSON.parse(list)).map((turn, at) => {
    const { role, content, from = role, value = content } = asObject(turn);
    const [meant] = SPEAKERS.find(([, names]) => names.includes(String(from).toLowerCase())) ?? [];
    if (meant && typeof value === "string") return message(meant, value);
    throw new InputError(
      `turn ${at + 1} is not a text from "system", "human" or "gpt". Remove the row, or write it as OpenAI's "messages"`,
    );
  });
  const question = turns.findLastIndex(({ role }) => role === "user");
  if (!turns[question]?.content.trim())
    throw new InputError('the conversation has no question from "human". Add one, or remove the row');
  if (isWhole) return { messages: JSON.stringify(turns) };
  const reply = turns.slice(question).find(({ role }) => role === "assistant")?.content;
  return { messages: JSON.stringify(turns.slice(0, question + 1)), reply };
}

/** Whether this is a line of ModelArts' multi-turn form: `[{"system"}, {"context", "target"}, …]`. */
export function isTurnList(value: Json | undefined): boolean {
  const keys = asArray(value).flatMap((turn) => Object.keys(asObject(turn)));
  return keys.includes("context") && layoutOf(keys, {}).question === "context";
}

/** A line of ModelArts' multi-turn form as one row, whose context holds all but the last target. */
export function joinTurns(list: string): Members {
  const turns = itemsOf(list).map(membersOf);
  const texts = turns.flatMap((turn) => {
    if (!turn.has("context") && !turn.has("target")) return [];
    const context = turn.get("context") ?? "null";
    return [...(context.startsWith("[") ? itemsOf(context) : [context]), turn.get("target") ?? "null"];
  });
  const target = texts.pop() ?? "null";
  return new Map([...turns.flatMap((turn) => [...turn]), ["context", listText(texts)], ["target", target]]);
}
