/** Reads a call in the model's own tokens, which show it as it was before the server's parser. */

import { asObject, type Json } from "../../../base/json.js";
import { jsonTokens } from "../../../base/json-tokens.js";
import { around, regExpSource } from "../../../base/text.js";
import { expectationOf } from "../../../formats/labels/expectation.js";
import { type Reply, writtenTextOf } from "../../../formats/wire/reply.js";
import { THINK_CLOSER } from "../../../formats/wire/think-tags.js";
import type { Exchange } from "../check.js";
import { argumentsOf, unmatchedCalls } from "./match.js";

export interface Written {
  /** `dictated` proves that the server changed or lost the call. `other` shows that the model got it wrong. */
  values: "dictated" | "other";
  text: string;
}

/** Gives nothing where the reply has no tokens, or they hold neither the dictated call nor the one that came. */
export function readWrittenCalls({ case: labels, reply }: Exchange): Written | undefined {
  const tokens = writtenTextOf(reply);
  const { missing, extra } = unmatchedCalls(expectationOf(labels)?.calls ?? [], reply.calls);
  if (tokens === undefined || missing.length === 0) return undefined;
  const output = withoutProse(tokens, reply);
  const holds = (name: string, args: Json | undefined) =>
    output.includes(name) &&
    Object.entries(asObject(args)).every(([key, value]) => holdsArgument(output, key, value));
  const shown = (name = "") => around(output, output.indexOf(name), 160);

  const lost = missing.find((call) => holds(call.name, call.arguments));
  if (lost) return { values: "dictated", text: shown(lost.name) };
  const isAsWritten = reply.calls.length > 0 && extra.every((call) => holds(call.name, argumentsOf(call)));
  const name = (extra[0] ?? reply.calls[0])?.name ?? "";
  return isAsWritten && output.includes(name) ? { values: "other", text: shown(name) } : undefined;
}

/** A model may quote the right value in its reasoning or its answer, and then write another in the call. */
function withoutProse(tokens: string, { reasoning, answer }: Reply): string {
  const closer = THINK_CLOSER.exec(tokens);
  const afterReasoning = closer ? tokens.slice(closer.index) : tokens.replace(reasoning.trim(), "");
  return afterReasoning.replace(answer, "");
}

/** The value must stand whole under its key: as JSON, or between XML-style tags. */
function holdsArgument(output: string, key: string, value: Json | undefined): boolean {
  const name = regExpSource(key);
  const json = jsonPattern(JSON.stringify(value) ?? "");
  const raw = typeof value === "string" ? regExpSource(value) : json;
  // A line end after the opening tag belongs to the template, and so does the one before the closing tag.
  const inTags = `${name}[^<>]{0,40}>(?:\\s*<arg_value>)?(?:\\n${raw}\\n|(?!\\n)${raw})</`;
  return new RegExp(`"${name}"\\s*:\\s*${json}\\s*[,}]|${inTags}`).test(output);
}

/** Matches this JSON text with any spacing, and with other characters than ASCII escaped or not. */
function jsonPattern(text: string): string {
  const escapedOrNot = (char: string) =>
    `(?:${char}|\\\\u${char.charCodeAt(0).toString(16).padStart(4, "0")})`;
  return Array.from(jsonTokens(text), ({ start, end }) =>
    regExpSource(text.slice(start, end)).replace(/[\u0080-\uffff]/g, escapedOrNot),
  ).join("\\s*");
}
