/** The memory that `record` needs to send a large capture again. Run it alone: node bench/large-capture.mjs */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measure } from "./measure.mjs";

const CAPTURE_BYTES = 407e6;
const TURNS_A_SESSION = 60;
const REPLY = JSON.stringify({ choices: [{ message: { content: "Done." }, finish_reason: "stop" }] });

/** Synthetic agent sessions, in which each request repeats the one before and adds a tool result. */
function writeCapture(path) {
  let [bytes, cases, messages] = [0, 0, []];
  while (bytes < CAPTURE_BYTES) {
    if (cases++ % TURNS_A_SESSION === 0) messages = [{ role: "user", content: `Fix bug ${cases}.` }];
    const id = `call_${cases}`;
    const call = { id, type: "function", function: { name: "read", arguments: `{"path":"${cases}.js"}` } };
    messages.push(
      { role: "assistant", content: null, tool_calls: [call] },
      { role: "tool", tool_call_id: id, content: `const line${cases} = "naïve → 值";\n`.repeat(110) },
    );
    const trace = { trace: 1, vendor: "synthetic", suite: "traffic", case: { id: String(cases) } };
    const exchange = { response: { status: 200, body: REPLY }, request: { body: { model: "m", messages } } };
    const line = `${JSON.stringify({ ...trace, ...exchange })}\n`;
    appendFileSync(path, line);
    bytes += Buffer.byteLength(line);
  }
  return { mb: Math.round(bytes / 1e6), cases };
}

const folder = mkdtempSync(join(tmpdir(), "vendortrace-bench-"));
const vendor = spawn(process.execPath, ["bench/slow-vendor.mjs", 0]);
try {
  const baseUrl = `http://127.0.0.1:${Number(await once(vendor.stdout, "data"))}/v1`;
  const path = join(folder, "capture.jsonl");
  const { mb, cases } = writeCapture(path);
  const args = ["dist/cli/main.js", "record", path, "--base-url", baseUrl, "--model", "m", "--out", folder];
  console.log(`A capture of ${mb} MB, with ${cases} cases. Peak memory of record:`);
  console.log(`- with --limit 10: ${measure([...args, "--limit", "10"], 1).mb} MB`);
  console.log(`- sending the rest: ${measure(args, 1).mb} MB`);
  console.log(`- resuming with nothing left to send: ${measure(args, 1).mb} MB`);
} finally {
  vendor.kill();
  rmSync(folder, { recursive: true });
}
