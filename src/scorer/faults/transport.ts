import { clip } from "../../base/text.js";
import { isFailedRequest } from "../../base/verdicts.js";
import { APIS } from "../../formats/wire/apis.js";
import type { Problem } from "../../formats/wire/reply.js";
import type { Exchange } from "../checks/check.js";
import type { Fault } from "./fault.js";

const problemOf = (kind: Problem["kind"]) => (exchange: Exchange) =>
  exchange.reply.problem?.kind === kind && exchange.reply.problem.message;

export const TRANSPORT: Fault[] = [
  {
    id: "error_in_200",
    kind: "defect",
    causedBy: "server",
    title: "An error inside a successful response",
    cause: "The status was probably sent before the failure happened.",
    advice: "Read the inner code. Clients take such a reply for a success and do not retry.",
    detect: problemOf("inner_error"),
  },
  {
    id: "stream_cut",
    kind: "defect",
    causedBy: "server",
    title: "The reply was cut off",
    cause: "A proxy probably timed out, or the engine crashed.",
    advice: "Compare the time of the cut with the proxy's time-outs, and look in the engine's log.",
    detect: problemOf("cut"),
  },
  {
    id: "unreadable_reply",
    kind: "defect",
    causedBy: "server",
    title: "The reply is not in the declared format",
    cause: "A gateway probably wraps the response, or the address is not the API's.",
    advice: "Check the address, and look at the body with `show --raw`.",
    detect: problemOf("unreadable"),
  },
  {
    id: "tools_not_enabled",
    kind: "defect",
    causedBy: "server",
    title: "Tool calling is switched off",
    cause: "The engine was probably started without tool support.",
    advice:
      "Start vLLM with --enable-auto-tool-choice and the model's --tool-call-parser, or llama.cpp with --jinja.",
    detect: ({ reply: { problem } }) =>
      problem?.kind === "http" &&
      /--enable-auto-tool-choice|--jinja/.test(problem.message) &&
      problem.message,
  },
  {
    id: "tool_use_failed",
    kind: "defect",
    causedBy: "server or model",
    title: "The server threw away a tool call",
    cause:
      "The model probably wrote a call that the server could not parse or validate, and decoding is not constrained.",
    advice: "Read failed_generation with `show --raw`, and compare the rate with the baseline's.",
    detect: ({ reply: { problem } }) => problem?.code === "tool_use_failed" && problem.message,
  },
  {
    id: "request_failed",
    isFallback: true,
    kind: "defect",
    causedBy: "server",
    title: "The request failed",
    cause: "The vendor may be overloaded or unreachable. A 4xx may be the request's own fault.",
    advice: "Read the vendor's message, mend the cause, and send these again with `record --redo`.",
    unless: [
      "error_in_200",
      "stream_cut",
      "unreadable_reply",
      "tools_not_enabled",
      "tool_use_failed",
      "tool_schema_invalid",
      "param_rejected_422",
    ],
    detect: ({ case: { feature }, reply: { outcome, status, problem } }, checks) =>
      isFailedRequest({ outcome, status, checks, feature }) && problem?.message,
  },
  {
    id: "block_sequence_broken",
    kind: "defect",
    causedBy: "server",
    title: "A stream's blocks are out of order",
    cause: "The translation from chat chunks probably loses track of the open block.",
    advice: "Start each block once, before its deltas, and close it: the official SDKs throw otherwise.",
    detect: ({ reply }) => reply.outcome === "ok" && reply.brokenSequence,
  },
  {
    id: "delta_content_resent",
    kind: "defect",
    causedBy: "server",
    title: "Streamed text is sent again and again",
    cause: "Snapshots are probably sent as deltas.",
    advice: "Send only the new part of the text in each delta.",
    detect: ({ reply }) =>
      reply.isContentResent && `each delta repeats all before it: ${clip(reply.content, 120)}`,
  },
  {
    id: "usage_inconsistent",
    kind: "defect",
    causedBy: "server",
    title: "The token counts do not add up",
    cause: "A gateway probably does its own accounting.",
    advice: "Pass on the engine's usage: clients size their context by it.",
    detect({ reply: { outcome, finalUsage, answer, reasoning, calls } }) {
      if (outcome !== "ok" || !finalUsage) return undefined;
      const { prompt, completion, total, cached = 0 } = finalUsage;
      const counts = `${prompt ?? "no"} prompt and ${completion ?? "no"} completion tokens`;
      if ((prompt === 0 || completion === 0) && (answer || reasoning || calls.length > 0))
        return `${counts} beside a reply`;
      // A higher total may hold thinking that is not reported.
      if (total !== undefined && total < (prompt ?? 0) + (completion ?? 0))
        return `${counts}, but a total of ${total}`;
      return prompt !== undefined && cached > prompt && `${cached} cached tokens of ${prompt} prompt tokens`;
    },
  },
  {
    id: "finish_reason_missing",
    kind: "note",
    causedBy: "server",
    title: "No finish reason",
    cause: "A gateway probably drops the last chunk.",
    advice: "Pass finish_reason on: without it a client cannot tell a whole reply from a cut one.",
    detect: ({ api, reply }) =>
      APIS[api].isChat && reply.outcome === "ok" && !reply.finish && "a complete reply has no finish_reason",
  },
  {
    id: "content_filtered",
    kind: "note",
    causedBy: "server",
    title: "The vendor's filter ended the reply",
    cause: "The vendor probably filters prompts or replies.",
    advice: "Read the prompt, and ask the vendor which filter applies.",
    detect: ({ reply }) => reply.ending === "filtered" && `finish "${reply.finish}"`,
  },
];
