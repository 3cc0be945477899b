/** The suites `kimi` and `kimi-k3`: whether a deployment holds the sampling parameters that Kimi's own API fixes. */
import { objectText } from "../../base/json-text.js";
import type { Case } from "./case.js";

type Field = [key: string, json: string];

const MESSAGES = JSON.stringify([{ role: "user", content: "Say 'OK' and nothing else." }]);

/** Values are JSON text, so that 1.0 is sent as Kimi documents it. */
interface Parameter {
  name: string;
  accepted: string[];
  whenThinking?: string[];
  wrong: string[];
}

const TEMPERATURES: Record<string, Parameter> = {
  kimi: { name: "temperature", accepted: ["0.6"], whenThinking: ["1.0"], wrong: ["0.5"] },
  "kimi-k3": {
    name: "temperature",
    accepted: ["0.6"],
    whenThinking: ["1.0", "0.6", "0"],
    wrong: ["1.1", "2.0", "-0.1"],
  },
};
export const PROBE_SUITES = Object.keys(TEMPERATURES);

const OTHERS: Parameter[] = [
  { name: "top_p", accepted: ["0.95"], wrong: ["0.8"] },
  { name: "presence_penalty", accepted: ["0"], wrong: ["0.5"] },
  { name: "frequency_penalty", accepted: ["0"], wrong: ["0.5"] },
  { name: "n", accepted: ["1"], wrong: ["2"] },
];

/** Each dialect's way to switch thinking. */
const MODES: { subset: string; thinking: boolean; field?: Field }[] = [
  { subset: "kimi", thinking: false, field: ["thinking", '{"type":"disabled"}'] },
  { subset: "kimi", thinking: true, field: ["thinking", '{"type":"enabled"}'] },
  { subset: "opensource", thinking: false, field: ["chat_template_kwargs", '{"thinking":false}'] },
  { subset: "opensource", thinking: true, field: ["chat_template_kwargs", '{"thinking":true}'] },
  { subset: "none", thinking: false },
];

export function kimiProbes(suite: string): Case[] {
  const parameters = [TEMPERATURES[suite] ?? [], OTHERS].flat();
  return MODES.flatMap(({ subset, thinking, field }) => {
    const probe = (kind: "default" | "wrong", parameter?: Field, isFurther = false): Case => ({
      labels: {
        id: [
          subset,
          thinking ? "on" : "off",
          parameter?.[0] ?? "none",
          kind,
          ...(isFurther ? [parameter?.[1]] : []),
        ].join("/"),
        check_type: ["param_compliance"],
        subset,
        thinking,
        ...(parameter && { param_name: parameter[0], test_value: Number(parameter[1]) }),
        expected_reject: kind === "wrong",
      },
      body: objectText([
        ["messages", MESSAGES],
        ["max_tokens", "16"],
        ...[field, parameter].filter((each) => each !== undefined),
      ]),
    });
    return [
      probe("default"),
      ...parameters.flatMap(({ name, accepted, whenThinking = accepted }) =>
        (thinking ? whenThinking : accepted).map((value, i) => probe("default", [name, value], i > 0)),
      ),
      ...parameters.flatMap(({ name, wrong }) =>
        wrong.map((value, i) => probe("wrong", [name, value], i > 0)),
      ),
    ];
  });
}
