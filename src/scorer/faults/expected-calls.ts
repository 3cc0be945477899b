/** Faults that only a case which dictates its calls can show. */

import type { Json } from "../../base/json.js";
import { asObject, isEqual, tryParse } from "../../base/json.js";
import { spanAt } from "../../base/json-spans.js";
import { count } from "../../base/text.js";
import { expectationOf } from "../../formats/labels/expectation.js";
import { argumentsText } from "../../formats/wire/turns.js";
import { inspectCalls } from "../checks/calls/inspect.js";
import { differingKeys, unmatchedCalls } from "../checks/calls/match.js";
import type { Exchange } from "../checks/check.js";
import type { CheckResults } from "../checks/index.js";
import type { Fault } from "./fault.js";
import { inCall } from "./place.js";

function leftOver({ case: labels, reply }: Exchange, checks: CheckResults) {
  const expected = checks.expect?.passed === false ? expectationOf(labels)?.calls : undefined;
  return { expected: expected ?? [], ...unmatchedCalls(expected ?? [], reply.calls) };
}

export const parallelCallDropped: Fault = {
  id: "parallel_call_dropped",
  kind: "defect",
  causedBy: "server or model",
  isMechanical: true,
  title: "One of several calls is missing",
  cause: "The parser probably keeps only one block of call markup.",
  advice: "Upgrade the tool parser, and check that parallel calls are not switched off.",
  unless: ["joined_args", "delta_index_reused", "budget_spent", "hidden_token_cap"],
  detect(exchange, checks) {
    const { expected, missing, extra } = leftOver(exchange, checks);
    const { length } = exchange.reply.calls;
    const areExpected = extra.every((call) => missing.some(({ name }) => name === call.name));
    return (
      length > 0 &&
      length < expected.length &&
      areExpected &&
      `${length} of ${count(expected.length, "expected call")} came`
    );
  },
};

export const argsValueChanged: Fault = {
  id: "args_value_changed",
  kind: "defect",
  causedBy: "server or model",
  isMechanical: true,
  title: "An argument's value was changed on the way",
  cause:
    "An XML-style tool parser probably trims, converts or unescapes values. Edits to files are corrupted silently.",
  advice: "Upgrade the tool parser to one that keeps a string as the model wrote it.",
  detect(exchange, checks) {
    const { missing, extra } = leftOver(exchange, checks);
    if (missing.length === 0) return undefined;
    for (const { call, args, flaw } of inspectCalls(exchange)) {
      if (flaw || !extra.includes(call)) continue;
      for (const wanted of missing.filter(({ name }) => name === call.name)) {
        const changes = differingKeys(wanted, call).map((key) => ({
          key,
          how: changeOf(wanted.arguments?.[key], asObject(args)[key]),
        }));
        const [first] = changes;
        if (first && changes.every(({ how }) => how)) {
          return {
            evidence: `${call.name}: /${first.key} ${first.how}; ${checks.expect?.reason}`,
            at: inCall(exchange.reply, call, "arguments", spanAt(argumentsText(call.arguments), [first.key])),
          };
        }
      }
    }
    return undefined;
  },
};

const withoutEscapes = (text: string) =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/&(lt|gt|amp|quot|apos|#39|#x27);|\\+[nrt]|[\\<>&"'\s]/g, "");

/** How a value was changed, if a program and not the model would do that. */
function changeOf(expected: Json | undefined, got: Json | undefined): string | undefined {
  if (got === undefined) return "was left out";
  if (got === null) return "was made null";
  if (expected === null)
    return /^(null|none|nil|undefined|)$/i.test(argumentsText(got)) ? "was made a word" : undefined;
  if (typeof expected === "string" && typeof got === "string") {
    if (expected.replace(/\s/g, "") === got.replace(/\s/g, "")) return "has other white space";
    if (withoutEscapes(expected) === withoutEscapes(got)) return "has other escapes";
  }
  if (typeof expected === "object" && typeof got === "object") {
    const gotParts = new Map(Object.entries(got));
    const changes = Object.entries(expected).flatMap(([key, part]) =>
      isEqual(part, gotParts.get(key)) ? [] : [changeOf(part, gotParts.get(key))],
    );
    return changes.every(Boolean) ? changes[0] && `holds a value that ${changes[0]}` : undefined;
  }
  return isEqual(decoded(expected), decoded(got)) ? "has another type" : undefined;
}

/** What a parser that guesses types makes of a text, such as 7 of "007". */
function decoded(value: Json | undefined): Json | undefined {
  if (typeof value !== "string") return value;
  return /^\s*[-+]?[\d.]+(e\d+)?\s*$/i.test(value)
    ? Number(value)
    : (tryParse(value) ?? tryParse(value.toLowerCase()) ?? value);
}
