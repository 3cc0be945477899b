import type { Labels } from "../../formats/trace/format.js";
import type { BuiltInCheck } from "./check.js";
import { failed, PASSED } from "./check.js";

export const paramCompliance: BuiltInCheck = {
  id: "param_compliance",
  checkType: "param_compliance",
  outcomes: ["ok", "rejected"],
  metrics: [
    {
      id: "param_immutable_reject_rate",
      title: "Wrong parameter values rejected",
      threshold: 1,
      covers: (labels) => labels.expected_reject === true,
    },
    {
      id: "param_default_accept_rate",
      title: "Default parameter values accepted",
      threshold: 1,
      covers: (labels) => labels.expected_reject !== true,
    },
  ],
  judge({ case: labels, reply }) {
    if ((reply.outcome === "rejected") === (labels.expected_reject === true)) return PASSED;
    return failed(
      labels.expected_reject
        ? `expected HTTP 400 for ${describeProbe(labels)}, got ${reply.status}`
        : `expected ${describeProbe(labels)} to be accepted, got ${reply.problem?.message}`,
    );
  },
};

export function describeProbe({ param_name, test_value, thinking }: Labels): string {
  const setting = param_name ? `${param_name}=${JSON.stringify(test_value)}` : "a request without parameters";
  return `${setting} with thinking ${thinking ? "on" : "off"}`;
}

/** A probe's place in the report's grid of parameters. */
export const probeCellOf = ({ thinking, param_name, expected_reject }: Labels) => ({
  thinking: !!thinking,
  parameter: param_name ?? null,
  expected_reject: !!expected_reject,
});
