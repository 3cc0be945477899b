import { unique } from "../../base/collections.js";
import { around, regExpSource, spanOf } from "../../base/text.js";
import type { Prompt } from "../../formats/wire/prompt.js";
import type { Sighting } from "./place.js";

/** `call` opens call markup, `closer` is only ever left over from it, and `token` ends a turn or names a role. */
type MarkerKind = "call" | "closer" | "token";
/** A text, or a text and the pattern that must follow it. */
type Spelling = string | [string, RegExp];

export const MARKERS: Record<string, Record<MarkerKind, Spelling[]>> = {
  MiniMax: {
    call: ["<minimax:tool_call>", '<invoke name="', "]<]minimax[>["],
    closer: ["</minimax:tool_call>", "</invoke>"],
    token: ["[e~[", "]~b]", "]~!b["],
  },
  Kimi: {
    call: [
      "<|tool_calls_section_begin|>",
      "<|tool_call_begin|>",
      "<|tool_call_argument_begin|>",
      "<|open|>tools<|sep|>",
      "<|open|>call tool=",
    ],
    closer: ["<|tool_call_end|>", "<|tool_calls_section_end|>", "<|close|>tools<|sep|>"],
    token: [
      "<|im_end|>",
      "<|im_assistant|>",
      "<|im_middle|>",
      "[EOS]",
      "<|close|>message<|sep|>",
      "<|open|>response<|sep|>",
    ],
  },
  DeepSeek: {
    call: ["<｜tool▁calls▁begin｜>", "<｜tool▁call▁begin｜>", "<｜tool▁sep｜>", "<｜DSML｜"],
    closer: ["<｜tool▁call▁end｜>", "<｜tool▁calls▁end｜>", "</｜DSML｜"],
    token: ["<｜end▁of▁sentence｜>", "<｜User｜>", "<｜Assistant｜>"],
  },
  "Qwen/Hermes": {
    call: [["<tool_call>", /\s*(?:[{[]|<tool_call>)/], "<function="],
    closer: ["<tool_call>", "</tool_call>", "<parameter="],
    token: ["<|im_end|>", "<|im_start|>", "<|endoftext|>"],
  },
  GLM: {
    call: [["<tool_call>", /(?:[\w.-]|\s+[\w.-]+\s*(?:\n|<|$))/], "<arg_key>", "<arg_value>"],
    closer: ["</arg_key>", "</arg_value>", "<tool_call>", "</tool_call>"],
    token: ["<|user|>", "<|observation|>"],
  },
  "gpt-oss": {
    call: ["<|channel|>", "to=functions.", "<|call|>"],
    closer: ["<|constrain|>", "<|message|>"],
    token: ["<|return|>", "<|end|>", "assistantfinal"],
  },
  Mistral: { call: ["[TOOL_CALLS]", "[ARGS]"], closer: [], token: [] },
  Llama: { call: ["<|python_tag|>", "<function="], closer: [], token: ["<|eot_id|>", "<|eom_id|>"] },
  Gemma: {
    call: ["<|tool_call>", "<start_function_call>"],
    closer: ["<tool_call|>", "<end_function_call>", '<|"|>'],
    token: ["<end_of_turn>", "<start_of_turn>", "<turn|>", "<|turn>", "<|tool_response>"],
  },
  Step: {
    call: ["<｜tool_calls_begin｜>", "<｜tool_call_begin｜>", "<steptml:invoke"],
    closer: ["<｜tool_calls_end｜>", "</steptml:invoke>"],
    token: ["<|EOT|>", "<|BOT|>"],
  },
  Cohere: {
    call: ["<|START_ACTION|>"],
    closer: ["<|END_ACTION|>"],
    token: ["<|END_OF_TURN_TOKEN|>", "<|CHATBOT_TOKEN|>", "<|START_RESPONSE|>", "<|END_RESPONSE|>"],
  },
  InternLM: { call: ["<|action_start|>", "<|plugin|>"], closer: ["<|action_end|>"], token: [] },
  LFM2: { call: ["<|tool_call_start|>"], closer: [], token: [] },
  LongCat: {
    call: ["<longcat_tool_call>", "<longcat_arg_key>"],
    closer: ["</longcat_tool_call>"],
    token: ["</longcat_s>", "<longcat_user>"],
  },
  Seed: { call: ["<seed:tool_call>"], closer: ["</seed:tool_call>"], token: ["<seed:eos>", "<seed:bos>"] },
  "Hunyuan/Jamba": {
    call: [["<tool_calls>", /\s*[[<]/]],
    closer: ["</tool_calls>"],
    token: ["<|eos|>", "<|eom|>"],
  },
  "Granite/Phi": {
    call: ["<|tool_call|>", ["functools[", /\s*\{/]],
    closer: ["<|/tool_call|>"],
    token: ["<|end_of_text|>", "<|start_of_role|>", "<|assistant|>"],
  },
  Nemotron: { call: ["<TOOLCALL>"], closer: ["</TOOLCALL>"], token: ["<SPECIAL_12>"] },
  Apertus: { call: ["<|tools_prefix|>"], closer: ["<|tools_suffix|>"], token: ["<|assistant_end|>"] },
};

/** Call markup also leaks in part, or without its brackets. Only a core that no prose or code has counts alone. */
function formsOf(text: string, kind: string): { source: string; least: string } {
  const [, core = ""] = (kind === "call" && /^<[|｜]?([\w▁:]+)[|｜]?>$/.exec(text)) || [];
  if (/▁|:|section|argument/.test(core)) return { source: `<?[|｜]?${core}[|｜]?>?`, least: core };
  if (core && /^<\|.*\|>$/.test(text))
    return { source: `<\\|${core}\\|>?|\\|${core}\\|>`, least: `|${core}|` };
  return { source: regExpSource(text), least: text };
}

const ALL = Object.entries(MARKERS).flatMap(([family, kinds]) =>
  Object.entries(kinds).flatMap(([kind, spellings]) =>
    spellings.map((spelling) => {
      const [text, next] = typeof spelling === "string" ? [spelling] : spelling;
      const { source, least } = formsOf(text, kind);
      return { family, kind, least, pattern: new RegExp(`(?:${source})(?=${next?.source ?? ""})`) };
    }),
  ),
);
/** Rules out most texts at once. It holds only plain strings, because V8 joins those into one fast search. */
const ANY = new RegExp(ALL.map(({ least }) => regExpSource(least)).join("|"));

/** Every marker has one of these. Looking for them is much faster than `ANY`, and rules out most prose. */
const SIGNS = ["<", "[", "]", "|", "▁", "_", "=", "assistantfinal"];
const mayHaveMarker = (text: string) => SIGNS.some((sign) => text.includes(sign));

/** The first marker of these kinds in a text. One that the request itself quotes is no evidence. */
export function findMarker(text: string, prompt: Prompt, ...kinds: MarkerKind[]): Sighting | undefined {
  if (!mayHaveMarker(text) || !ANY.test(text)) return undefined;
  const found = ALL.filter(({ kind }) => kinds.includes(kind as MarkerKind))
    .flatMap((marker) => {
      const match = marker.pattern.exec(text);
      return match && !prompt.quotes(match[0]) ? [{ ...marker, text: match[0], at: match.index }] : [];
    })
    .sort((a, b) => a.at - b.at);
  const [first] = found;
  if (!first) return undefined;
  const here = found.filter(({ at, kind }) => at === first.at && kind === first.kind);
  const families = unique(here.map(({ family }) => family)).join(" or ");
  return { evidence: `${families} marker: ${around(text, first.at)}`, ...spanOf(first.at, first.text) };
}

/** Tokens that a vocabulary has and that a model should never write. One that is set as code is being explained. */
const RESERVED =
  /<(?<!`<)(?:unused\d+|unk|pad|[be]os|SPECIAL_\d+|\|reserved_\w{1,30}\||｜place▁holder▁no▁\d+｜)>|\[PAD\d+\]/;

export function findReservedToken(text: string, prompt: Prompt): Sighting | undefined {
  const match = mayHaveMarker(text) && RESERVED.exec(text);
  if (!match || prompt.quotes(match[0])) return undefined;
  return { evidence: `reserved token: ${around(text, match.index)}`, ...spanOf(match.index, match[0]) };
}
