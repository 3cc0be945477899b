import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { adviceFor, engineOf } from "../../src/scorer/faults/engines.js";
import { lacks, shared } from "../support/index.js";
import { completion } from "../support/traces.js";

const named = (response) =>
  Object.values(engineOf({ response }) ?? {})
    .join(" ")
    .trim();
const LONG = { choices: [{ message: { content: "word ".repeat(1000) } }] };

test.each([
  ["vLLM 0.21.1rc1.dev2+g33d7", { ...LONG, system_fingerprint: "vllm-0.21.1rc1.dev2+g33d7-tp8-dd71347d" }],
  ["vLLM", { ...LONG, prompt_logprobs: null, prompt_token_ids: null, kv_transfer_params: null }],
  ["vLLM", { message: '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser' }],
  ["SGLang", { choices: [{ ...LONG.choices[0], matched_stop: 2 }] }],
  ["Ollama", { system_fingerprint: "fp_ollama", ...LONG }],
  ["llama.cpp b9222-3c585b3", { system_fingerprint: "b9222-3c585b3" }, { server: "llama.cpp" }],
  ["llama.cpp", {}, { server: "llama.cpp" }],
  ["LiteLLM 1.82.6", { system_fingerprint: "fp_ollama" }, { "x-litellm-version": "1.82.6" }],
  ["LiteLLM", {}, { "x-litellm-version": "<b>", "x-litellm-call-id": "a" }],
  ["", { system_fingerprint: "fp_44709d6fcb" }, { server: "uvicorn" }],
  ["", JSON.parse(completion('{"system_fingerprint":"fp_ollama","matched_stop":2}'))],
])("%j is recognised (case %#)", (name, body, headers) => {
  expect(named({ status: 200, headers, body: JSON.stringify(body) })).toBe(name);
});

test("advice names the engine's own setting, where it has one", () => {
  expect(adviceFor("Ollama", "prompt_truncated")).toContain("OLLAMA_CONTEXT_LENGTH");
  expect(adviceFor("vLLM", "markup_in_content")).toContain("--tool-call-parser");
  expect(adviceFor("Ollama", "n_ignored")).toBeUndefined();
});

describe.skipIf(lacks.shared)("in real exchanges,", () => {
  /** For each file, how many of its traces name each engine. */
  function enginesIn(folder) {
    const counts = {};
    for (const file of readdirSync(shared(folder))) {
      const lines = gunzipSync(readFileSync(shared(`${folder}/${file}`)))
        .toString()
        .trim()
        .split("\n");
      for (const engine of lines.flatMap((line) => engineOf(JSON.parse(line)) ?? [])) {
        const key = `${file.split(".")[0]}: ${engine.name}`;
        counts[key] = (counts[key] ?? 0) + 1;
      }
    }
    return counts;
  }

  test("each server is recognised as itself", () => {
    expect(Object.keys(enginesIn("servers"))).toEqual([
      ...["chat", "messages", "responses"].map((api) => `litellm-${api}: LiteLLM`),
      ...["kimi", "minimax", "qwen"].map((model) => `llamacpp-${model}: llama.cpp`),
      "ollama-chat: Ollama",
      "ollama-random: Ollama",
    ]);
  });

  test("a hosted service is named only where it passes on its engine's mark", () => {
    expect({ ...enginesIn("wire/traces"), ...enginesIn("apis/traces") }).toEqual({
      "azure: SGLang": 8,
      "llamacpp: llama.cpp": 139,
      "openrouter: vLLM": 3,
      "venice: SGLang": 2,
      "zenmux: SGLang": 1,
    });
  });
});
