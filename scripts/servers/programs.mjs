import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

export const ROOT = join(import.meta.dirname, "../..");
export const VENDORTRACE = [process.execPath, join(ROOT, "dist/cli/main.js")];

const START_TIMEOUT_MS = 300_000;

/** Starts a server with its output in NAME.log, and waits until the URL `ready` answers. */
export async function startServer(name, [program, ...args], { ready, env }) {
  const log = openSync(`${name}.log`, "w");
  const server = spawn(program, args, { stdio: ["ignore", log, log], env: { ...process.env, ...env } });
  server.unref();
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await fetch(ready).catch(() => {}))?.ok) {
    if (server.exitCode !== null || Date.now() > deadline)
      throw new Error(`${name} did not start. See ${name}.log.`);
    await setTimeout(100);
  }
  return server;
}

/** Runs the built command, and gives its standard output. Exit code 1 is a verdict, and no error. */
export async function vendortrace(args) {
  const child = spawn(VENDORTRACE[0], [VENDORTRACE[1], ...args]);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (code !== 0 && code !== 1) throw new Error(`vendortrace ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}
