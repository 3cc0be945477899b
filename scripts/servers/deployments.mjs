import { FEATURES } from "../../dist/scorer/measure/features/kinds.js";
import { startLiteLlm, startScriptedVendor } from "./litellm/start.mjs";
import { startLlama } from "./llama/start.mjs";
import { startOllama } from "./ollama/start.mjs";

/** The APIs that each deployment is verified through, with the names that people know them by. */
export const API_TITLES = { openai: "chat", anthropic: "Messages", responses: "Responses" };

const MODEL = "dictated";

const llamaWith = (style) => ({
  title: `llama.cpp 9222, ${style.toUpperCase()} calls`,
  server: "llama",
  start: () => startLlama(style),
  flagsFor: () => ["--model", MODEL],
});

/**
 * `server` is the installed program. `start` starts it in the current folder, and gives its base URL.
 * `flagsFor` gives the flags that `verify` needs for an API.
 */
export const DEPLOYMENTS = {
  litellm: {
    title: "LiteLLM 1.82.6",
    server: "litellm",
    start: async () => (await startLiteLlm({ scripted: await startScriptedVendor(9001) })).baseUrl,
    flagsFor: (api) => ["--model", `scripted-${api}`],
  },
  ollama: {
    title: "Ollama 0.24.0",
    server: "ollama",
    start: () => startOllama(MODEL),
    // Ollama leaves images to its runner, so a finding about them would only describe our stand-in.
    flagsFor: () => ["--model", MODEL, "--only", FEATURES.filter((name) => name !== "images").join()],
  },
  "llamacpp-json": llamaWith("json"),
  "llamacpp-xml": llamaWith("xml"),
};
