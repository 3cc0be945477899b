import { isObject, tryParse } from "../../base/json.js";
import type { Labels } from "../../formats/trace/format.js";
import type { BuiltInCheck } from "./check.js";
import { failed, PASSED, take } from "./check.js";

export const paramCompliance: BuiltInCheck = {
  id: "param_compliance",
  checkType: "param_compliance",
  outcomes: ["ok", "rejected"],
  judgesRefusals: true,
  isProbe: true,
  takeLabels(row) {
    // As an object, `thinking` is Kimi's switch: it is sent, and tells the probe's mode.
    const thinking = tryParse(row.get("thinking") ?? "");
    const mode = isObject(thinking) ? { thinking: thinking.type === "enabled" } : take(row, "thinking");
    return { ...take(row, "param_name", "test_value", "expected_reject"), ...mode };
  },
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

/** Kimi K3 takes other temperatures than K2.5, and would fail that model's probes though it is sound. */
export function wrongProbesAdvice(suite: string, models: string[]): string[] {
  const k3 = suite === "kimi" && models.find((model) => /(^|[^a-z\d])k3(?![a-z\d])|kimik3/i.test(model));
  return k3
    ? [`The suite kimi has the rules of K2.5, and ${k3} seems to be Kimi K3. Record kimi-k3 instead.`]
    : [];
}
