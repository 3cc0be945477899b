import { isObject, type JsonObject, tryParse } from "../../../base/json.js";

/** Only the end is searched, so that text full of braces cannot take long. */
const SEARCHED = 16_000;

/** The last object that is valid JSON and has this key. */
export function lastJsonObject(
  text: string,
  key: string,
): { value: JsonObject; start: number; end: number } | undefined {
  const opener = /\{\s*"/g;
  opener.lastIndex = Math.max(0, text.length - SEARCHED);
  let last: ReturnType<typeof lastJsonObject>;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const end = endOfObject(text, match.index);
    const value = end && tryParse(text.slice(match.index, end));
    if (!isObject(value) || !Object.hasOwn(value, key)) continue;
    last = { value, start: match.index, end };
    opener.lastIndex = end;
  }
  return last;
}

function endOfObject(text: string, start: number): number {
  for (let at = start, depth = 0, quoted = false; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === '"') quoted = !quoted;
    else if (text[at] === "{" && !quoted) depth++;
    else if (text[at] === "}" && !quoted && --depth === 0) return at + 1;
  }
  return 0;
}
