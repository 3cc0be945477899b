import { clip } from "../../base/text.js";
import { schemaFlaw } from "../checks/calls/inspect.js";
import { diagnoseCalls, wholeCalls } from "./diagnose-call.js";
import { argsValueChanged } from "./expected-calls.js";
import type { Fault, FaultInfo } from "./fault.js";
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
  cause: "The fault is the suite's.",
  advice: "Mend the tool's parameters in the suite.",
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

export const ARGUMENTS: Fault[] = [
  toolSchemaInvalid,
  diagnosed({
    id: "markup_in_name",
    causedBy: "server",
    title: "Markup in a tool's name",
    cause: "The parser probably takes malformed output as it is.",
    advice: "Upgrade the tool parser, or constrain decoding.",
  }),
  diagnosed({
    id: "undeclared_tool",
    causedBy: "server or model",
    title: "A tool that was not offered was called",
    cause: "Decoding is probably not constrained to the offered tools.",
    advice: "Compare the rate with the baseline's; if it is higher, check the chat template.",
  }),
  {
    id: "args_not_string",
    kind: "defect",
    causedBy: "server",
    title: "Arguments sent as an object",
    cause: "The server departs from the OpenAI shape, in which arguments are JSON text.",
    advice: "Serialise the arguments: typed clients fail on an object.",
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
    title: "Empty arguments",
    cause: "The stream parser probably assumes one token a delta.",
    advice: "Try without streaming and without speculative decoding, and upgrade the parser.",
  }),
  diagnosed({
    id: "joined_args",
    causedBy: "server",
    isMechanical: true,
    title: "Several calls' arguments joined in one",
    cause: "Parallel calls were probably merged.",
    advice: "Give each call its own entry and index.",
  }),
  diagnosed({
    id: "truncated_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "Unfinished arguments",
    cause: 'The parser probably lost the end, or finish "length" was relabelled.',
    advice: "Compare the completion tokens with the cap, and try without streaming.",
  }),
  diagnosed({
    id: "double_encoded_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "Arguments encoded twice",
    cause: "They were probably serialised twice, often by the chat template.",
    advice: "Decode the arguments of earlier calls before the template's tojson sees them.",
  }),
  diagnosed({
    id: "wrapped_args",
    causedBy: "server or model",
    isMechanical: true,
    title: "Arguments wrapped in an extra key",
    cause: "The history was probably encoded in the wrong type, and the model copies it.",
    advice: "Check how the chat template renders earlier calls.",
  }),
  diagnosed({
    id: "stringified_value",
    causedBy: "server or model",
    isMechanical: true,
    title: "Numbers, flags or lists sent as strings",
    cause: "The tool parser is probably not resolving anyOf, oneOf or $ref.",
    advice: "Upgrade the tool parser to one that takes types from the whole schema.",
  }),
  diagnosed({
    id: "overcoerced_value",
    causedBy: "server or model",
    isMechanical: true,
    title: "Strings sent as numbers, flags or null",
    cause: "The tool parser probably guesses types.",
    advice: "Upgrade the tool parser to one that takes types from the schema.",
  }),
  diagnosed({
    id: "merged_command",
    causedBy: "server or model",
    title: "A command's words merged into one element",
    cause: "The model or its chat template is the likely source.",
    advice: "Compare the rate with the baseline's; if it is higher, check the template and quantisation.",
  }),
  argsValueChanged,
  diagnosed({
    id: "schema_mismatch",
    isFallback: true,
    causedBy: "server or model",
    title: "Arguments do not fit the schema",
    cause: "Decoding is probably not constrained.",
    advice: "Compare the rate with the baseline's; if it is higher, turn on constrained decoding.",
  }),
];
