import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { installedPath } from "../installed.mjs";
import { ROOT, startServer } from "../programs.mjs";

const ORIGIN = "http://127.0.0.1:4000";

/**
 * LiteLLM's provider for each API. With `hosted_vllm` it would pass a Responses request on untranslated, and
 * with `custom_openai` it translates that to chat completions, as it does Messages.
 */
const PROVIDERS = { openai: "hosted_vllm", anthropic: "hosted_vllm", responses: "custom_openai" };

/** Starts the scripted vendor with these flags, and gives its base URL. */
export async function startScriptedVendor(port, flags = []) {
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  const command = [process.execPath, join(ROOT, "scripts/scripted/serve.mjs"), "--port", port, ...flags];
  await startServer(`vendor-${port}`, command, { ready: `${baseUrl}/models` });
  return baseUrl;
}

/**
 * Starts LiteLLM's proxy, and gives its base URL and process. `upstreams` maps names to base URLs of chat completions, and
 * each is served as the models NAME-API. LiteLLM logs every request to payloads.jsonl.
 */
export async function startLiteLlm(upstreams) {
  const config = {
    model_list: Object.entries(upstreams).flatMap(([name, api_base]) =>
      Object.entries(PROVIDERS).map(([api, provider]) => ({
        model_name: `${name}-${api}`,
        litellm_params: { model: `${provider}/scripted-model`, api_base, api_key: "none" },
      })),
    ),
    litellm_settings: { callbacks: "payload_log.logger" },
    // With these settings, one request to LiteLLM is at most one request to the upstream.
    router_settings: { num_retries: 0, disable_cooldowns: true },
  };
  writeFileSync("litellm.yaml", stringify(config));
  // LiteLLM looks for a callback beside its configuration.
  copyFileSync(join(import.meta.dirname, "payload_log.py"), "payload_log.py");
  const flags = "--config litellm.yaml --host 127.0.0.1 --port 4000".split(" ");
  const server = await startServer("litellm", [installedPath("litellm", "bin/litellm"), ...flags], {
    ready: `${ORIGIN}/health/liveliness`,
    env: { LITELLM_LOCAL_MODEL_COST_MAP: "True" },
  });
  return { baseUrl: `${ORIGIN}/v1`, server };
}
