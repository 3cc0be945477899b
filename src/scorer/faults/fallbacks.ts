import { spanOf } from "../../base/text.js";
import { shown } from "../checks/difference.js";
import { type Expected, judgeExpectations } from "../checks/expect.js";
import { repeatedRun } from "../checks/repeat-ngram.js";
import { ARGUMENTS } from "./arguments.js";
import { BUDGET } from "./budget.js";
import { DECODING, GARBLED } from "./decoding.js";
import { type Fault, idsOf, whenFailed } from "./fault.js";
import { LOST_CALLS } from "./lost-calls.js";
import { OPTIONS } from "./options.js";
import { foundIn } from "./place.js";

/** The advice for each expectation that only the server can miss. */
const SERVER_ONLY: Partial<Record<Expected, string>> = {
  refused: "Validate requests, and answer an invalid one with 400.",
  stream: "Send an event stream when the request asks for one. A gateway may be dropping the option stream.",
  prompt_tokens: "Compare the chat template and the tokenizer with the model's own.",
};

export const FALLBACKS: Fault[] = [
  {
    id: "call_missing",
    isFallback: true,
    kind: "defect",
    causedBy: "server or model",
    title: "An expected tool call is missing",
    cause:
      "The model chose to answer in text. If that happens often, the chat template or the sampling settings may be wrong.",
    advice: "Compare the rate with the baseline's.",
    unless: [
      ...idsOf(BUDGET, LOST_CALLS),
      "answer_in_reasoning",
      "reasoning_only",
      "degenerate_output",
      "gibberish_output",
      "content_filtered",
    ],
    detect: ({ case: labels, reply }, checks) =>
      checks.tool_calls_match?.passed === false &&
      labels.expected_tool_call &&
      reply.calls.length === 0 &&
      `expected a tool call, got the answer ${shown(reply.answer, 140)}`,
  },
  {
    id: "call_unexpected",
    isFallback: true,
    kind: "defect",
    causedBy: "server or model",
    title: "The model called a tool when none was needed",
    cause:
      "The model chose to call it. If that happens often, the chat template or the sampling settings may be wrong.",
    advice: "Compare the rate with the baseline's.",
    unless: ["tool_choice_ignored", "finish_calls_without_calls"],
    detect: (exchange, checks) => exchange.reply.called && whenFailed("tool_calls_match")(exchange, checks),
  },
  {
    id: "schema_order_wrong",
    isFallback: true,
    kind: "defect",
    causedBy: "server or model",
    title: "A tool's parameters came back in another order",
    cause: "A proxy probably reorders the request's keys, or the model made a mistake.",
    advice:
      "Record more loops. If a numeric name always comes first, look for a proxy written in JavaScript.",
    unless: ["schema_keys_reordered"],
    detect: whenFailed("scenario_check"),
  },
  {
    id: "expectation_missed",
    kind: "defect",
    isFallback: true,
    causedBy: "server or model",
    title: "The reply is not what the case expects",
    cause: "The model may have made a mistake, or the server changed the request or the reply.",
    advice: "Compare what was expected with what came, and run the same case against a baseline.",
    unless: [
      ...idsOf(BUDGET, OPTIONS, LOST_CALLS, ARGUMENTS, DECODING, GARBLED),
      "delta_content_resent",
      "delta_args_resent",
      "content_filtered",
      "call_missing",
      "call_unexpected",
    ],
    detect(exchange, checks) {
      if (checks.expect?.passed !== false) return undefined;
      // Misses of the other two keys have faults of their own.
      const [key, result] =
        judgeExpectations(exchange).find(
          ([each, { passed }]) => !passed && each !== "strict_stream" && each !== "cached",
        ) ?? [];
      if (!key) return undefined;
      const advice = SERVER_ONLY[key];
      return {
        evidence: result?.reason ?? key,
        variant: key,
        advice,
        causedBy: advice ? "server" : undefined,
      };
    },
  },
  {
    id: "repeated_ngram",
    kind: "note",
    causedBy: "server or model",
    title: "Some repetition in the answer",
    cause: "Most longer texts repeat a few characters, so this is often harmless.",
    advice: "Compare the rate with the baseline's before you change anything.",
    unless: ["degenerate_output"],
    detect(exchange, checks) {
      const evidence = whenFailed("repeat_ngram")(exchange, checks);
      if (!evidence) return undefined;
      const { answer } = exchange.reply;
      const run = repeatedRun(answer) ?? "";
      return foundIn("answer", { evidence, ...spanOf(answer.indexOf(run), run) });
    },
  },
];
