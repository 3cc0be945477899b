/**
 * Records test/real-model/traces: `unshare -rn node scripts/real-model/record.mjs [VENDOR/SUITE...]`.
 * It needs the files of prepare.sh, and `llama-server` and `ollama` on the PATH. Run it again to resume.
 */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { record } from "../../dist/index.js";
import { recordControls, recordImages, recordShortContract, recordWholeContract } from "./contract.mjs";
import { FOLDER, SLOTS, startLlamaCpp, startOllama, startVision } from "./engines.mjs";

const COMMITTED = fileURLToPath(new URL("../../test/real-model/traces", import.meta.url));

const ENGINES = {
  "llama-cpp": () => startLlamaCpp("q8_0.gguf"),
  ollama: () => startOllama("q8_0.gguf"),
  vision: startVision,
  original: () => startLlamaCpp("q8_0.gguf", { slots: 1, flashAttention: "on" }),
  // With the same settings it would repeat every digit. This one adds up the same numbers in another order.
  "original-again": () => startLlamaCpp("q8_0.gguf", { slots: 1 }),
  "4-bit": () => startLlamaCpp("q4_0.gguf", { slots: 1, flashAttention: "on" }),
};

/** Sends each case's five loops in a row, so that four of them come from the prompt cache. */
async function fingerprint(options) {
  for (let limit = 1; ; limit++) {
    const recorded = await record("fingerprint", { ...options, limit, loops: 5, concurrency: 1 });
    if (recorded.stopped || recorded.samples < limit * 5) return recorded;
  }
}

/** A vendor's name is that of its engine, and after a dot, what tells it from the others of that engine. */
const RECORDINGS = {
  "llama-cpp/contract": recordShortContract,
  "ollama/contract": recordShortContract,
  "llama-cpp.whole/contract": recordWholeContract,
  "vision/contract": recordImages("openai"),
  "vision.messages/contract": recordImages("anthropic"),
  "vision.responses/contract": recordImages("responses"),
  "llama-cpp/controls": recordControls,
  "original/fingerprint": fingerprint,
  "original-again/fingerprint": fingerprint,
  "4-bit/fingerprint": fingerprint,
  "llama-cpp/smoke": (options) => record("smoke", options),
  "llama-cpp/starter": (options) => record("starter", options),
};

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(RECORDINGS);
const unknown = asked.find((name) => !Object.hasOwn(RECORDINGS, name));
if (unknown)
  throw new Error(`There is no recording ${unknown}. Choose from ${Object.keys(RECORDINGS).join(", ")}.`);

// The namespace keeps the engines off the network. Its loopback interface starts switched off.
execFileSync("ip", ["link", "set", "lo", "up"]);
// Exiting stops the engine.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

for (const name of asked) {
  const vendor = dirname(name);
  const { baseUrl, model, stop } = await ENGINES[vendor.split(".")[0]]();
  const out = join(FOLDER, "traces");
  const options = { baseUrl, vendor, model, out, concurrency: SLOTS, timeout: 3600, retries: 0 };
  const { path, stopped } = await RECORDINGS[name](options);
  await stop();
  if (stopped) throw new Error(`${name}: ${stopped}`);

  mkdirSync(join(COMMITTED, vendor), { recursive: true });
  writeFileSync(join(COMMITTED, `${name}.jsonl.gz`), gzipSync(readFileSync(path), { level: 9 }));
  console.log(`${name}: done`);
}
