import type { Json } from "../../base/json.js";
import { clip } from "../../base/text.js";
import { schemaFlaw } from "../checks/calls/inspect.js";
import { diagnoseCalls, wholeCalls } from "./diagnose-call.js";
import { argsValueChanged } from "./expected-calls.js";
import type { Fault, FaultInfo } from "./fault.js";
import { findMarker } from "./markers.js";
import { inCall } from "./place.js";

const diagnosed = (info: Omit<FaultInfo, "kind">): Fault => ({
  ...info,
  kind: "defect",
  detect: (exchange) => exchange.reply.calls.length > 0 && diagnoseCalls(exchange).get(info.id),
});

/** Unlike the other faults of arguments, this one is also looked for in a rejected request. */
export const toolSchemaInvalid: Fault = {
  id: "tool_schema_invalid",
  kind: "note",
  causedBy: "request",
  title: "A tool's own schema is invalid",
  cause: "The suite declares a tool whose parameters are not a valid JSON Schema.",
  advice: "Fix the tool's parameters in the suite.",
  detect(exchange) {
    if (exchange.reply.outcome === "ok") return diagnoseCalls(exchange).get("tool_schema_invalid");
    if (exchange.reply.outcome !== "rejected") return undefined;
    for (const [name, tool] of exchange.prompt.tools) {
      const flaw = schemaFlaw(tool);
      if (flaw) return `${clip(name, 80)}: ${flaw}; ${exchange.reply.problem?.message}`;
    }
    return undefined;
  },
};

const VALUE_DELIMITER = /arg_(key|value)|<parameter=|<\|"\|>/;

function stringsIn(value: Json | undefined): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value !== null ? Object.values(value).map(stringsIn).join("\n") : "";
}

export const ARGUMENTS: Fault[] = [
  toolSchemaInvalid,
  diagnosed({
    id: "markup_in_name",
    causedBy: "server",
    title: "Call markup inside a tool's name",
    cause: "The tool parser probably accepts malformed output without checking it.",
    advice: "Upgrade the tool parser, or turn on constrained decoding.",
  }),
  {
    id: "markup_in_args",
    kind: "defect",
    causedBy: "server or model",
    title: "Call markup inside an argument",
    cause: "The tool parser probably leaves delimiters in the value, or the model did not close a string.",
    advice: "Check that the tool parser is the one for this model, and upgrade it.",
    detect(exchange) {
      for (const { call, args } of wholeCalls(exchange)) {
        // The decoded strings are searched, because JSON escapes hide markers.
        const text = stringsIn(args);
        const found = findMarker(text, exchange.prompt, "call", "closer", "token");
        if (!found) continue;
        const evidence = `${clip(call.name, 80)}: ${found.evidence}`;
        const finding = { evidence, at: inCall(exchange.reply, call, "arguments") };
        // A model that forgets to close a JSON string writes the end of its call into it, but never these.
        const isDelimiter = VALUE_DELIMITER.test(text.slice(found.start, found.end));
        return isDelimiter ? { ...finding, variant: "a value's delimiter", causedBy: "server" } : finding;
      }
      return undefined;
    },
  },
  diagnosed({
    id: "undeclared_tool",
    causedBy: "server or model",
    title: "The model called a tool that was not offered",
    cause: "The server probably does not limit decoding to the offered tools.",
    advice: "Compare the rate with the baseline's. If it is higher, check the chat template.",
  }),
  {
    id: "args_not_string",
    kind: "defect",
    causedBy: "server",
    title: "A call's arguments are an object, and not JSON text",
    cause: "The server does not follow OpenAI's format, in which the arguments are a string of JSON.",
    advice: "Send the arguments as a string. Typed clients fail on an object.",
    detect(exchange) {
      const found = wholeCalls(exchange).find(
        ({ call }) => call.arguments && typeof call.arguments === "object",
      );
      if (!found) return undefined;
      const { call } = found;
      const evidence = `${clip(call.name, 80)}: ${clip(JSON.stringify(call.arguments), 120)}`;
      return { evidence, at: inCall(exchange.reply, call, "arguments") };
    },
  },
  diagnosed({
    id: "empty_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "A call's arguments are empty",
    cause: "The streaming tool parser probably assumes that each delta holds one token.",
    advice: "Try without streaming and without speculative decoding, and upgrade the parser.",
  }),
  diagnosed({
    id: "joined_args",
    causedBy: "server",
    isMechanical: true,
    title: "The arguments of several calls are joined in one",
    cause: "The server probably merged parallel calls.",
    advice: "Give each call its own entry and index.",
  }),
  diagnosed({
    id: "truncated_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "A call's arguments are unfinished",
    cause:
      "The tool parser probably lost their end, or a token cap cut them and the finish reason hides that.",
    advice: "Compare the completion tokens with the cap, and try without streaming.",
  }),
  diagnosed({
    id: "double_encoded_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "A call's arguments are JSON-encoded twice",
    cause: "The chat template probably encodes earlier calls twice, and the model copies that.",
    advice: "Decode the arguments of earlier calls before the chat template applies tojson to them.",
  }),
  diagnosed({
    id: "wrapped_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "A call's arguments are wrapped in an extra key",
    cause: "The chat template probably shows earlier calls in this shape, and the model copies it.",
    advice: "Check how the chat template renders earlier calls.",
  }),
  diagnosed({
    id: "stringified_value",
    causedBy: "server or model",
    isMechanical: true,
    title: "A number, boolean, list or object came as a string",
    cause: "The tool parser probably does not look inside anyOf, oneOf or $ref for the type.",
    advice: "Upgrade the tool parser to one that takes types from the whole schema.",
  }),
  diagnosed({
    id: "overcoerced_value",
    causedBy: "server or model",
    isMechanical: true,
    title: "A string came as a number, boolean or null",
    cause: "The tool parser probably guesses each value's type.",
    advice: "Upgrade the tool parser to one that takes types from the schema.",
  }),
  diagnosed({
    id: "merged_command",
    causedBy: "server or model",
    title: "A command's words are merged into one list element",
    cause: "The model or its chat template is the likely cause.",
    advice:
      "Compare the rate with the baseline's. If it is higher, check the chat template and the quantisation.",
  }),
  argsValueChanged,
  diagnosed({
    id: "schema_mismatch",
    isFallback: true,
    causedBy: "server or model",
    title: "A call's arguments do not fit the tool's schema",
    cause: "The model made a mistake, and the server does not constrain decoding to the schema.",
    advice: "Compare the rate with the baseline's. If it is higher, turn on constrained decoding.",
  }),
];
