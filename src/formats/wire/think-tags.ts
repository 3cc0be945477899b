import { tryParse } from "../../base/json.js";
import { regExpSource } from "../../base/text.js";

/** Each family's opener and closer. */
const THINK_TAGS: Record<string, string> = {
  "<think>": "</think>",
  "<mm:think>": "</mm:think>",
  "<seed:think>": "</seed:think>",
  "<longcat_think>": "</longcat_think>",
  "[THINK]": "[/THINK]",
  "◁think▷": "◁/think▷",
  "<|open|>think<|sep|>": "<|close|>think<|sep|>",
  "<|channel>thought": "<channel|>",
  "<|START_THINKING|>": "<|END_THINKING|>",
  "<|inner_prefix|>": "<|inner_suffix|>",
};

const anyOf = (tags: string[]) => new RegExp(tags.map(regExpSource).join("|"));
const ANY_TAG = anyOf(Object.entries(THINK_TAGS).flat());
const JSON_START = /^\s*(\{|\[\s*["{[\d])/;
export const THINK_CLOSER = anyOf(Object.values(THINK_TAGS));

/**
 * Splits content into reasoning and answer. After an opener that is never closed, all is reasoning. So is
 * all before a closer that was never opened. A tag inside a JSON answer is only text.
 */
export function splitThinking(
  content: string,
  tags = ANY_TAG,
): { answer: string; thinking: string; strayCloser: boolean } {
  let answer = "";
  let thinking = "";
  let isInside = false;
  let strayCloser = false;
  let hasTriedJson = false;
  // Parsing only once keeps the time linear.
  const isJson = (text: string) => {
    hasTriedJson = true;
    return tryParse(text) !== undefined;
  };
  for (let rest = content; rest; ) {
    const found = tags.exec(rest);
    const isInJson: boolean =
      found !== null && !isInside && !hasTriedJson && JSON_START.test(rest) && isJson(rest);
    const tag: RegExpExecArray | null = isInJson ? null : found;
    const text = rest.slice(0, tag?.index);
    if (isInside) thinking += text;
    else answer += text;
    if (!tag) break;
    const opens: boolean = tag[0] in THINK_TAGS;
    if (!opens && !isInside) {
      thinking += answer;
      answer = "";
      strayCloser = true;
    }
    isInside = opens;
    rest = rest.slice(tag.index + tag[0].length);
  }
  return { answer: answer.trim(), thinking: thinking.trim(), strayCloser };
}
