import { whole } from "../../base/format.js";
import { isObject, type Json } from "../../base/json.js";
import { LIMITS } from "../../base/limits.js";

export const TOO_MANY_PARTS = `larger than the limit of ${whole(LIMITS.parts)} messages, tools, calls and content blocks`;

/** The keys, in any API, that lead to lists which are read item by item. Log-probabilities are not. */
const WAYS = new Set([
  ...["messages", "input", "system", "tools", "functions", "stop"],
  ...["choices", "message", "delta", "response", "output", "item"],
  ...["content", "tool_calls", "summary"],
]);

/** A part may take 2 bytes in a file, and hundreds once it is read. */
export function countParts(value: Json | undefined): number {
  let parts = 0;
  if (Array.isArray(value)) {
    for (const item of value) parts += 1 + (isObject(item) ? countParts(item) : 0);
  } else if (isObject(value)) {
    for (const key in value) if (WAYS.has(key)) parts += countParts(value[key]);
    // Every event of a stream has a choice.
    if (Array.isArray(value.choices) && value.choices.length > 0) parts--;
  }
  return parts;
}
