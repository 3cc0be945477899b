/** Starts llama.cpp or Ollama with a real model. Each function gives the base URL, the model's name and a way to stop. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const MODEL = "SmolLM2-360M-Instruct";
const VISION_MODEL = "SmolVLM-256M-Instruct";
export const FOLDER = join(homedir(), ".cache/vendortrace-real-model");

/** Requests at once. One core writes several replies faster together than in turn. */
export const SLOTS = 4;

const WINDOW = 8192;
/** A small model can go on until the window is full, which takes a quarter of an hour on one core. */
const LONGEST_REPLY = 300;
/** Unlikely tokens are cut, or a model of this size fails nearly every case at temperature 1. */
const MIN_P = 0.2;

const ENVIRONMENT = {
  ...process.env,
  HOME: join(FOLDER, "home"),
  OMP_NUM_THREADS: "1",
  MKL_NUM_THREADS: "1",
  OLLAMA_NO_CLOUD: "1",
  OLLAMA_FLASH_ATTENTION: "0",
  OLLAMA_NUM_PARALLEL: String(SLOTS),
  OLLAMA_KEEP_ALIVE: "-1",
  OLLAMA_MODELS: join(FOLDER, "ollama-models"),
};

const readBeside = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const readTemplate = (name) => readBeside(name).replace("EXAMPLES", readBeside("examples.txt"));

async function start(program, args, origin, model) {
  const log = openSync(join(FOLDER, `${program}.log`), "w");
  const server = spawn(program, args, { cwd: FOLDER, env: ENVIRONMENT, stdio: ["ignore", log, log] });
  const exited = once(server, "exit");
  process.once("exit", () => server.kill());
  while (!(await fetch(`${origin}/v1/models`).catch(() => {}))?.ok) {
    if (server.exitCode !== null) throw new Error(`${program} did not start. See ${FOLDER}/${program}.log.`);
    await sleep(500);
  }
  return { baseUrl: `${origin}/v1`, model, stop: () => server.kill() && exited };
}

export function startLlamaCpp(weights, options = {}) {
  const { slots = SLOTS, flashAttention = "off", model = MODEL } = options;
  const { modelArgs = ["--chat-template", readTemplate("llama-cpp.jinja")] } = options;
  const args = [
    `--model ${weights} --alias ${model} --predict ${LONGEST_REPLY} --min-p ${MIN_P}`,
    `--ctx-size ${WINDOW * slots} --parallel ${slots} --flash-attn ${flashAttention}`,
    "--jinja --offline --no-ui --port 8080 --threads 1",
  ].flatMap((part) => part.split(" "));
  return start("llama-server", [...args, ...modelArgs], "http://127.0.0.1:8080", model);
}

/** This model keeps its own chat template, which has no tools. */
export const startVision = () =>
  startLlamaCpp("vision.gguf", { model: VISION_MODEL, modelArgs: ["--mmproj", "mmproj-vision.gguf"] });

export async function startOllama(weights) {
  const engine = await start("ollama", ["serve"], "http://127.0.0.1:11434", MODEL);
  const parameters = {
    num_ctx: WINDOW,
    num_predict: LONGEST_REPLY,
    min_p: MIN_P,
    repeat_penalty: 1,
    num_thread: 1,
  };
  const lines = [
    `FROM ./${weights}`,
    `TEMPLATE """${readTemplate("ollama.tmpl")}"""`,
    ...Object.entries(parameters).map(([name, value]) => `PARAMETER ${name} ${value}`),
  ];
  writeFileSync(join(FOLDER, "Modelfile"), lines.join("\n"));
  execFileSync("ollama", ["create", MODEL], { cwd: FOLDER, env: ENVIRONMENT, stdio: "pipe" });
  return engine;
}
