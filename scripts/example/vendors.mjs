/** Three synthetic deployments of one scripted model. Each takes a case and a die, and gives a response. */
import { findComplaint, replyTo } from "../scripted/engine.mjs";
import { correctReply } from "./replies.mjs";

const probeVerdict = (labels) =>
  labels.expected_reject && { status: 400, error: `${labels.param_name} cannot be changed for this model` };

/** The reply to a case of the contract, which the scripted model reads for itself. */
function byContract(request, change = (reply) => reply) {
  const error = findComplaint(request);
  return error ? { status: 400, error } : { scripted: change(replyTo(request)), ms: 200 };
}

/** What a parser that reads types only from a plain `type`, and trims strings, makes of a call's arguments. */
function misparsed({ tools }, name, args) {
  const { parameters } = tools.find((tool) => tool.function.name === name).function;
  const parsed = (key, value) =>
    typeof value === "string"
      ? value.trim()
      : parameters.properties[key].type
        ? value
        : JSON.stringify(value);
  return Object.fromEntries(Object.entries(args).map(([key, value]) => [key, parsed(key, value)]));
}

function correct({ labels, request }) {
  if (labels.feature) return byContract(request);
  return probeVerdict(labels) || { ...correctReply(labels), ms: 240 };
}

/** Its tool parser reads types only from a plain `type`, and now and then misses a call. Its proxy sorts keys. */
function brokenParser({ labels, request }, die) {
  const spoil = (call) => ({
    ...call,
    args: JSON.stringify(misparsed(request, call.name, JSON.parse(call.args))),
  });
  if (labels.feature)
    return byContract(request, (reply) =>
      reply.finish === "calls" && request.tools ? { ...reply, calls: reply.calls.map(spoil) } : reply,
    );
  const reply = { ...correctReply(labels), ms: 170 };
  if (labels.id.startsWith("order/")) return { ...reply, text: reply.text.split("\n").sort().join("\n") };
  if (!reply.calls) return probeVerdict(labels) || reply;

  const [[name, args]] = reply.calls;
  if (die < 0.1) {
    const values = Object.entries(args).map(
      ([key, value]) => `<parameter=${key}>${JSON.stringify(value)}</parameter>`,
    );
    return {
      ms: reply.ms,
      text: `<tool_call>\n<function=${name}>\n${values.join("\n")}\n</function>\n</tool_call>`,
    };
  }
  return { ...reply, calls: reply.calls.map(([, each]) => [name, misparsed(request, name, each)]) };
}

/** Its gateway is overloaded, loses answers, strips earlier reasoning and `stop`, and enforces only `n`. */
function brokenGateway({ labels, request }, die, attempt) {
  if (labels.feature) {
    if (request.n > 1) return { status: 400, error: "n must be 1" };
    const messages = request.messages.map?.(
      ({ reasoning_content, reasoning, reasoning_details, ...message }) => message,
    );
    return byContract({ ...request, messages, stop: undefined }, (reply) =>
      reply.text && die > 0.97 ? { ...reply, text: "", reasoning: `Fine.</think>${reply.text}` } : reply,
    );
  }
  const reply = { ...correctReply(labels), ms: 420, dropsHistory: true };
  if (labels.check_type?.includes("param_compliance"))
    return (labels.param_name === "n" && probeVerdict(labels)) || reply;
  if (die < 0.08 && attempt === 1) return { status: 429, error: "too many requests" };
  if (die > 0.94) return { ...reply, isCut: true };
  if (reply.text && die > 0.72)
    return { ...reply, text: "", reasoning: `The reply is short.</think>${reply.text}` };
  return reply;
}

export const VENDORS = {
  "synthetic-sound": correct,
  "synthetic-parser": brokenParser,
  "synthetic-gateway": brokenGateway,
};

/** A synthetic referee, which prefers any reply to an empty one. */
export function referee({ request }) {
  const isEmpty = (side) =>
    new RegExp(`<<<REPLY ${side} \\w+\\n\\[empty\\]`).test(request.messages[0].content);
  const winner = isEmpty("A") === isEmpty("B") ? "tie" : isEmpty("A") ? "B" : "A";
  const reason =
    winner === "tie"
      ? "Both give the same answer."
      : `Only ${winner} gives an answer; the other reply is empty.`;
  return { text: `${reason}\n{"winner": "${winner}"}`, reasoning: "", ms: 20 };
}
