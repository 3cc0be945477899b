import { count } from "../../base/text.js";
import { RecordedAnswers } from "../../commands/replay/recorded-answers.js";
import { serveReplay } from "../../commands/replay/server.js";
import { caution, print, warn } from "../terminal.js";

export async function run(
  paths: string[],
  { vendor, port = 0 }: { vendor?: string; port?: number },
): Promise<void> {
  const answers = await RecordedAnswers.load(paths, vendor, caution);
  const baseUrl = await serveReplay(answers, port);
  warn(`Replaying ${count(answers.size, "sample")} of ${answers.vendor}. Stop with Ctrl-C.`);
  print(baseUrl);
}
