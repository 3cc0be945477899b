import { existsSync } from "node:fs";
import { readText } from "../../base/files.js";
import { asObject, tryParse } from "../../base/json.js";
import { loadJob } from "../../commands/job/job.js";
import { jobStatus, tracesStatus } from "../../commands/job/status.js";
import { caution, print, table } from "../terminal.js";

async function isJob(path: string): Promise<boolean> {
  return (
    /\.ya?ml$/i.test(path) || (/\.json$/i.test(path) && "vendors" in asObject(tryParse(await readText(path))))
  );
}

export async function run(given: string[]): Promise<void> {
  const traces: string[] = [];
  for (const path of given.length > 0 ? given : [existsSync("job.yaml") ? "job.yaml" : "traces"]) {
    const job = (await isJob(path)) && (await loadJob(path, { isLatest: true }));
    if (job) print(`${job.name ?? "Job"} (${path})\n${table(await jobStatus(job))}`);
    else traces.push(path);
  }
  if (traces.length > 0) print(`${traces.join(", ")}\n${table(await tracesStatus(traces, caution))}`);
}
