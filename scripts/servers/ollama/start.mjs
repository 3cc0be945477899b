import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeModel } from "../gguf.mjs";
import { installedPath } from "../installed.mjs";
import { startServer } from "../programs.mjs";
import { buildVocabulary } from "../vocabulary.mjs";

const ORIGIN = "http://127.0.0.1:11434";
const OLLAMA = installedPath("ollama", "bin/ollama");

/** Ollama also starts a runner to look for GPUs, without --model. The real program answers that. */
const RUNNER_SCRIPT = `#!/bin/sh
case "$*" in
  *--model*) exec "$NODE" "$DICTATED_RUNNER" "$@" ;;
  *) exec "$REAL_OLLAMA" "$@" ;;
esac
`;

/** Starts Ollama with its built-in renderer and parser for Qwen 3.5, and gives its base URL. */
export async function startOllama(model) {
  // Ollama starts a runner by running its own path again. So we start a copy, and then replace that file.
  const copy = resolve("bin/ollama");
  mkdirSync("bin");
  copyFileSync(OLLAMA, copy);
  symlinkSync(installedPath("ollama", "lib"), "lib");
  await startServer("ollama", [copy, "serve"], {
    ready: `${ORIGIN}/api/tags`,
    env: {
      OLLAMA_NO_CLOUD: "1",
      NODE: process.execPath,
      DICTATED_RUNNER: join(import.meta.dirname, "runner.mjs"),
      REAL_OLLAMA: OLLAMA,
    },
  });
  rmSync(copy);
  writeFileSync(copy, RUNNER_SCRIPT, { mode: 0o755 });

  writeModel("model.gguf", await buildVocabulary("xml"));
  writeFileSync("Modelfile", "FROM ./model.gguf\nRENDERER qwen3.5\nPARSER qwen3.5\n");
  execFileSync(OLLAMA, ["create", model], { stdio: "pipe" });
  return `${ORIGIN}/v1`;
}
