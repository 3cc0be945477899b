import { resolve, sep } from "node:path";
import { shellQuoted } from "../../base/text.js";
import { type ReviewOptions, startReview } from "../../commands/review/start.js";
import { print, warn } from "../terminal.js";

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuoted(word));

export async function run(paths: string[], flags: ReviewOptions): Promise<void> {
  const address = await startReview(paths, flags, warn);
  warn(`Each change is saved at once, in ${flags.out}. Press Ctrl-C to stop. To get the report, run:`);
  warn(`  ${scoreCommand(paths, flags)}\nTo start, open this address in a browser:`);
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
