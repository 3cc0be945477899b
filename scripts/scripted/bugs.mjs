/** For each fault that the contract can provoke, a deployment with that bug alone. vendor.mjs explains the hooks. */
import { countPromptTokens } from "./engine.mjs";
import { toolsOf } from "./model.mjs";
import { refusal } from "./vendor.mjs";

export const without = (...keys) => ({
  request: (chat) => Object.fromEntries(Object.entries(chat).filter(([key]) => !keys.includes(key))),
});
export const inMessages = (change) => ({
  request: (chat) => ({ ...chat, messages: chat.messages.map(change) }),
});

/** `change` gives the fields that differ. Replies that the cap cut are left alone. */
const whole = (finish) => (change) => ({
  reply: (reply, chat) => (reply.finish === finish ? { ...reply, ...change(reply, chat) } : reply),
});
const inText = whole("stop");
const withCalls = whole("calls");
const inProse = (change) => inText((reply, chat) => (chat.response_format ? {} : change(reply)));
const inCall = (change) =>
  withCalls(({ calls }, chat) => ({ calls: calls.map((call) => ({ ...call, ...change(call, chat) })) }));
const inValues = (change) =>
  inCall(({ name, args }, chat) => {
    const { properties } = toolsOf(chat).find((tool) => tool.name === name).parameters;
    const entries = Object.entries(JSON.parse(args)).map(([key, value]) => [
      key,
      change(value, properties[key]),
    ]);
    return { args: JSON.stringify(Object.fromEntries(entries)) };
  });
const asText = (field, write) =>
  withCalls(({ calls }) => ({ calls: undefined, finish: "stop", [field]: calls.map(write).join("\n") }));
const json = ({ name, args }) => `{"name":"${name}","arguments":${args}}`;
const markup = (call) => `<tool_call>\n${json(call)}\n</tool_call>`;

/** A fault of the weights or kernels changes the tokens themselves. */
const writesText = (when, text) => ({
  slip: (written, chat) => (written.text && when(chat) ? { ...written, text: text() } : written),
});
const isLong = (chat) => countPromptTokens(chat) > 20_000;

const inStream = (change) => ({ sent: (sent) => (Array.isArray(sent) ? change(sent) : sent) });
/** Changes each delta in place. `state` lasts for one stream. */
const inDeltas = (change) =>
  inStream((events) => {
    const state = { text: "" };
    for (const event of events) if (event.choices?.[0]) change(event.choices[0].delta, state);
    return events;
  });
const inCallDeltas = (change) =>
  inDeltas((delta, state) => delta.tool_calls?.map((call) => change(call, state)));

export const BUGS = {
  error_in_200: { sent: (sent, chat) => (chat.tools ? { error: { message: "upstream failed" } } : sent) },
  stream_cut: inStream((events) => events.slice(0, 2)),
  unreadable_reply: { sent: (sent) => (Array.isArray(sent) ? sent : { data: sent }) },
  tools_not_enabled: { refuse: (chat) => chat.tools && refusal(400, "set --enable-auto-tool-choice") },
  tool_use_failed: {
    refuse: (chat) =>
      toolsOf(chat)[0]?.name === "write_file" && {
        status: 400,
        body: '{"error":{"message":"Failed to call a function","code":"tool_use_failed"}}',
      },
  },
  request_failed: {
    refuse: (chat) => chat.messages.at(-1).role === "tool" && refusal(500, "template error"),
  },
  block_sequence_broken: {
    api: "anthropic",
    ...inStream((events) => events.filter(({ type }) => type !== "content_block_stop")),
  },
  delta_content_resent: inDeltas((delta, state) => {
    if (delta.content) delta.content = state.text += delta.content;
  }),
  usage_inconsistent: {
    reply: (reply) => ({ ...reply, usage: { ...reply.usage, total: reply.usage.prompt } }),
  },
  hidden_token_cap: { request: (chat) => ({ max_tokens: 256, ...chat }) },
  stop_ignored: without("stop"),
  max_tokens_ignored: {
    ...without("max_tokens", "max_completion_tokens"),
    reply: (reply) => ({ ...reply, reasoning: undefined }),
  },
  n_ignored: without("n"),
  parallel_calls_ignored: without("parallel_tool_calls"),
  response_format_ignored: without("response_format"),
  logprobs_ignored: without("logprobs"),
  seed_ignored: writesText(
    (chat) => chat.seed,
    () => `The Gull ${process.hrtime.bigint()}`,
  ),
  markup_in_content: asText("text", markup),
  call_in_reasoning: asText("reasoning", markup),
  bare_json_call: withCalls(({ calls }) => ({
    calls: undefined,
    finish: "stop",
    text: `[${calls.map(json)}]`,
  })),
  kimi_history_ids: {
    models: ["Kimi-K2"],
    ...inText((_, chat) => (chat.messages.at(-1).role === "tool" ? { text: "" } : {})),
  },
  tool_choice_ignored: without("tool_choice"),
  finish_stop_with_calls: withCalls(() => ({ finish: "stop" })),
  finish_calls_without_calls: withCalls(() => ({ calls: undefined })),
  call_id_missing: inCall(() => ({ id: undefined })),
  call_id_duplicate: inCall(({ name }) => ({ id: name })),
  parallel_call_dropped: withCalls(({ calls }) => ({ calls: calls.slice(0, 1) })),
  empty_reply: withCalls(() => ({ calls: undefined, reasoning: undefined, finish: "stop" })),
  delta_index_missing: inCallDeltas((call) => Object.assign(call, { index: undefined })),
  delta_index_reused: inCallDeltas((call) => Object.assign(call, { index: 0 })),
  delta_args_resent: inCallDeltas((call, state) => {
    state.text = call.function.name ? "" : state.text + call.function.arguments;
    call.function.arguments = state.text;
  }),
  markup_in_name: inCall(({ name }) => ({ name: `${name}<|channel|>commentary` })),
  undeclared_tool: inCall(({ name }) => ({ name: name.replaceAll("-", "_") })),
  args_not_string: {
    sent(sent) {
      for (const { message, finish_reason } of sent.choices ?? [])
        for (const { function: called } of finish_reason === "tool_calls" ? message.tool_calls : [])
          called.arguments = JSON.parse(called.arguments);
      return sent;
    },
  },
  empty_args: inCall(({ args }) => ({ args: args === "{}" ? "" : args })),
  joined_args: withCalls(({ calls }) => ({
    calls: [{ ...calls[0], args: calls.map(({ args }) => args).join("") }],
  })),
  truncated_args: inCall(({ args }) => ({ args: args.slice(0, 2048) })),
  double_encoded_args: inCall(({ args }) => ({ args: JSON.stringify(args) })),
  wrapped_args: inCall(({ args }) => ({ args: args === "{}" ? args : `{"arguments":${args}}` })),
  stringified_value: inValues((value, schema) => (schema.anyOf ? JSON.stringify(value) : value)),
  overcoerced_value: inValues((value) => (value === "true" ? true : value)),
  merged_command: inValues((value) => (value?.[0] === "git" ? [value.join(" ")] : value)),
  args_value_changed: inValues((value) => (typeof value === "string" ? value.trim() : value)),
  schema_mismatch: inValues((value) => (value?.stops ? { title: value.title } : value)),
  answer_in_reasoning: inText(({ text }) => ({ text: undefined, reasoning: `Hm.</think>${text}` })),
  reasoning_only: inText(({ reasoning }) => (reasoning ? { text: undefined } : {})),
  think_open_missing: inProse(({ text, reasoning }) =>
    reasoning ? { text: `${reasoning}</think>${text}`, reasoning: undefined } : {},
  ),
  thinking_switch_ignored: without("thinking"),
  special_token_leak: inText(({ text }) => ({ text: `${text}<|im_end|>` })),
  replacement_chars: inText(({ text }) => ({ text: text.replace(/[^\0-\uffff]/gu, "\ufffd") })),
  byte_level_artifacts: inProse(({ text }) => ({ text: text.replaceAll(" ", "Ġ") })),
  degenerate_output: writesText(isLong, () => "!".repeat(500)),
  gibberish_output: writesText(isLong, () => "the결과мир fooสวัส bar数据да okمرحبا xשלום"),
  expectation_missed: inText(({ text }) => ({ text: text.replace("龘", "") })),
  prompt_truncated: inMessages((message) =>
    message.content?.length > 16_000 ? { ...message, content: message.content.slice(-16_000) } : message,
  ),
  history_reasoning_dropped: inMessages(({ reasoning_content, ...message }) => message),
  prompt_part_dropped: inMessages((message) =>
    message.role === "system" ? { ...message, content: "" } : message,
  ),
};
