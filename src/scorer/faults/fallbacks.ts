import { clip, spanOf } from "../../base/text.js";
import { repeatedRun } from "../checks/repeat-ngram.js";
import { ARGUMENTS } from "./arguments.js";
import { BUDGET } from "./budget.js";
import { DECODING } from "./decoding.js";
import { type Fault, idsOf, whenFailed } from "./fault.js";
import { LOST_CALLS } from "./lost-calls.js";
import { OPTIONS } from "./options.js";
import { foundIn } from "./place.js";

export const FALLBACKS: Fault[] = [
  {
    id: "call_missing",
    isFallback: true,
    kind: "defect",
    causedBy: "server or model",
    title: "An expected tool call did not come",
    cause: "The model chose to answer in text. If that is frequent, the template or sampling may differ.",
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
      `text came instead: ${clip(reply.answer, 140)}`,
  },
  {
    id: "call_unexpected",
    isFallback: true,
    kind: "defect",
    causedBy: "server or model",
    title: "A tool was called needlessly",
    cause: "The model chose to call. If that is frequent, the template or sampling may differ.",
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
    cause: "Something probably re-serialises the request, or the model slipped.",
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
    cause:
      "The model may have slipped. If it does so in every loop, the request may not reach it as it was sent.",
    advice: "Read the check's reason, and compare with a baseline.",
    unless: [
      ...idsOf(BUDGET, OPTIONS, LOST_CALLS, ARGUMENTS, DECODING),
      "delta_content_resent",
      "delta_args_resent",
      "content_filtered",
      "call_missing",
      "call_unexpected",
    ],
    detect: whenFailed("expect"),
  },
  {
    id: "repeated_ngram",
    kind: "note",
    causedBy: "server or model",
    title: "Some repetition in the answer",
    cause: "Most prose of some length repeats a few characters.",
    advice: "Compare the rate with the baseline's before acting on it.",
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
