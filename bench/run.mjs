/**
 * Prints the figures in docs/performance.md. Usage: npm run bench [-- PART[:WORDS] ...]
 * In the parts `large`, `real` and `limits`, WORDS selects the rows whose names contain it.
 */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { measureLargeCapture } from "./large-capture.mjs";
import { measureLimits } from "./limits.mjs";
import { measure } from "./measure.mjs";
import { measureProxy } from "./proxy.mjs";
import { writeAgentTraces, writeInLoops } from "./real-traffic.mjs";
import { writeSmallTraces } from "./small-traces.mjs";

const [CLI, TOOLS] = ["dist/cli/main.js", "../shared/tools"];
const row = (work, result, target) => console.log(`| ${work} | ${result} | ${target} |`);
const ratio = (a, b) => (a.seconds / b.seconds).toFixed(2);
const scoring = (folder, ...inputs) => [
  CLI,
  "score",
  ...inputs,
  "--baseline",
  "vendor1",
  "--out",
  join(folder, "out"),
];

function large(folder, isWanted) {
  if (!existsSync(TOOLS)) return row("1.4 GB", `skipped: ${TOOLS} is missing`, "");
  for (const [format, ...flags] of [["our format"], ["MiniMax's format", "--upstream"]]) {
    if (!isWanted(format)) continue;
    const input = join(folder, "large");
    execFileSync(process.execPath, [`${TOOLS}/make-traces.mjs`, input, "10", "10", ...flags]);
    const files = readdirSync(input, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
    const parsing = measure([`${TOOLS}/parse-only.mjs`, ...files.map((name) => join(input, name))]);
    const all = measure(scoring(folder, input));
    const tenth = measure(scoring(folder, join(input, "vendor1")));
    row(
      `10 vendors by 10 loops, ${format}`,
      `${ratio(parsing, all)} times the speed of parsing, ${all.mb} MB`,
      "0.8, 400 MB",
    );
    row(
      "The same against a tenth of it",
      `${ratio(all, tenth)} times the time, ${all.mb} MB against ${tenth.mb}`,
      "11",
    );
    rmSync(input, { recursive: true });
  }
}

function real(folder, isWanted) {
  if (!existsSync(TOOLS)) return row("Real traffic", `skipped: ${TOOLS} is missing`, "");
  const input = join(folder, "traffic.jsonl");
  for (const [work, write, target] of [
    ["150 agent conversations of 30 turns", () => writeAgentTraces(input, 150, 30), "0.5"],
    ["2,316 real exchanges, 20 times", () => writeInLoops("../shared/data/wire/traces", input, 20), "0.35"],
  ]) {
    if (!isWanted(work)) continue;
    write();
    const reading = measure([`${TOOLS}/read-all.mjs`, input]);
    const all = measure([CLI, "score", input, "--out", join(folder, "out")]);
    row(work, `${ratio(reading, all)} times the speed of reading everything, ${all.mb} MB`, target);
    rmSync(input);
  }
}

function small(folder) {
  const [tenth, all] = [100_000, 1_000_000].map((count) => {
    writeSmallTraces(join(folder, `${count}.jsonl`), count);
    return measure(scoring(folder, join(folder, `${count}.jsonl`)), 1);
  });
  row("A million small traces", `${all.mb} MB`, "1,000 MB");
  row("The same against a tenth of it", `${ratio(all, tenth)} times the time`, "11");
}

function help() {
  row(
    "`--help`",
    `${ratio(measure([CLI, "--help"], 20), measure(["--eval", ""], 20))} times a bare Node start`,
    "3",
  );
}

async function record(folder) {
  const [cases, loops, atOnce, ms] = [32, 160, 64, 200];
  const vendor = spawn(process.execPath, ["bench/slow-vendor.mjs", ms]);
  try {
    const [port] = await once(vendor.stdout, "data");
    const flags = `--limit ${cases} --loops ${loops} --concurrency ${atOnce} --model m --base-url http://127.0.0.1:${Number(port)}`;
    const { seconds } = measure([CLI, "record", "smoke", ...flags.split(" "), "--out", folder], 1);
    const ideal = (((cases * loops) / atOnce) * ms) / 1000;
    row(
      `\`record\`, ${atOnce} at once, ${ms} ms each`,
      `${Math.round((100 * ideal) / seconds)}% of the ideal rate`,
      "90%",
    );
  } finally {
    vendor.kill();
  }
}

async function proxy(folder) {
  const { latencies, memories } = await measureProxy(CLI, folder);
  for (const { kb, addedMs } of latencies)
    row(`\`proxy\`, requests of ${kb} KB`, `${addedMs.toFixed(1)} ms added to the median`, "5 ms");
  for (const { cases, early, late } of memories) {
    row(
      `\`proxy\`, from request 10,000 to 100,000, in ${cases.toLocaleString("en")} cases`,
      `${early.rss} to ${late.rss} MB, of which live heap ${early.heap} to ${late.heap}`,
      "flat",
    );
  }
}

async function capture(folder) {
  const { mb, limited, whole, resumed } = await measureLargeCapture(CLI, folder);
  const result = `${whole} MB, ${limited} MB with \`--limit 10\`, and ${resumed} MB to resume`;
  row(`\`record\`, a capture of ${mb} MB`, result, "400 MB");
}

async function limits(folder, isWanted) {
  for await (const { name, cpuSeconds, mb } of measureLimits(CLI, folder, isWanted))
    row(`At a limit: ${name}`, `${cpuSeconds.toFixed(1)} s of CPU, ${mb} MB`, "30 s, 1,000 MB");
}

console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores\n\n| Work | Result | Target |\n|---|---|---|`,
);
const wanted = process.argv.slice(2).map((argument) => argument.split(":"));
for (const [name, benchmark] of Object.entries({
  large,
  real,
  small,
  help,
  record,
  capture,
  proxy,
  limits,
})) {
  const filters = wanted.length > 0 ? wanted.filter(([part]) => part === name) : [[name]];
  if (filters.length === 0) continue;
  const folder = mkdtempSync(join(tmpdir(), "vendortrace-bench-"));
  try {
    await benchmark(folder, (work) => filters.some(([, words = ""]) => work.includes(words)));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
