import { isObject, tryParse } from "../../base/json.js";
import { around, clip, clipStart, spanOf } from "../../base/text.js";
import { fieldReasoning } from "../../formats/wire/decode.js";
import { THINK_CLOSER } from "../../formats/wire/think-tags.js";
import { argumentsText } from "../../formats/wire/turns.js";
import { gradedPart } from "../checks/answer.js";
import type { Exchange } from "../checks/check.js";
import { CYRILLIC } from "../checks/language-following.js";
import { parameterOrder } from "../checks/scenario-check.js";
import { BUDGET } from "./budget.js";
import { type Fault, idsOf, whenFailed } from "./fault.js";
import { longRun } from "./long-run.js";
import { unfenced } from "./lost-calls.js";
import { findMarker } from "./markers.js";
import { firstPlaceOf, foundIn, type Sighting } from "./place.js";
import { findSalad } from "./salad.js";

/** Searches the answer, and then the reasoning. */
const findInTexts = ({ reply }: Exchange, find: (text: string) => Sighting | undefined) =>
  foundIn("answer", find(reply.answer)) ?? foundIn("reasoning", find(reply.reasoning));

const sightingOf = (match: RegExpExecArray | null): Sighting | undefined =>
  match ? { evidence: around(match.input, match.index), ...spanOf(match.index, match[0]) } : undefined;

export const DECODING: Fault[] = [
  {
    id: "answer_in_reasoning",
    kind: "defect",
    causedBy: "server",
    title: "The answer is stuck in the reasoning",
    cause: "The reasoning parser probably missed the end, or a grammar started too early.",
    advice: "Use this model's reasoning parser, and apply response formats only after the reasoning.",
    unless: ["call_in_reasoning"],
    detect({ reply, prompt }) {
      if (reply.answer || reply.calls.length > 0 || reply.ending !== "stop") return undefined;
      const reasoning = fieldReasoning(reply);
      const closer = THINK_CLOSER.exec(reasoning);
      const endsInCloser = reasoning.slice(-100).split(THINK_CLOSER).at(-1) === "";
      if (closer && !endsInCloser) return foundIn("reasoning", sightingOf(closer));
      return (
        prompt.responseFormat &&
        isObject(tryParse(unfenced(reasoning))) &&
        `the reasoning is the JSON asked for: ${clip(reasoning, 120)}`
      );
    },
  },
  {
    id: "reasoning_only",
    isFallback: true,
    kind: "defect",
    causedBy: "server or model",
    title: "Reasoning, and then no answer",
    cause: "A stop token probably ended the reply early, or a parser ate the call.",
    advice: "Check the stop tokens, and run the request without the parsers.",
    unless: [
      ...idsOf(BUDGET),
      "call_in_reasoning",
      "kimi_history_ids",
      "finish_calls_without_calls",
      "answer_in_reasoning",
      "content_filtered",
    ],
    detect(exchange, checks) {
      if (checks.error_only_reasoning?.passed !== false) return undefined;
      const { usage, reasoning } = exchange.reply;
      const isAtCap = usage.completion !== undefined && usage.completion === exchange.prompt.cap;
      const hint = isAtCap ? 'it stops at the token cap, so finish "length" was probably relabelled; ' : "";
      return `${hint}the reasoning ends: ${clipStart(reasoning, 140)}`;
    },
  },
  {
    id: "think_open_missing",
    kind: "defect",
    causedBy: "server",
    title: "Reasoning mixed into the content",
    cause: "Probably no reasoning parser runs, and the opening tag is part of the prompt.",
    advice: "Start the server with this model's reasoning parser.",
    detect({ reply, prompt }) {
      const closer = reply.strayCloser && THINK_CLOSER.exec(reply.content);
      if (!closer) return undefined;
      // Earlier replies carry think tags as a matter of course, so only the other roles can quote one.
      const isQuoted = prompt.turns.some(
        ({ role, text }) => role !== "assistant" && text.includes(closer[0]),
      );
      return !isQuoted && { evidence: around(reply.content, closer.index), mark: closer[0] };
    },
  },
  {
    id: "thinking_switch_ignored",
    kind: "defect",
    causedBy: "server",
    ignores: "option",
    title: "Reasoning came though it was switched off",
    cause: "The server probably speaks another dialect of the switch.",
    advice: "Try thinking.type, chat_template_kwargs and reasoning_effort in turn with --extra-body.",
    detect({ reply, prompt }) {
      const off = reply.reasoning && prompt.thinkingOff;
      return off && `${off}, and reasoning came: ${clip(reply.reasoning, 100)}`;
    },
  },
  {
    id: "special_token_leak",
    kind: "defect",
    causedBy: "server",
    title: "A special token in the answer",
    cause: "The list of stop tokens is probably incomplete.",
    advice: "Take the end tokens from the model's generation_config.json.",
    detect: ({ reply, prompt }) => foundIn("answer", findMarker(reply.answer, prompt, "token")),
  },
  {
    id: "replacement_chars",
    kind: "defect",
    causedBy: "server or model",
    isMechanical: true,
    title: "Broken characters in the reply",
    cause: "Tokens are probably decoded one at a time, which splits characters.",
    advice: "Decode incrementally, and hold back bytes until they make a character.",
    detect({ reply, prompt }) {
      const texts = [
        reply.reasoning,
        reply.answer,
        ...reply.calls.map((call) => argumentsText(call.arguments)),
      ];
      if (!texts.some((text) => text.includes("\ufffd")) || prompt.quotes("\ufffd")) return undefined;
      const text = texts.filter(Boolean).join("\n");
      const at = text.indexOf("\ufffd");
      const isCutOff = reply.ending === "length" && /^\ufffd+$/.test(text.slice(at));
      return !isCutOff && { evidence: around(text, at), at: firstPlaceOf(reply, "\ufffd") };
    },
  },
  {
    id: "byte_level_artifacts",
    kind: "defect",
    causedBy: "server",
    title: "Ġ and Ċ in place of spaces and line ends",
    cause: "The wrong tokenizer class is probably loaded.",
    advice: "Check tokenizer_class in tokenizer_config.json, and the version of transformers.",
    detect(exchange) {
      // Maltese has both letters, but among many real spaces.
      const isRiddled = (text: string) =>
        /[ĠĊ]/.test(text) && text.split(/[ĠĊ]/).length > Math.max(5, text.split(" ").length / 2);
      const found = findInTexts(exchange, (text) =>
        isRiddled(gradedPart(text)) ? sightingOf(/[ĠĊ]/.exec(text)) : undefined,
      );
      return found && !exchange.prompt.quotes("Ġ") && found;
    },
  },
  {
    id: "degenerate_output",
    kind: "defect",
    causedBy: "server or model",
    title: "Output that repeats without end",
    cause: "A numerical fault is likely: a kernel, parallelism or quantisation.",
    advice: "Try another attention backend, less parallelism and unquantised weights in turn.",
    detect(exchange) {
      const { answer } = exchange.reply;
      const repeated = longRun(answer);
      // A list of equal items that is closed again was probably asked for.
      const inAnswer = repeated?.phrase.includes(",") && tryParse(unfenced(answer)) ? undefined : repeated;
      const run = inAnswer ?? longRun(exchange.reply.reasoning);
      if (!run || exchange.prompt.quotes(run.phrase.repeat(Math.min(run.times, 100)))) return undefined;
      return foundIn(inAnswer ? "answer" : "reasoning", {
        evidence: `${JSON.stringify(clip(run.phrase, 80))} ${run.times} times in a row`,
        start: run.start,
        end: run.start + run.times * run.phrase.length,
      });
    },
  },
  {
    id: "gibberish_output",
    kind: "defect",
    causedBy: "server or model",
    title: "Word salad in several scripts",
    cause: "A numerical fault is likely: a kernel, parallelism or quantisation.",
    advice: "Try another attention backend, less parallelism and unquantised weights in turn.",
    detect: (exchange) => findInTexts(exchange, (text) => findSalad(text, exchange.prompt)),
  },
  {
    id: "language_mixing",
    kind: "note",
    causedBy: "server or model",
    title: "Another language in the answer",
    cause: "top_k is probably not applied. The official API does this too.",
    advice: "Compare the rate with the baseline's before acting on it.",
    detect({ reply }, checks) {
      return (
        checks.language_following?.passed === false &&
        foundIn("answer", sightingOf(CYRILLIC.exec(reply.answer)))
      );
    },
  },
  {
    id: "schema_keys_reordered",
    kind: "defect",
    causedBy: "server",
    title: "A tool's parameters reach the model sorted",
    cause: "A proxy probably decodes the body into an unordered map.",
    advice: "Pass the tools through as raw JSON.",
    detect(exchange, checks) {
      const reason = whenFailed("scenario_check")(exchange, checks);
      return (
        reason && parameterOrder(exchange).found.every((name, i, all) => (all[i - 1] ?? "") <= name) && reason
      );
    },
  },
];
