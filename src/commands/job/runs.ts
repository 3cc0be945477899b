import { isRunOf, runName, withoutRun } from "../../formats/trace/paths.js";
import { findRuns } from "../catalog/runs.js";
import type { Environment } from "./environment.js";
import { expand } from "./environment.js";
import type { JobFile } from "./job-file.js";

/** A job that is run again and again, each time under a new label. */

export interface JobRuns extends Pick<JobFile, "vendors" | "baseline"> {
  /** The traces of the same vendors under other labels, which make up their histories. */
  otherRuns: string[];
}

/** `label` is that of `run --run`, and takes the place of each vendor's own. */
export async function runsOf(
  { vendors: given, baseline, inputs }: JobFile,
  { label, env, traces, suites }: { label?: string; env: Environment; traces: string; suites: string[] },
): Promise<JobRuns> {
  const vendors = given.map((vendor) => {
    // Entries of one name differ only in their own labels, which must then stay.
    const hasNamesake = given.some((other) => other !== vendor && other.name === vendor.name);
    const own = vendor.run && (!label || hasNamesake) ? expand(vendor.run, env) : undefined;
    return { ...vendor, run: [own, label].filter(Boolean).join("@") || undefined };
  });
  const repeated = vendors.filter(({ run }, i) => run !== given[i]?.run).map(runName);
  const bySuite =
    repeated.length > 0 ? await Promise.all(suites.map((suite) => findRuns(traces, suite))) : [];
  const own = vendors.map(runName);
  const others = bySuite.flatMap((runs) =>
    repeated.flatMap((vendor) => {
      const earlier = runs.filter(({ name }) => !own.includes(name) && isRunOf(withoutRun(vendor), name));
      // A single earlier run makes no history, and would be gated beside this one.
      return earlier.length > 1 ? earlier : [];
    }),
  );
  // Among further inputs, a vendor's bare name may be an older recording of it.
  const asBaseline =
    vendors.find(({ name }, i) => runName(given[i] ?? { name }) === baseline) ??
    vendors.find(({ name }) => !inputs && name === baseline);
  return {
    vendors,
    baseline: asBaseline ? runName(asBaseline) : baseline,
    otherRuns: others.flatMap(({ files }) => files),
  };
}
