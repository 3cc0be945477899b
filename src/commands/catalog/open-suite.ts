import { existsSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { textAt } from "../../base/json-text.js";
import type { Suite } from "../../recorder/suite/case.js";
import { type LoadOptions, loadSuite } from "../../recorder/suite/load.js";
import { textLines } from "../../recorder/suite/text-lines.js";
import { type Benchmark, readBenchmark } from "./benchmark.js";
import { BENCHMARKS, folderOf } from "./catalog.js";
import { locateSuite, notFetched } from "./locate.js";

/** Loads the suite that a user names: a path, a built-in suite, or something that `fetch` downloaded. */
export async function openSuite(argument: string, options: LoadOptions = {}): Promise<Suite> {
  if (BENCHMARKS.includes(argument)) {
    if (!existsSync(argument)) return loadBenchmark(argument, options);
    if (existsSync(folderOf(argument))) {
      options.onWarning?.(
        `Your own ./${argument} is read, and not the benchmark of that name. To use the benchmark, rename yours.`,
      );
    }
  }
  return loadSuite(locateSuite(argument), options);
}

/** The user's own options, such as a template or a number of examples, replace the preset's. */
async function loadBenchmark(name: string, options: LoadOptions): Promise<Suite> {
  const benchmark = readBenchmark(name);
  const local = (path: string) => join(folderOf(name), path);
  const missing = benchmark.files.filter(({ path }) => !existsSync(local(path)));
  if (missing.length === benchmark.files.length) throw notFetched(name);
  if (missing[0]) {
    throw new InputError(
      `${local(missing[0].path)} is missing. Finish the download with: vendortrace fetch ${name}`,
    );
  }
  if (benchmark.worked_examples && options.shots !== undefined && !options.examples) {
    throw new InputError(
      `${name}: its worked examples are a fixed part of its prompt. Leave out --shots. To ask without them, use --prompt-template.`,
    );
  }
  const suite = await loadSuite(local(benchmark.dataset), {
    ...options,
    columns: { ...benchmark.columns, ...options.columns },
    promptTemplate: options.promptTemplate ?? benchmark.prompt_template,
    examples: options.examples ?? (benchmark.examples && local(benchmark.examples)),
    addedColumns: await readAddedColumns(benchmark, local),
    onNote: undefined,
  });
  options.onNote?.(`${benchmark.about}. Licence: ${benchmark.licence}.`);
  return { ...suite, name };
}

async function readAddedColumns(
  { files, columns, worked_examples, topics, references, check_type }: Benchmark,
  local: (path: string) => string,
): Promise<LoadOptions["addedColumns"]> {
  const examplesBySubset = new Map<string, string>();
  for (const { path } of files) {
    if (!worked_examples || !path.startsWith(`${worked_examples.folder}/`)) continue;
    const text = await readText(local(path));
    const start = text.indexOf(worked_examples.after) + worked_examples.after.length;
    examplesBySubset.set(basename(path, extname(path)), text.slice(start));
  }
  const idColumn = columns.id ?? "id";
  const referencesById = new Map<string | undefined, string>();
  if (references) {
    for await (const { text } of textLines(local(references.file)))
      referencesById.set(textAt(text, idColumn), textAt(text, ...references.path));
  }
  return ({ subset = "", fields }) => ({
    worked_examples: JSON.stringify(examplesBySubset.get(subset)),
    topic: JSON.stringify(topics?.[subset]),
    reference: referencesById.get(fields.get(idColumn)),
    check_type: JSON.stringify(check_type),
  });
}
