/**
 * Sends the contract through LiteLLM's three APIs to a correct vendor, and one feature to a vendor that leaks
 * its calls. LiteLLM writes payloads.jsonl, and `proxy` records the same exchanges behind it, in wire/.
 */
import { once } from "node:events";
import { startServer, VENDORTRACE, vendortrace } from "../programs.mjs";
import { startLiteLlm, startScriptedVendor } from "./start.mjs";

async function startProxy(name, port, upstream) {
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  const flags = ["--base-url", upstream, "--vendor", name, "--port", port, "--out", "wire"];
  const server = await startServer(name, [...VENDORTRACE, "proxy", ...flags], { ready: `${baseUrl}/models` });
  return { baseUrl, server };
}

const correct = await startProxy("correct", 8401, await startScriptedVendor(9001));
const leaking = await startProxy(
  "leaking",
  8402,
  await startScriptedVendor(9002, ["--bug", "markup_in_content"]),
);
const { baseUrl, server: liteLlm } = await startLiteLlm({
  correct: correct.baseUrl,
  leaking: leaking.baseUrl,
});

function record(upstream, api, ...flags) {
  const model = `${upstream}-${api}`;
  const endpoint = ["--base-url", baseUrl, "--model", model, "--api", api, "--vendor", model];
  return vendortrace([
    "verify",
    ...endpoint,
    ..."--loops 1 --retries 0 --traces client".split(" "),
    ...flags,
  ]);
}
for (const api of ["openai", "anthropic", "responses"]) await record("correct", api);
await record("leaking", "openai", "--only", "tool_calls");

// LiteLLM logs a request after it has replied, and empties that queue as it stops.
for (const server of [liteLlm, correct.server, leaking.server]) {
  server.ref();
  server.kill();
  await once(server, "close");
}
