import { type Check, failed, PASSED } from "./check.js";

export const toolCallsMatch: Check = {
  id: "tool_calls_match",
  checkType: "tool_calls",
  metrics: [{ id: "tool_calls_match_rate", title: "Tool called when expected", threshold: 0.97 }],
  judge({ case: { expected_tool_call: expected }, reply }) {
    if (expected === undefined) return undefined;
    if (reply.called === expected) return PASSED;
    const calls = reply.calls.length > 0 ? `a call of ${reply.calls[0]?.name}` : "no call";
    const wanted = expected ? "a tool call, and a finish reason that says so" : "no tool call";
    return failed(`expected ${wanted}, got ${calls} and finish ${JSON.stringify(reply.finish ?? null)}`);
  },
};
