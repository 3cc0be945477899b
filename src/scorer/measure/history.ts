import { groupBy, unique } from "../../base/collections.js";
import { naturalOrder } from "../../base/text.js";
import { withoutRun } from "../../formats/trace/paths.js";
import { isNamedDefect } from "../faults/index.js";
import type { Definition, Rate } from "../metrics/definitions.js";
import { NEED_A_BASELINE } from "../metrics/definitions.js";
import { differencesOf, directionOf } from "../metrics/differences.js";
import { measureAll } from "../metrics/measure.js";
import type { ScoreOptions } from "../options.js";
import type { Change, History, VendorResult } from "../result.js";
import { byCase, pairCases } from "../samples/pairs.js";
import type { Recording, Sample } from "../samples/sample.js";
import type { RunCounts } from "../stats/change-points.js";
import { changePoints, totalsOf } from "../stats/change-points.js";
import { ALPHA } from "../stats/test.js";
import type { Reason } from "../verdict/vendor-verdict.js";
import { shortfallsOf } from "../verdict/vendor-verdict.js";
import {
  distanceReasons,
  isFingerprint,
  OUTPUT_DISTANCE,
  outputDistance,
} from "./baseline/output-distance.js";

/** A vendor's runs over time: whether the latest differs from those before, and since when. */

/** The runs are still names, as their verdicts are decided last. */
export type FoundHistory = Omit<History, "runs"> & { runs: string[] };

const FEWEST_RUNS = 3;
/** A fingerprint is held against only the last runs, since its test deals all their samples a thousand times. */
const FINGERPRINT_RUNS = 3;
/** A nightly job asks again each night, so a month's nights share the 5% of false alarms. */
const LATEST_LEVEL = ALPHA / 40;
const CHANGE_LEVEL = ALPHA / 10;

/** Each vendor's runs, the oldest first. One without any sample is the run that could not be recorded just now. */
export function runsByVendor(recordings: Recording[]): Map<string, Recording[]> {
  const timeOf = ({ startedAt = 0, samples }: Recording) =>
    samples.length > 0 ? startedAt : Number.MAX_VALUE;
  const inTime = recordings.toSorted((a, b) => timeOf(a) - timeOf(b) || naturalOrder(a.vendor, b.vendor));
  return groupBy(inTime, ({ vendor }) => withoutRun(vendor));
}

/** The runs that a later one replaces. Two runs stand side by side, unless `verify` made the second. */
function supersededRuns(runs: Recording[], expected: string[]): Recording[] {
  const isContract = runs.every(({ samples }) => samples[0]?.facts.feature);
  if (runs.length < FEWEST_RUNS && !isContract) return [];
  const unasked = runs.filter(({ vendor }) => !expected.includes(vendor));
  return unasked.length < runs.length ? unasked : runs.slice(0, -1);
}

/** `reasons` are against the latest run. */
export function historyOf(
  vendor: string,
  runs: Recording[],
  definitions: Definition[],
): { history: FoundHistory; reasons: Reason[] } | undefined {
  const last = runs.at(-1);
  if (!last || runs.length < FEWEST_RUNS) return undefined;
  const against = (earlier: Recording[]) =>
    pairCases(
      last.samples,
      earlier.flatMap(({ samples }) => samples).sort((a, b) => naturalOrder(a.case, b.case)),
    ).pairs;
  const latest = differencesOf(definitions, against(runs.slice(0, -1)), LATEST_LEVEL);
  const distance = last.samples.some(isFingerprint)
    ? outputDistance(against(runs.slice(-1 - FINGERPRINT_RUNS, -1)))
    : undefined;
  if (typeof distance === "object") latest[OUTPUT_DISTANCE] = distance;
  const withoutThresholds = definitions.map((definition) => ({ ...definition, threshold: undefined }));
  return {
    history: { vendor, runs: runs.map((run) => run.vendor), latest, changes: changesIn(runs, definitions) },
    reasons: [
      ...shortfallsOf(definitions, measureAll(withoutThresholds, last.samples), last.samples, {
        differences: latest,
        from: "its earlier runs",
      }),
      ...distanceReasons(distance, "those of the runs before"),
    ],
  };
}

function changesIn(runs: Recording[], definitions: Definition[]): Change[] {
  const faults = unique(runs.flatMap(({ samples }) => samples.flatMap(({ facts }) => facts.faults)))
    .filter((id) => isNamedDefect(id))
    .sort()
    .map((id): Rate => ({ id, title: id, better: "lower", hit: ({ facts }) => facts.faults.includes(id) }));
  const rates = definitions.filter((each): each is Rate => "hit" in each && each.id !== "retry_rate");
  const series = [...faults, ...rates]
    .map((rate) => ({ rate, counts: runs.map(({ samples }) => countsOf(rate, samples)) }))
    .filter(({ counts }) => {
      const { hits, num } = totalsOf(counts);
      return hits > 0 && hits < num;
    });
  const changes = series.flatMap(({ rate: { id, better }, counts }) =>
    changePoints(counts, CHANGE_LEVEL / series.length).map((at, i, all) => {
      const [before, after] = [
        totalsOf(counts.slice(all[i - 1], at)),
        totalsOf(counts.slice(at, all[i + 1])),
      ];
      const status = directionOf(better, after.hits * before.num > before.hits * after.num);
      return { at, change: { id, since: runs[at]?.vendor ?? "", status, before, after } satisfies Change };
    }),
  );
  return changes.sort((a, b) => a.at - b.at).map(({ change }) => change);
}

function countsOf({ hit }: Rate, samples: Sample[]): RunCounts {
  const counts: RunCounts = new Map();
  for (const loops of byCase(samples)) {
    const results = loops.flatMap((sample) => hit(sample) ?? []);
    // A case whose prompt was edited is another case.
    if (results.length > 0)
      counts.set(`${loops[0].promptSum} ${loops[0].case}`, {
        hits: results.filter(Boolean).length,
        num: results.length,
      });
  }
  return counts;
}

const KEY_METRICS = 4;

/** Keeps of each run the metrics that changed, then those that vary, and then the first. */
export function withRuns(history: FoundHistory, vendors: VendorResult[]): History {
  const runs = history.runs.flatMap((name) => vendors.find((vendor) => vendor.name === name) ?? []);
  const valuesOf = (id: string) => runs.flatMap(({ metrics }) => metrics[id]?.value ?? []);
  const weightOf = (id: string) =>
    2 * Number(history.changes.some((change) => change.id === id)) + Number(unique(valuesOf(id)).length > 1);
  const key = unique(runs.flatMap(({ metrics }) => Object.keys(metrics)))
    .filter((id) => valuesOf(id).length > 0 && !NEED_A_BASELINE.includes(id))
    .sort((a, b) => weightOf(b) - weightOf(a))
    .slice(0, KEY_METRICS);
  return {
    ...history,
    runs: runs.map(({ name, recorded_at, verdict, samples, causes, metrics }) => ({
      ...{ name, recorded_at, verdict, samples, causes },
      metrics: Object.fromEntries(key.flatMap((id) => (metrics[id] ? [[id, metrics[id]]] : []))),
    })),
  };
}

export function supersededIn(
  recordings: Recording[],
  { baseline, expected = [] }: ScoreOptions,
): Set<Recording> {
  const wanted = expected.map(({ vendor }) => vendor);
  const bySuite = [...groupBy(recordings, ({ suite }) => suite).values()];
  return new Set(
    bySuite.flatMap((group) => {
      const superseded = [...runsByVendor(group).values()]
        .flatMap((runs) => supersededRuns(runs, wanted))
        .filter(({ vendor }) => vendor !== baseline);
      // A baseline that replaced every other run would leave a gate nothing to judge. A job names its own runs.
      const isAnyLeft = group.some((each) => each.vendor !== baseline && !superseded.includes(each));
      return isAnyLeft || wanted.length > 0 ? superseded : superseded.slice(0, -1);
    }),
  );
}
