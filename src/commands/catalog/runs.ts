/** The recordings of one suite in a folder of traces. */

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileName, naturalOrder } from "../../base/text.js";
import { readEntries } from "../../formats/import/read.js";
import { recordingFiles } from "../../formats/trace/paths.js";

export interface Run {
  /** The vendor, with the run's label. */
  name: string;
  files: string[];
  startedAt: string;
}

/** The oldest first. */
export async function findRuns(traces: string, suite: string): Promise<Run[]> {
  const runs: Run[] = [];
  for (const folder of existsSync(traces) ? readdirSync(traces) : []) {
    const files = recordingFiles(join(traces, folder, `${fileName(suite)}.jsonl`));
    const [path] = files;
    for await (const entry of path ? readEntries({ path, name: path, content: "lines" }) : []) {
      if (entry.type === "trace")
        runs.push({ name: entry.trace.vendor, files, startedAt: entry.trace.started_at ?? "" });
      break;
    }
  }
  return runs.sort((a, b) => naturalOrder(a.startedAt, b.startedAt) || naturalOrder(a.name, b.name));
}
