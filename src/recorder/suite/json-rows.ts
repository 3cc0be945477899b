import { InputError } from "../../base/errors.js";
import { isObject, isTooDeep, TOO_DEEP, tryParse } from "../../base/json.js";
import { itemsOf, membersOf } from "../../base/json-text.js";
import { CR_ALONE } from "../../formats/trace/lines.js";
import { type Columns, layoutOf } from "./columns.js";
import { isTurnList, joinTurns } from "./dialogue.js";
import type { Row, SuiteProblems } from "./row.js";
import { requireTableWithin } from "./table.js";
import { textLines } from "./text-lines.js";

export async function jsonlRows(path: string, problems: SuiteProblems): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const { text, line } of textLines(path)) {
    rows.push(...rowOf(text, `${path}:${line}`, line, problems));
  }
  return rows;
}

export async function documentRows(path: string, problems: SuiteProblems): Promise<Row[]> {
  const { itemsIn } = await import("../../formats/import/json-document.js");
  const rows: Row[] = [];
  let number = 0;
  for await (const item of itemsIn(textLines(path))) {
    if ("problem" in item) throw new InputError(`${path}:${item.line}: ${item.problem}.`);
    const { text, line } = item;
    number++;
    rows.push(...rowOf(text, `${path}:${line} (item ${number})`, number, problems));
  }
  return rows;
}

/** The rows of a file such as `{"version": 1, "data": [{…}, {…}]}`; any other file's rows as they are. */
export function unwrapRows(path: string, rows: Row[], columns: Columns, problems: SuiteProblems): Row[] {
  const [only, second] = rows;
  if (!only || second) return rows;
  const { question, messages } = layoutOf([...only.fields.keys()], columns);
  const [list, other] = [...only.fields.values()].filter((field) => field.startsWith("[{"));
  if (question || messages || !list || other) return rows;
  const items = itemsOf(list);
  requireTableWithin(path, { rows: items.length });
  return items.flatMap((item, index) => rowOf(item, `${path} (item ${index + 1})`, index + 1, problems));
}

function rowOf(text: string, place: string, number: number, problems: SuiteProblems): Row[] {
  return problems.attempt(place, () => {
    const value = tryParse(text);
    if (value === undefined)
      throw new InputError(text.includes("}\r{") ? CR_ALONE : "the line is not valid JSON. Fix or remove it");
    const isTurns = isTurnList(value);
    if (!isObject(value) && !isTurns)
      throw new InputError('the row is not a JSON object. Write it as {"question": …}');
    if (isTooDeep(value)) throw new InputError(`the row is ${TOO_DEEP}`);
    return { place, number, fields: isTurns ? joinTurns(text) : membersOf(text) };
  });
}
