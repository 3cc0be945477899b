import { isRunOf, runName } from "../../formats/trace/paths.js";
import { isOk } from "../../scorer/samples/sample.js";
import { openTraces } from "../catalog/open.js";
import type { Run } from "../catalog/runs.js";

/** The vendor's latest run if it is unfinished, or else a new one, labelled with its number. */
export async function nextRun(
  all: Run[],
  vendor: string,
  given?: string,
): Promise<{ label?: string; previous?: Run; redo?: ["rejected", "error"] }> {
  const runs = all.filter(({ name }) => isRunOf(vendor, name));
  const placeOf = (run: string) => runs.findIndex(({ name }) => name === runName({ name: vendor, run }));
  if (given) return { label: given, previous: placeOf(given) < 0 ? runs.at(-1) : runs[placeOf(given) - 1] };
  const last = runs.at(-1);
  if (!last) return {};
  const { recordings } = await openTraces(last.files, {});
  const resumed = { label: last.name.slice(vendor.length + 1), previous: runs.at(-2) };
  // A run in which nothing was answered met a wrong key, model or address, and shows nothing of the server.
  if (recordings.every(({ samples }) => !samples.some(isOk)))
    return { ...resumed, redo: ["rejected", "error"] };
  if (recordings.some(({ samples, plan }) => plan && samples.length < plan.cases * plan.loops))
    return resumed;
  let number = runs.length + 1;
  while (placeOf(String(number)) >= 0) number++;
  return { label: String(number), previous: last };
}
