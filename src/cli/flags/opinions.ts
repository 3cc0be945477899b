import { type Command, Option } from "commander";
import { addEndpointFlags } from "./endpoint.js";
import { port, wholeNumber } from "./parsers.js";

export function addJudge(program: Command): void {
  const command = program
    .command("judge")
    .description("have a referee model grade or compare replies, and save what it says")
    .argument("<paths...>", "the traces to judge")
    .addOption(
      new Option("--mode <mode>", "what the referee does")
        .choices(["grade", "compare"])
        .makeOptionMandatory(),
    )
    .option("--baseline <name>", "compare: the vendor to set the others against (default: the first named)")
    .option("--rubric <name|file>", "quality (the default), correctness, dialogue, tool-use, or a YAML file")
    .option("--template <file>", "a Handlebars file that replaces the prompt")
    .option("--referee <name>", "what reports call the referee (default: its model)")
    .option("--judged-answer-path <jsonpath>", "as score --answer-path, for the traces that are judged");
  addEndpointFlags(command).action(async (paths, flags) =>
    (await import("../actions/judge.js")).run(paths, flags),
  );
}

export function addReview(program: Command): void {
  program
    .command("review")
    .description("score replies by hand, on a page served on 127.0.0.1")
    .argument("<paths...>", "traces and earlier reviews, as files or folders; name=path sets the vendor")
    .option(
      "--criteria <file>",
      "what to score by, as YAML or JSON (default: as last time, or quality from 1 to 5)",
    )
    .option("--blind", "hide the names of vendors and models, with no way to show them")
    .option("--reviewer <name>", "the name that the opening screen offers")
    .option("--sample <n>", "review this many cases, the same ones each time", wholeNumber(1))
    .addOption(new Option("--only <kind>", "review only such cases").choices(["failed", "divergent"]))
    .option("--baseline <name>", "the vendor that divergent cases differ from (default: any other)")
    .option("--answer-path <jsonpath>", "where the answer stands in a custom API's responses")
    .option("--port <n>", "the port to listen on (default: a free one)", port)
    .option("--out <dir>", "where the reviews go", "traces/reviews")
    .action(async (paths, flags) => (await import("../actions/review.js")).run(paths, flags));
}
