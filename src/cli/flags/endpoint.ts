import { type Command, InvalidArgumentError, Option } from "commander";
import { API_NAMES } from "../../formats/trace/format.js";
import { list, repeated, seconds, wholeNumber } from "./parsers.js";

function outcomes(text: string, earlier?: string[]): string[] {
  const all = list(text, earlier);
  if (all.every((outcome) => outcome === "rejected" || outcome === "error")) return all;
  throw new InvalidArgumentError("Give rejected, error, or both with a comma.");
}

export const redoOption = () =>
  new Option("--redo <outcomes>", "send rejected or error samples again").argParser(outcomes);

/** The flags of `record`, `verify` and `judge`. Those that may hold a secret have no parser, whose errors would echo it. */
export function addEndpointFlags(command: Command, { onlyChat = false, tracesFlag = "--out" } = {}): Command {
  command
    .optionsGroup("Endpoint:")
    .option("--base-url <url>", "the API's address, such as http://localhost:8000/v1")
    .option("--api-url <url>", "the same as --base-url")
    .option("--model <name>", "the model to ask for")
    .option("--api-key-env <name>", "the variable that holds the key (default: OPENAI_API_KEY)")
    .option("--api-key <key>", "the key itself, which other users of this machine can see")
    .option("--extra-body <json>", "fields to add to every request")
    .option(
      "--extra-headers <json>",
      'headers to add, as JSON or as "Name: value"; may be repeated',
      repeated,
    )
    .option("--stream", "ask for streams")
    .option("--no-stream", "ask for whole replies, even where a case says otherwise")
    .addOption(
      new Option("--api <name>", "the wire format (default: openai)").choices(
        onlyChat ? API_NAMES.filter((name) => name !== "tgi" && name !== "custom") : API_NAMES,
      ),
    );
  if (!onlyChat) {
    command
      .option("--url <url>", "custom: the whole address")
      .option("--body-template <file>", "custom: the body, with {{message}}, {{messages}} and {{model}}")
      .option("--answer-path <jsonpath>", "custom: where the answer is in a response");
  }
  return command
    .optionsGroup("Sending:")
    .option(`${tracesFlag} <dir>`, "the folder of traces (default: traces)")
    .option("--run <label>", "start a separate recording, named <name>@<label>")
    .option("--concurrency <n>", "requests at once (default: 5)", wholeNumber(1, 4096))
    .option("--timeout <seconds>", "for one attempt (default: 600)", seconds)
    .option("--retries <n>", "retries after a temporary error (default: 3)", wholeNumber(0))
    .addOption(redoOption())
    .option("--dry-run", "check everything and show the first request, but send nothing");
}

export function addContractFlags(command: Command): Command {
  return command
    .option("--only <features>", "send only the cases of these features", list)
    .option("--context <tokens>", "contract: also test a window this large", wholeNumber(1, 10_000_000));
}
