import { resolve, sep } from "node:path";
import { shellQuoted } from "../../base/text.js";
import { type ReviewOptions, startReview } from "../../commands/review/start.js";
import { print, warn } from "../terminal.js";

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuoted(word));

export async function run(paths: string[], flags: ReviewOptions): Promise<void> {
  const address = await startReview(paths, flags, warn);
  warn(`Each change is saved in ${flags.out} as it is made. Stop with Ctrl-C, and see the report with:`);
  warn(`  ${scoreCommand(paths, flags)}\nOpen this address:`);
  print(address);
}

function scoreCommand(paths: string[], { out, baseline, answerPath }: ReviewOptions): string {
  const isIncluded = paths.some((path) => `${resolve(out)}${sep}`.startsWith(`${resolve(path)}${sep}`));
  const words = [
    ...paths,
    ...(isIncluded ? [] : [out]),
    ...(baseline ? ["--baseline", baseline] : []),
    ...(answerPath ? ["--answer-path", answerPath] : []),
  ];
  return `vendortrace score ${words.map(quoted).join(" ")}`;
}
