import type { Columns } from "./columns.js";
import { headerlessRows } from "./headerless.js";
import { documentRows, jsonlRows, unwrapRows } from "./json-rows.js";
import type { DatasetOptions } from "./options.js";
import type { Format } from "./recognise.js";
import type { Row, SuiteProblems } from "./row.js";
import { tableRows } from "./table.js";

export interface DataFile {
  path: string;
  rows: Row[];
  /** The user's names for columns, and in a table without a header those that position implies. */
  columns: Columns;
}

export async function readDataFile(
  path: string,
  format: Format,
  options: DatasetOptions,
  problems: SuiteProblems,
): Promise<DataFile> {
  const { columns = {}, sheet, header = true } = options;
  if (format === "parquet")
    return { path, rows: await (await import("./parquet.js")).parquetRows(path), columns };
  if (format === "jsonl" || format === "json") {
    const rows = await (format === "jsonl" ? jsonlRows : documentRows)(path, problems);
    return { path, rows: unwrapRows(path, rows, columns, problems), columns };
  }
  const table =
    format === "csv"
      ? await (await import("./csv.js")).readCsv(path, options)
      : await (await import("./workbook.js")).readWorkbook(
          path,
          sheet,
          header ? columns : undefined,
          problems,
        );
  return header
    ? { path, rows: tableRows(table, options, problems), columns }
    : { path, ...headerlessRows(table, columns, problems) };
}
