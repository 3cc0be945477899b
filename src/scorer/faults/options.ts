/** The faults of a server that accepts an option and does not act on it. */

import { isTooDeep, tryParse } from "../../base/json.js";
import { around, clip, count, spanOf } from "../../base/text.js";
import { explainErrors } from "../checks/calls/explain.js";
import { validatorFor } from "../checks/calls/schema.js";
import type { Fault, FaultInfo } from "./fault.js";
import type { FaultId } from "./ids.js";
import { findMarker } from "./markers.js";
import { foundIn } from "./place.js";

export const ignored = (id: FaultId, option: string): FaultInfo => ({
  id,
  kind: "defect",
  causedBy: "server",
  ignores: "option",
  title: `${option} was ignored`,
  cause: "The option is probably accepted, and not passed on or not implemented.",
  advice: `Pass ${option} on to the engine, or reject requests that have it.`,
});

/** Servers count a few tokens of their template as output. */
const CAP_SLACK = 8;

export const OPTIONS: Fault[] = [
  {
    ...ignored("stop_ignored", "stop"),
    detect({ prompt: { stop, keepsStop }, reply: { answer } }) {
      const found = stop.find((text) => (keepsStop ? answer.slice(0, -1) : answer).includes(text));
      if (!found) return undefined;
      const start = answer.indexOf(found);
      const evidence = `the answer has the stop string ${JSON.stringify(found)}: ${around(answer, start, 120)}`;
      return foundIn("answer", { evidence, ...spanOf(start, found) });
    },
  },
  {
    ...ignored("max_tokens_ignored", "max_tokens"),
    detect({ prompt: { cap, choices }, reply: { usage, reasoning, hasOtherOutput } }) {
      // Many vendors cap only the answer, and cap anew after each tool that they run themselves.
      if (!cap || hasOtherOutput || (reasoning && !usage.reasoning)) return undefined;
      const used = (usage.completion ?? 0) - (usage.reasoning ?? 0);
      return used > choices * cap + CAP_SLACK && `${used} tokens came, and the cap is ${cap}`;
    },
  },
  {
    ...ignored("n_ignored", "n"),
    detect: ({ prompt: { choices: asked }, reply: { choices = asked } }) =>
      asked > 1 && choices !== asked && `n is ${asked}, and ${count(choices, "choice")} came`,
  },
  {
    ...ignored("parallel_calls_ignored", "parallel_tool_calls"),
    detect: ({ prompt, reply: { calls } }) =>
      calls.length > 1 && !prompt.allowsParallelCalls && `one call was allowed, and ${calls.length} came`,
  },
  {
    ...ignored("response_format_ignored", "response_format"),
    unless: ["markup_in_content", "delta_content_resent"],
    detect({ prompt, reply: { answer, calls, ending, refusal } }) {
      const format = prompt.responseFormat;
      if (!format || !answer || calls.length > 0 || refusal || ending !== "stop") return undefined;
      // A token that leaked after sound JSON is a fault of its own.
      const leak = findMarker(answer, prompt, "token");
      const value = tryParse(answer.slice(0, leak?.start));
      // The request's own stop string may have cut the JSON.
      if (value === undefined)
        return (
          !(prompt.stop.length > 0 && /^[{[]/.test(answer)) && `the answer is not JSON: ${clip(answer, 120)}`
        );
      const errors = format.schema && !isTooDeep(value) && validatorFor(format.schema)(value);
      return (
        Array.isArray(errors) &&
        errors.length > 0 &&
        `the answer misses the schema: ${explainErrors(errors, "it")}`
      );
    },
  },
  {
    ...ignored("logprobs_ignored", "logprobs"),
    detect: ({ prompt, reply }) =>
      prompt.wantsLogprobs &&
      reply.hasLogprobs === false &&
      reply.answer &&
      "an answer came without log-probabilities",
  },
];
