import { type Command, Option } from "commander";
import { port, repeated, wholeNumber } from "./parsers.js";

export function addShow(program: Command): void {
  program
    .command("show")
    .description("print one sample: its conversation, reply, attempts, checks and faults")
    .argument("<paths...>", "traces, as for score")
    .option("--case <id>", "the case")
    .option("--fault <id>", "a sample with this fault")
    .option("--vendor <name>", "the vendor, if several have the case")
    .option("--suite <name>", "the suite, if several have the case")
    .option("--loop <n>", "the loop (default: the first that failed)", wholeNumber(1))
    .option("--baseline <name>", "also print this vendor's reply")
    .addOption(new Option("--rules <name>", "as for score").choices(["standard", "minimax"]))
    .option("--plugin <file>", "as for score", repeated)
    .option("--answer-path <jsonpath>", "as for score")
    .option("--raw", "print only the body, as it came")
    .addOption(new Option("--curl", "print a command that repeats the request").conflicts("raw"))
    .addOption(
      new Option("--bug-report", "print a bug report for the vendor, in Markdown").conflicts([
        "raw",
        "curl",
        "case",
        "loop",
      ]),
    )
    .action(async (paths, flags) => (await import("../actions/show.js")).run(paths, flags));
}

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description("tell what changed between two scorings; exit 1 if a result did")
    .argument("<old>", "an output folder of score")
    .argument("<new>", "another")
    .addOption(
      new Option("--format <name>", "how to print it").choices(["text", "md", "json"]).default("text"),
    )
    .action(async (old, now, flags) => (await import("../actions/diff.js")).run(old, now, flags));
}

export function addReplay(program: Command): void {
  program
    .command("replay")
    .description("serve traces on loopback, through the API that they were recorded with")
    .argument("<paths...>", "traces, as for score")
    .option("--vendor <name>", "the vendor, if the traces have several")
    .option("--port <n>", "the port (default: any free one)", port)
    .action(async (paths, flags) => (await import("../actions/replay.js")).run(paths, flags));
}
