import { BASELINES } from "../commands/catalog/catalog.js";
import { locateSources, notFetched } from "../commands/catalog/locate.js";
import type { ScoreOptions } from "../scorer/options.js";
import type { Scoring } from "../scorer/result.js";
import { UnknownVendor } from "../scorer/samples/require.js";
import { scoreSources } from "../scorer/score.js";

/** Scores files and folders, each given as `[name=]path`. Lines that cannot be read are in `report.unreadable`. */
export async function score(inputs: readonly string[], options: ScoreOptions = {}): Promise<Scoring> {
  const { baseline = "" } = options;
  try {
    return await scoreSources(await locateSources(inputs, baseline), options);
  } catch (error) {
    throw error instanceof UnknownVendor && BASELINES.includes(baseline) ? notFetched(baseline) : error;
  }
}

/** Scores traces that are held in memory. Only as a line of text does one keep the key order of its request. */
export async function scoreTraces(
  traces: Iterable<string | object>,
  options: ScoreOptions = {},
): Promise<Scoring> {
  const lines = Array.from(traces, (trace) => {
    const line = typeof trace === "string" ? trace : JSON.stringify(trace);
    return Buffer.from(`${line.replace(/[\r\n]+/g, "")}\n`);
  });
  return scoreSources(
    [{ path: "memory", name: "memory", content: "lines", bytes: Buffer.concat(lines) }],
    options,
  );
}
