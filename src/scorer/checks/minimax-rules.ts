/** Every way in which MiniMax-Provider-Verifier scores differently from the `standard` rules. */

import { checkTypesOf } from "../../formats/labels/check-types.js";
import { inspectCalls } from "./calls/inspect.js";
import type { BuiltInCheck } from "./check.js";
import { type Check, type Exchange, failed, PASSED } from "./check.js";
import { CHECKS } from "./index.js";

interface Difference extends Partial<Check> {
  /** What `diff` says of a verdict that the rule set flipped. */
  explanation: string;
}

const EVERY_OUTCOME: Check["outcomes"] = ["ok", "rejected", "error"];
const TOO_FEW_NAMED = "MiniMax's rules fail an answer that names fewer than 2 parameters";

/** Think tags count as part of the text, and empty content is not judged. */
const onRawContent = (standard: Check): Difference => ({
  explanation: "MiniMax's rules read the raw content, think tags included, and do not judge empty content",
  judge: (exchange: Exchange) => {
    const { content } = exchange.reply;
    return content
      ? standard.judge({ ...exchange, reply: { ...exchange.reply, answer: content } })
      : undefined;
  },
});

const DIFFERENCES: Record<string, (standard: Check) => Difference> = {
  tool_calls_match: (standard) => ({
    explanation:
      'MiniMax\'s rules judge every labelled sample, and require finish "stop" where no call is expected',
    checkType: undefined,
    outcomes: EVERY_OUTCOME,
    judge(exchange) {
      const { case: labels, reply } = exchange;
      if (labels.expected_tool_call === undefined) return undefined;
      if (reply.outcome !== "ok") return failed("MiniMax's rules count a failed request as a miss");
      if (!checkTypesOf(labels).includes("tool_calls")) {
        return failed("MiniMax's rules count a labelled case of another check_type as a miss");
      }
      if (labels.expected_tool_call || reply.called || reply.ending === "stop")
        return standard.judge(exchange);
      return failed(`MiniMax's rules expect finish "stop", got ${JSON.stringify(reply.finish ?? null)}`);
    },
  }),

  tool_calls_schema: (standard) => ({
    explanation: "MiniMax's rules fail a call of a tool with no schema or an invalid one",
    metrics: standard.metrics.map((metric) => ({
      ...metric,
      covers: (labels) => !!labels.expected_tool_call,
    })),
    judge(exchange) {
      for (const { call, flaw, parameters } of exchange.reply.called ? inspectCalls(exchange) : []) {
        if (flaw?.kind === "invalid_schema")
          return failed(`${flaw.reason}; MiniMax's rules count that against the call`);
        if (!flaw && !parameters)
          return failed(`${call.name}: MiniMax's rules fail a tool without parameters`);
      }
      return standard.judge(exchange);
    },
  }),

  error_only_reasoning: () => ({
    explanation:
      'MiniMax\'s rules judge every sample, and fail only a "reasoning" field beside empty content',
    outcomes: EVERY_OUTCOME,
    judge({ reply: { outcome, reasoningFields, content, calls } }) {
      const isOnlyReasoning = outcome === "ok" && reasoningFields.reasoning && !content && calls.length === 0;
      return isOnlyReasoning ? failed('expected content or a call, got only the field "reasoning"') : PASSED;
    },
  }),

  language_following: onRawContent,
  repeat_ngram: onRawContent,

  scenario_check: (standard) => ({
    explanation: TOO_FEW_NAMED,
    judge: (exchange) =>
      exchange.reply.content ? (standard.judge(exchange) ?? failed(TOO_FEW_NAMED)) : undefined,
  }),
};

export const MINIMAX_DIFFERENCES = Object.fromEntries(
  CHECKS.map((check) => [check.id, DIFFERENCES[check.id]?.(check)]),
);

export const MINIMAX_CHECKS: BuiltInCheck[] = CHECKS.map((check) => ({
  ...check,
  ...MINIMAX_DIFFERENCES[check.id],
}));

/** MiniMax's program goes by the finish reason alone, also where `tool_choice` names the tool. */
export function asMinimaxReads(exchange: Exchange): Exchange {
  const { reply } = exchange;
  return reply.called && reply.ending !== "calls"
    ? { ...exchange, reply: { ...reply, called: false } }
    : exchange;
}
