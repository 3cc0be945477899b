import type { Source } from "../../formats/import/source.js";
import { describeProblems, requireTraces, requireVendor } from "../../scorer/samples/require.js";
import type { Settings } from "../../scorer/samples/rulebook.js";
import { type Scan, scan } from "../../scorer/samples/scan.js";
import { locateSources } from "./locate.js";

export interface OpenOptions extends Settings {
  /** Vendors that the traces must have. */
  vendor?: string;
  baseline?: string;
  onWarning?: (message: string) => void;
}

/** The samples behind `[name=]path` arguments, for a command that writes no report and so only warns of bad lines. */
export async function openTraces(
  inputs: string[],
  options: OpenOptions,
): Promise<Scan & { sources: Source[] }> {
  const { vendor, baseline, onWarning } = options;
  const sources = await locateSources(inputs, baseline);
  const scanned = await scan(sources, options);
  requireTraces(scanned);
  for (const name of [vendor, baseline]) requireVendor(scanned.recordings, name);
  for (const problem of describeProblems(scanned.problems)) onWarning?.(problem);
  for (const warning of scanned.warnings) onWarning?.(`${warning}.`);
  return { ...scanned, sources };
}
