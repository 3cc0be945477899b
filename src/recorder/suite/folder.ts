/** A folder of datasets as one suite, with a subset for each file. */
import { readdirSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { groupBy, unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { naturalOrder } from "../../base/text.js";
import { findSources } from "../../formats/import/sources.js";
import { layoutOf, listKeys } from "./columns.js";
import type { DatasetOptions } from "./options.js";
import { type DataFile, readDataFile } from "./read-file.js";
import { recognise } from "./recognise.js";
import type { SuiteProblems } from "./row.js";

const EXTENSION = /\.(jsonl?|ndjson|[ct]sv|xls[xm]|parquet)(\.gz)?$/i;
/** Matches hidden files, Excel's lock files, and the folder that an archive from a Mac adds. */
const SKIPPED = /^(\.|~\$|__MACOSX$|node_modules$)/;
const SHARD = /-\d{5}-of-\d{5}(-[\da-f]+)?$/;
const SPLIT =
  /(?:^|[_.-])(test|val|valid|validation|dev|train)$|^(test|val|valid|validation|dev|train)[_.-]/i;

interface FolderEntry {
  path: string;
  /** Empty for a file such as `data/test.jsonl`, whose name tells only its split. */
  subset: string;
  split?: string;
}

/** Reads MMLU's `test/anatomy_test.csv` and Hugging Face's `anatomy/test-00000-of-00001.parquet` alike. */
export function subsetAndSplit(name: string): Omit<FolderEntry, "path"> {
  const steps = name.replace(EXTENSION, "").replace(SHARD, "").split(sep);
  const found = steps.map((step) => SPLIT.exec(step)).findLast(Boolean);
  const subset = steps.map((step) => step.replace(SPLIT, "")).filter((step) => step && step !== "data");
  return { subset: subset.join("/"), split: (found?.[1] ?? found?.[2])?.toLowerCase() };
}

export function datasetsIn(folder: string): FolderEntry[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => EXTENSION.test(name) && !name.split(sep).some((step) => SKIPPED.test(step)))
    .sort(naturalOrder)
    .map((name) => ({ path: join(folder, name), ...subsetAndSplit(name) }))
    .filter(({ path }) => statSync(path).isFile());
}

export async function holdsTraces(folder: string): Promise<boolean> {
  for (const { path, importer } of await findSources([folder])) {
    if (importer || (await recognise(path)) === "traces") return true;
  }
  return false;
}

export const splitsOf = (entries: FolderEntry[]) => unique(entries.flatMap(({ split }) => split ?? []));

/** Whether some subset comes in several splits, so that one has to be picked. */
export const mixesSplits = (entries: FolderEntry[]) =>
  [...groupBy(entries, ({ subset }) => subset).values()].some((group) => splitsOf(group).length > 1);

export async function readFolder(
  folder: string,
  options: DatasetOptions,
  problems: SuiteProblems,
): Promise<DataFile[]> {
  const files: DataFile[] = [];
  const rowsBefore = new Map<string, number>();
  const entries = inSplit(folder, options.split);
  for (const { path, subset } of entries) {
    if (subset === "all" && entries.some((other) => other.subset !== subset)) {
      problems.warn(folder, '"all" is left out, as it repeats the other subsets');
      continue;
    }
    const { rows, columns } = await readDataFile(path, await recognise(path), options, problems);
    const { question, messages } = layoutOf([...(rows[0]?.fields.keys() ?? [])], columns);
    // A folder may hold a file of settings, such as C-Eval's subject_mapping.json.
    const isSettings = /\.json$/i.test(path) && rows.length === 1 && !question && !messages;
    if (isSettings || rows.length === 0) {
      problems.warn(folder, `${relative(folder, path)} is left out, as it holds no questions`);
      continue;
    }
    // The rows of a subset's shards are numbered as if they were one file.
    const before = rowsBefore.get(subset) ?? 0;
    rowsBefore.set(subset, before + (rows.at(-1)?.number ?? 0));
    files.push({ path, columns, rows: rows.map((row) => ({ ...row, number: before + row.number, subset })) });
  }
  return files;
}

function inSplit(folder: string, wanted: string | undefined): FolderEntry[] {
  const entries = datasetsIn(folder);
  const splits = listKeys(splitsOf(entries));
  const flag = "--split (in a job file, split: …)";
  if (wanted === undefined) {
    if (mixesSplits(entries))
      throw new InputError(`${folder}: holds the splits ${splits}. Pick one with ${flag}.`);
    return entries;
  }
  const chosen = entries.filter(({ split }) => split === wanted.toLowerCase());
  if (chosen.length > 0) return chosen;
  throw new InputError(`${folder}: no split "${wanted}"${splits && ` among ${splits}`}. Correct ${flag}.`);
}
