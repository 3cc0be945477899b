/** Reads a field, which is JSON text, as what a dataset means by it. */
import { InputError } from "../../base/errors.js";
import { isTooDeep, TOO_DEEP, tryParse } from "../../base/json.js";
import { itemsOf, membersOf, minify } from "../../base/json-text.js";
import { clip } from "../../base/text.js";
import type { Row } from "./row.js";

/** A number keeps its spelling. Undefined for what is absent or blank. */
export function textIn(field: string | undefined, name: string): string | undefined {
  if (field === undefined || field === "null") return undefined;
  if (/^[[{]/.test(field)) throw new InputError(`"${name}" must be text, but is ${clip(field, 40)}`);
  return (field.startsWith('"') ? (JSON.parse(field) as string).trim() : field) || undefined;
}

export const columnText = ({ fields }: Row, key: string | undefined) => key && textIn(fields.get(key), key);

/** The texts of a list, or of an object's list `text` as in SQuAD and ARC. Undefined for any other value. */
export function listIn(field: string, name: string): (string | undefined)[] | undefined {
  const list = membersOf(field).get("text") ?? field;
  return list.startsWith("[") ? itemsOf(list).map((item) => textIn(item, name)) : undefined;
}

/** The JSON that a string holds, or else the field as it is. */
export function unwrapped(field: string): string {
  if (!field.startsWith('"')) return field;
  const text = (JSON.parse(field) as string).trim();
  if (/^(true|false)$/i.test(text)) return text.toLowerCase();
  const value = tryParse(text);
  if (isTooDeep(value)) throw new InputError(`a value is ${TOO_DEEP}`);
  return value === undefined ? (pythonList(text) ?? field) : minify(text);
}

const PYTHON_STRING = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/gy;

/** pandas saves a list of strings as `['a', "b's"]`. */
function pythonList(text: string): string | undefined {
  if (!/^\[['"]/.test(text)) return undefined;
  const items: string[] = [];
  for (let at = 1; at < text.length; at += text.startsWith(", ", at) ? 2 : 1) {
    PYTHON_STRING.lastIndex = at;
    const match = PYTHON_STRING.exec(text);
    if (!match) return undefined;
    items.push(
      (match[1] ?? match[2] ?? "").replace(/\\([\\'"n])/g, (_, char) => (char === "n" ? "\n" : char)),
    );
    at += match[0].length;
    if (text.slice(at) === "]") return JSON.stringify(items);
  }
  return undefined;
}
