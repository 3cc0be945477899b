import { inspectCalls } from "./calls/inspect.js";
import { type Check, failed, PASSED } from "./check.js";

export const toolCallsSchema: Check = {
  id: "tool_calls_schema",
  checkType: "tool_calls",
  metrics: [{ id: "schema_accuracy", title: "Tool calls valid", threshold: 0.98 }],
  judge(exchange) {
    const { called, calls, finish } = exchange.reply;
    if (!called) return undefined;
    if (calls.length === 0) return failed(`expected a call with finish "${finish}", got none`);

    const inspections = inspectCalls(exchange);
    const flaws = inspections.flatMap(({ flaw }) => flaw ?? []);
    if (flaws.some(({ kind }) => kind === "invalid_schema")) return undefined;
    if (flaws[0]) return failed(flaws[0].reason);
    return inspections.some(({ isUnjudged }) => isUnjudged) ? undefined : PASSED;
  },
};
