import type { Token } from "stream-json/core/parser.js";
import { TOO_DEEP } from "../../base/json.js";
import { LIMITS } from "../../base/limits.js";
import type { Gap } from "../trace/lines.js";
import { ENTRY_TOO_LARGE, isEntryTooLarge } from "./entry-size.js";
import { BRACKETS, createTokeniser, stepOf } from "./streamed-tokens.js";

export interface TextLine {
  text: string;
  line: number;
}

/**
 * The items of a JSON array, or objects that follow one another, each with the line where it starts.
 * They are put together from tokens, which keep key order and number spellings. Reading ends at the first error.
 */
export async function* itemsIn(lines: AsyncIterable<TextLine | Gap>): AsyncGenerator<TextLine | Gap> {
  // The depth is checked below, so that the message is the same as for other formats.
  const tokensIn = createTokeniser({ maxDepth: Infinity });
  let text = "";
  let start = 1;
  let last = 1;
  let depth = 0;
  let inList = false;
  let afterValue = false;
  let tokens = 0;

  for await (const each of lines) {
    if ("problem" in each) return yield each;
    const { line } = each;
    last = line;
    for (const token of tokensIn(`${each.text}\n`)) {
      if ("flaw" in token)
        return yield { line, problem: `not valid JSON (${token.flaw}). Fix the syntax there` };
      const piece = textOf(token);
      if (depth === 0 && (inList ? piece === "]" : piece === "[")) {
        inList = !inList;
        continue;
      }
      const step = stepOf(token);
      if (depth === 0) [text, start, tokens] = [piece, line, 0];
      else text += afterValue && step >= 0 ? `,${piece}` : piece;
      afterValue = step <= 0 && token.name !== "keyValue";
      depth += step;
      if (depth > LIMITS.jsonDepth) return yield { line, problem: `the row is ${TOO_DEEP}. Fix it` };
      if (isEntryTooLarge(text.length, ++tokens))
        return yield {
          line: start,
          problem: `the item is ${ENTRY_TOO_LARGE}. Remove it, or write its rows as JSONL`,
        };
      if (depth === 0) yield { text, line: start };
    }
  }
  if (depth > 0 || inList) yield { line: last, problem: "the JSON ends too early. Copy the file again" };
}

function textOf(token: Token): string {
  if (!("value" in token)) return BRACKETS[token.name] ?? "";
  if (token.name === "numberValue") return token.value;
  return JSON.stringify(token.value) + (token.name === "keyValue" ? ":" : "");
}
