/** Rows of fine-tuning data, whose `messages` end with the answer that the model should give. */
import { asArray, asObject } from "../../base/json.js";
import { itemsOf, listText, membersOf, objectText, textAt } from "../../base/json-text.js";
import { isStrayField } from "../../formats/wire/request-fields.js";
import { turnsOf } from "../../formats/wire/turns.js";
import type { Layout } from "./columns.js";
import { FEATURE_LABELS, LABELS } from "./labels.js";
import type { Row } from "./row.js";
import { unwrapped } from "./values.js";

/** Other APIs have fields of these names, but beside `messages` they are a dataset's own columns. */
const DATASET_COLUMNS = ["messages", "prompt", "text", "input", "system"];
const TEST_KEYS = [...LABELS, ...FEATURE_LABELS, "then"];

const filledKeys = ({ fields }: Row) =>
  [...fields].flatMap(([key, field]) => (field === "null" || field === '""' ? [] : key));

/** Whether the row has the label `continue: true`, which sends its conversation whole. */
export const isSentWhole = ({ fields }: Row, layout: Layout) =>
  layout.continue !== undefined && unwrapped(fields.get(layout.continue) ?? "") === "true";

/** The fields that make a row a request, which is sent as it is written. */
export const requestFieldsOf = (row: Row) =>
  filledKeys(row).filter((key) => !isStrayField(key) && !DATASET_COLUMNS.includes(key));

/** Whether the row's `messages` end with an answer, and no label shows that this is meant to be sent. */
export function endsWithAnswer(row: Row, layout: Layout): boolean {
  if (!layout.messages || isSentWhole(row, layout)) return false;
  if (filledKeys(row).some((key) => TEST_KEYS.includes(key))) return false;
  return splitAnswer(unwrapped(row.fields.get(layout.messages) ?? "")) !== undefined;
}

/** Separates a list of messages from the assistant's text that ends it. Undefined if it ends otherwise. */
export function splitAnswer(list: string): { messages: string; reply: string } | undefined {
  const messages = list.startsWith("[") ? itemsOf(list) : [];
  const last = asObject(JSON.parse(messages.pop() ?? "null"));
  // DeepSeek and Mistral mark the start of a reply to continue with `prefix`, and Kimi with `partial`.
  const isAnswer = last.role === "assistant" && !last.prefix && !last.partial;
  const reply = isAnswer && asArray(last.tool_calls).length === 0 ? turnsOf([last])[0]?.text : undefined;
  if (!reply?.trim() || !messages.some((each) => textAt(each, "role") === '"user"')) return undefined;
  // `weight` tells a trainer which turns to learn from, and chat APIs do not take it.
  const sent = messages.map((each) => objectText([...membersOf(each)].filter(([key]) => key !== "weight")));
  return { messages: listText(sent), reply: reply.trim() };
}
