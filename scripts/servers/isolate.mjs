import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { CACHE_HOME } from "./installed.mjs";

const NAMESPACES = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];

/**
 * Runs a script of this folder in `cwd`, with no network but loopback. The kernel ends every process that the
 * script started when the script ends, so the scripts use fixed ports and stop no server themselves.
 */
export async function runIsolated(script, args, { cwd, signal }) {
  mkdirSync(cwd, { recursive: true });
  const command = [process.execPath, join(import.meta.dirname, script), ...args];
  const child = spawn(
    "unshare",
    [...NAMESPACES, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command],
    {
      cwd,
      signal,
      killSignal: "SIGKILL",
      stdio: ["ignore", "inherit", "inherit"],
      // The servers get none of the user's keys, proxies and settings.
      env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: cwd, XDG_CACHE_HOME: CACHE_HOME },
    },
  );
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${[script, ...args].join(" ")} failed. The servers' logs are in ${cwd}.`);
}
