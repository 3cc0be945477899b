/** How to recognise each inference engine or gateway, and which of its settings fixes a fault. */

import type { Trace } from "../../formats/trace/format.js";
import type { FaultId } from "./ids.js";

export interface Engine {
  name: string;
  version?: string;
}

interface KnownEngine {
  name: string;
  /** Only marks that no other server sends. A pattern's first group is the version. */
  headers?: Record<string, RegExp>;
  body?: RegExp[];
  settings: [FaultId[], string][];
}

const TOOL_PARSER: FaultId[] = [
  "markup_in_content",
  "bare_json_call",
  "marker_residue",
  "markup_in_name",
  "markup_in_args",
];
const REASONING_PARSER: FaultId[] = ["think_open_missing", "answer_in_reasoning", "call_in_reasoning"];
const TEMPLATE: FaultId[] = ["prompt_part_dropped", "template_mismatch"];
const THINKING_KWARGS =
  'Send "chat_template_kwargs": {"enable_thinking": false}, or the variable that this model\'s chat template reads.';

/** A gateway comes first, because it passes on the marks of the engine behind it. */
const ENGINES: KnownEngine[] = [
  {
    name: "LiteLLM",
    headers: { "x-litellm-version": /^(\d[\w.+-]{0,39})$/, "x-litellm-call-id": /./ },
    settings: [
      [
        ["thinking_switch_ignored", "n_ignored", "logprobs_ignored", "seed_ignored"],
        "Turn off drop_params in LiteLLM's config, and list the parameter in the model's allowed_openai_params.",
      ],
    ],
  },
  {
    name: "llama.cpp",
    headers: { server: /^llama\.cpp$/ },
    body: [/"system_fingerprint": ?"(b\d{1,6}-[\da-f]{7,12})"/],
    settings: [
      [["tools_not_enabled"], "Start llama-server with --jinja."],
      [
        TOOL_PARSER,
        "llama-server derives its tool parser from the chat template. Start it with --jinja, and give the model's own template with --chat-template-file.",
      ],
      [REASONING_PARSER, "Start llama-server with --jinja and --reasoning-format deepseek."],
      [TEMPLATE, "Give llama-server the model's own template with --chat-template-file."],
      [["prompt_truncated"], "Raise --ctx-size, and start llama-server with --no-context-shift."],
      [
        ["hidden_token_cap"],
        "Start llama-server with --n-predict -1, and check that --ctx-size leaves room for the reply.",
      ],
      [
        ["special_token_leak"],
        "Start llama-server without --special, and check the end tokens in the GGUF file.",
      ],
      [["thinking_switch_ignored"], `${THINKING_KWARGS} --reasoning off does it for the whole server.`],
      [["prompt_cache_ignored"], "Start llama-server without --no-cache-prompt."],
    ],
  },
  {
    name: "Ollama",
    body: [/"system_fingerprint": ?"fp_ollama"/],
    settings: [
      [["prompt_truncated"], "Raise OLLAMA_CONTEXT_LENGTH for `ollama serve`, or num_ctx in the Modelfile."],
      [
        ["hidden_token_cap"],
        "Set num_predict to -1 in the Modelfile, and check that OLLAMA_CONTEXT_LENGTH leaves room for the reply.",
      ],
      [
        [...TOOL_PARSER, ...REASONING_PARSER, ...TEMPLATE],
        "Compare `ollama show --modelfile` with the library's own model: TEMPLATE, or RENDERER and PARSER.",
      ],
      [["special_token_leak"], "Add the token to the Modelfile with PARAMETER stop."],
      [["thinking_switch_ignored"], 'Send "reasoning_effort": "none".'],
    ],
  },
  {
    name: "vLLM",
    body: [
      /"system_fingerprint": ?"vllm-(\d[\w.+]{0,39})-/,
      /"prompt_logprobs": ?null.{0,200}"kv_transfer_params":/,
      /"auto\\" tool choice requires --enable-auto-tool-choice/,
    ],
    settings: [
      [
        ["tools_not_enabled", ...TOOL_PARSER],
        "Start vLLM with --enable-auto-tool-choice and this model's --tool-call-parser.",
      ],
      [REASONING_PARSER, "Start vLLM with this model's --reasoning-parser."],
      [TEMPLATE, "Check the template that vLLM loads, and replace it with --chat-template."],
      [
        ["hidden_token_cap"],
        "Remove max_new_tokens from the model's generation_config.json and from --override-generation-config, and check that --max-model-len leaves room for the reply.",
      ],
      [["thinking_switch_ignored"], THINKING_KWARGS],
      [
        ["prompt_cache_ignored"],
        "Start vLLM with --enable-prefix-caching and --enable-prompt-tokens-details.",
      ],
    ],
  },
  {
    name: "SGLang",
    body: [/[{,] ?"matched_stop":/],
    settings: [
      [TOOL_PARSER, "Start SGLang with this model's --tool-call-parser."],
      [REASONING_PARSER, "Start SGLang with this model's --reasoning-parser."],
      [TEMPLATE, "Check the template that SGLang loads, and replace it with --chat-template."],
      [["prompt_truncated"], "Start SGLang without --allow-auto-truncate, and raise --context-length."],
      [["thinking_switch_ignored"], THINKING_KWARGS],
      [
        ["prompt_cache_ignored"],
        "Start SGLang with --enable-cache-report, and without --disable-radix-cache.",
      ],
    ],
  },
];

/** The marks are outside the reply's text, so only this many characters at each end of a body are searched. */
const EDGE = 600;
/** One search rules out nearly every body. */
const ANY_BODY_MARK = new RegExp(
  ENGINES.flatMap(({ body = [] }) => body.map(({ source }) => source)).join("|"),
);

/** The engine or gateway that a response shows beyond doubt. */
export function engineOf({ response }: Pick<Trace, "response">): Engine | undefined {
  if (!response) return undefined;
  const { headers, body } = response;
  const edges = body.length > 2 * EDGE ? `${body.slice(0, EDGE)}\n${body.slice(-EDGE)}` : body;
  const hasBodyMark = ANY_BODY_MARK.test(edges);
  for (const engine of ENGINES) {
    const matches = hasBodyMark ? (engine.body ?? []).map((mark) => mark.exec(edges)) : [];
    for (const name in engine.headers) {
      const value = headers?.[name];
      if (value) matches.push(engine.headers[name]?.exec(value) ?? null);
    }
    if (matches.some(Boolean))
      return { name: engine.name, version: matches.find((match) => match?.[1])?.[1] };
  }
  return undefined;
}

/** The setting of this engine that may fix the fault. It adds to the fault's own advice. */
export function adviceFor(engineName: string, faultId: FaultId): string | undefined {
  const engine = ENGINES.find(({ name }) => name === engineName);
  return engine?.settings.find(([faults]) => faults.includes(faultId))?.[1];
}
