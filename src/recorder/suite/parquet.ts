import { type FileMetaData, parquetMetadata, parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { sum } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import { asArray, asObject, tryParse } from "../../base/json.js";
import { clip } from "../../base/text.js";
import type { Row } from "./row.js";
import { dateText, readTable, requireTableWithin } from "./table.js";

export async function parquetRows(path: string): Promise<Row[]> {
  const file = new Uint8Array(await readTable(path)).buffer;
  try {
    const metadata = parquetMetadata(file);
    const groups = metadata.row_groups;
    requireTableWithin(path, {
      rows: sum(groups.map((group) => Number(group.num_rows))),
      cells: sum(groups.flatMap(({ columns }) => columns.map((each) => Number(each.meta_data?.num_values)))),
      bytes: sum(groups.map((group) => Number(group.total_byte_size))),
    });
    const labels = classLabels(metadata);
    // A text that is stored once may fill any number of cells.
    let bytes = 0;
    const textOf = (value: unknown) => {
      const text = JSON.stringify(value, asJson) ?? "null";
      bytes += text.length;
      requireTableWithin(path, { bytes });
      return text;
    };
    return (await parquetReadObjects({ file, metadata, compressors })).map((record, at) => ({
      place: `${path} (row ${at + 1})`,
      number: at + 1,
      fields: new Map(
        Object.entries(record).map(([key, value]) => [key, textOf(labels.get(key)?.[value] ?? value)]),
      ),
    }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${path}: not a readable Parquet file (${clip(messageOf(error), 120)}). Copy it again.`,
    );
  }
}

/** Hugging Face stores a class, such as MMLU's answer, as a number, and the classes' names beside the schema. */
function classLabels({ key_value_metadata = [] }: FileMetaData) {
  const text = key_value_metadata.find(({ key }) => key === "huggingface")?.value ?? "";
  const features = asObject(asObject(asObject(tryParse(text)).info).features);
  return new Map(Object.entries(features).map(([key, feature]) => [key, asArray(asObject(feature).names)]));
}

function asJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const stored = this[key];
  if (stored instanceof Date) return dateText(stored);
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  // A float of 32 bits widens 0.1 to 0.10000000149.
  if (typeof value === "number" && !Number.isInteger(value)) {
    const short = Number(value.toPrecision(7));
    return Math.fround(short) === value ? short : value;
  }
  // Every struct of a column has every member, with null for those that it lacked.
  return value ?? undefined;
}
