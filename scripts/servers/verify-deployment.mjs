/**
 * Takes a deployment's name and further flags for `verify`. It starts the deployment and verifies it through
 * each API. It writes traces/, and for each API a folder with the report and with what `verify` printed.
 */
import { writeFileSync } from "node:fs";
import { API_TITLES, DEPLOYMENTS } from "./deployments.mjs";
import { vendortrace } from "./programs.mjs";

// These servers give the same reply every time, so more loops and retries would show nothing new.
const SENDING = "--loops 1 --retries 0 --concurrency 1".split(" ");

const [name, ...flags] = process.argv.slice(2);
const { start, flagsFor } = DEPLOYMENTS[name];
const baseUrl = await start();
for (const api of Object.keys(API_TITLES)) {
  const endpoint = ["--base-url", baseUrl, "--api", api, "--vendor", `${name}-${api}`, ...flagsFor(api)];
  const printed = await vendortrace(["verify", ...endpoint, ...SENDING, "--out", api, ...flags]);
  writeFileSync(`${api}/verify.txt`, printed);
}
