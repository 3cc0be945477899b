import { count } from "../../base/text.js";
import { type Check, failed, PASSED } from "./check.js";

export const errorOnlyReasoning: Check = {
  id: "error_only_reasoning",
  metrics: [
    {
      id: "error_only_reasoning_rate",
      title: "Reasoning with no answer",
      threshold: 0,
      countsFailures: true,
    },
  ],
  judge({ reply: { reasoning, answer, calls, finish } }) {
    if (!reasoning || answer || calls.length > 0) return PASSED;
    const got = `${count(reasoning.length, "character")} of reasoning and finish ${JSON.stringify(finish ?? null)}`;
    return failed(`expected an answer or a call, got only ${got}`);
  },
};
