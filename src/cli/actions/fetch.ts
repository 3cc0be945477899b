import { score } from "../../api/score.js";
import { InputError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import { readYaml } from "../../base/yaml-file.js";
import type { Catalog, HostedFile } from "../../commands/catalog/catalog.js";
import { folderOf, SUITE } from "../../commands/catalog/catalog.js";
import { type FetchOptions, fetchSet } from "../../commands/catalog/fetch.js";
import { HOSTED } from "../../commands/catalog/hosted.js";
import { holdAgainstPublished } from "../../commands/catalog/published.js";
import { Progress } from "../progress.js";
import { print, table } from "../terminal.js";

export async function run(names: string[], flags: { from?: string; catalog?: string }): Promise<void> {
  const catalog = flags.catalog ? (await readYaml<Catalog>(flags.catalog, "catalog")).value : HOSTED;
  for (const name of names) {
    const files = catalog.sets[name];
    if (!files)
      throw new InputError(`${flags.catalog}: it has no set ${name}. Add it, or leave out --catalog.`);
    const progress = new Progress();
    const onProgress: FetchOptions["onProgress"] = (file, of, share) =>
      progress.update(name, (file - 1 + share) / of, `file ${file} of ${of}`);
    const fetched = await fetchSet(name, catalog, { from: flags.from, onProgress }).finally(() =>
      progress.stop(),
    );
    print(`${folderOf(name)}: ${count(files.length, "file")} verified, ${fetched} of them new.`);
    if (name !== SUITE) await printRescored(name, files);
  }
}

async function printRescored(name: string, files: HostedFile[]): Promise<void> {
  const { report, verdicts } = await score([`${name}=${folderOf(name)}`], {
    rules: "minimax",
    excerpts: false,
  });
  for (const { file, line, problem } of report.unreadable.listed) print(`${file}:${line}: ${problem}.`);
  const counts = holdAgainstPublished(files, verdicts);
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
