import type { Command } from "commander";
import { BASELINES, SUITE } from "../../commands/catalog/catalog.js";

export function addFetch(program: Command): void {
  program
    .command("fetch")
    .description("download MiniMax's official runs or its suite into baselines/")
    .addArgument(program.createArgument("<names...>", "what to download").choices([...BASELINES, SUITE]))
    .option("--from <url|dir>", "a mirror of the repository, a clone of it, or another baselines folder")
    .option("--catalog <file>", "your own list of files and blob ids, for another version of them")
    .action(async (names, flags) => (await import("../actions/fetch.js")).run(names, flags));
}
