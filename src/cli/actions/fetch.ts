import { score } from "../../api/score.js";
import { InputError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import { readYaml } from "../../base/yaml-file.js";
import { readBenchmark } from "../../commands/catalog/benchmark.js";
import type { Catalog, HostedFile, HostedSet } from "../../commands/catalog/catalog.js";
import { BASELINES, BENCHMARKS, folderOf } from "../../commands/catalog/catalog.js";
import { type FetchOptions, fetchSet } from "../../commands/catalog/fetch.js";
import { HOSTED } from "../../commands/catalog/hosted.js";
import { compareWithPublished } from "../../commands/catalog/published.js";
import { Progress } from "../progress.js";
import { print, table } from "../terminal.js";

const setNamed = (name: string): HostedSet => HOSTED[name] ?? readBenchmark(name);

export async function run(names: string[], flags: { from?: string; catalog?: string }): Promise<void> {
  if (names.length === 0) return printList();
  const catalog = flags.catalog ? (await readYaml<Catalog>(flags.catalog, "catalog")).value : undefined;
  for (const name of names) {
    const set = setNamed(name);
    const files = catalog ? catalog.sets[name] : set.files;
    if (!files)
      throw new InputError(`${flags.catalog}: it has no set ${name}. Add it, or leave out --catalog.`);
    const version = catalog ? `in the version that ${flags.catalog} lists` : `commit ${set.commit}`;
    print(`${set.about}\nSource: https://github.com/${set.repository}, ${version}\nLicence: ${set.licence}`);

    const progress = new Progress();
    const onProgress: FetchOptions["onProgress"] = (file, of, share) =>
      progress.update(name, (file - 1 + share) / of, `file ${file} of ${of}`);
    const from = flags.from ?? catalog?.origin;
    const fetched = await fetchSet(name, { ...set, files }, { from, onProgress }).finally(() =>
      progress.stop(),
    );
    print(`${folderOf(name)}: ${count(files.length, "file")} verified, ${fetched} of them new.`);
    if (BASELINES.includes(name)) await printRescored(name, files);
    else print(`Next: vendortrace record ${name} --base-url URL --model M`);
  }
}

function printList(): void {
  const rows = [...BENCHMARKS, ...Object.keys(HOSTED)].flatMap((name) => {
    const { about, licence } = setNamed(name);
    return [
      [name, about],
      ["", `Licence: ${licence}`],
    ];
  });
  print(`${table(rows)}\n\nDownload one with: vendortrace fetch NAME`);
}

async function printRescored(name: string, files: HostedFile[]): Promise<void> {
  const { report, verdicts } = await score([`${name}=${folderOf(name)}`], {
    rules: "minimax",
    excerpts: false,
  });
  for (const { file, line, problem } of report.unreadable.listed) print(`${file}:${line}: ${problem}.`);
  const counts = compareWithPublished(files, verdicts);
  const differing = counts.filter(({ published, ours }) => published !== ours);
  print(
    `Scored again under MiniMax's rules, it gives ${counts.length - differing.length} of the ${counts.length} published counts.`,
  );
  const rows = differing.map(({ loop, name: counted, published, ours }) => [
    `loop ${loop}`,
    counted,
    `published ${published}`,
    `here ${ours}`,
  ]);
  if (rows.length > 0) print(table(rows));
}
