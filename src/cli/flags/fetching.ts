import type { Command } from "commander";
import { BASELINES, BENCHMARKS, SUITE } from "../../commands/catalog/catalog.js";

export function addFetch(program: Command): void {
  program
    .command("fetch")
    .description("download a benchmark, or MiniMax's official runs or suite, into baselines/")
    .addArgument(
      program
        .createArgument("[names...]", "what to download; with no name, lists what there is")
        .choices([...BENCHMARKS, ...BASELINES, SUITE]),
    )
    .option("--from <url|dir>", "a mirror of the repository, a clone of it, or another baselines folder")
    .option("--catalog <file>", "your own list of files and their git blob ids, to download another version")
    .action(async (names, flags) => (await import("../actions/fetch.js")).run(names, flags));
}
