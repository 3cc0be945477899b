import { own, perObject } from "../../base/collections.js";
import { withoutRun } from "../../formats/trace/paths.js";
import { chooseEvidence } from "../excerpts/evidence.js";
import type { Definition } from "../metrics/definitions.js";
import { type FoldedPanel, foldPanels } from "../opinions/referee/fold.js";
import type { Panels } from "../opinions/referee/panels.js";
import { foldReviews } from "../opinions/review/fold.js";
import type { Reviews } from "../opinions/review/read.js";
import type { Price, Shown, SuiteResult } from "../result.js";
import { pairCases } from "../samples/pairs.js";
import type { Rulebook } from "../samples/rulebook.js";
import type { Recording, Sample } from "../samples/sample.js";
import { examineAcrossSamples } from "./across-samples/index.js";
import { dropUnsuitedMetrics } from "./across-samples/suited-metrics.js";
import { suiteDefinitions } from "./definitions.js";
import { exampleOf } from "./finding.js";
import { gridOf } from "./grid.js";
import { leaderboardOf } from "./leaderboard.js";
import { type ExaminedRun, type MeasuredVendor, measureVendor } from "./vendor.js";

/** Which runs count, and what each is compared with. `verdict/runs.ts` selects them. */
export interface RunSelection {
  isCurrent(run: Recording): boolean;
  baselineOf(run: Recording): Recording | undefined;
}

interface SuiteContext {
  rulebook: Rulebook;
  baseline?: string;
  thresholds: Record<string, number>;
  required: string[];
  prices: Record<string, Price>;
  runs: RunSelection;
  /** The answer metrics that the user chose, if any. */
  metrics?: string[];
  panels: Panels;
  reviews: Reviews;
  /** How many samples each vendor may show. */
  quota: number;
  withText: boolean;
}

export interface MeasuredSuite {
  result: Omit<SuiteResult, "vendors" | "histories">;
  /** The baseline first, then by name. */
  vendors: MeasuredVendor[];
  /** In the order of `verdicts.jsonl`. */
  recordings: Recording[];
  definitions: Definition[];
  foldedPanels: FoldedPanel[];
  shown: Map<Sample, Shown>;
}

/** Examines each recording once, and a baseline before the recordings that are compared with it. */
export function examineRuns(recordings: Recording[], { baselineOf }: RunSelection): ExaminedRun[] {
  const examine = perObject((recording: Recording): ExaminedRun => {
    const other = baselineOf(recording);
    const against = other && {
      baseline: examine(other),
      pairing: pairCases(recording.samples, other.samples),
    };
    return { recording, against, ...examineAcrossSamples(recording, other, against?.pairing.pairs) };
  });
  return recordings.map(examine);
}

export function measureSuite(name: string, recordings: Recording[], context: SuiteContext): MeasuredSuite {
  const { thresholds, prices, runs, quota } = context;
  const baseline = recordings.find(({ vendor }) => vendor === context.baseline);
  const columns = baseline ? [baseline, ...recordings.filter((each) => each !== baseline)] : recordings;
  if (!context.metrics) dropUnsuitedMetrics(recordings, Object.keys(thresholds));
  const foldedPanels = foldPanels(context.panels, columns, context.baseline);
  const examined = examineRuns(columns, runs);
  const ofReferees = foldedPanels.flatMap((panel) => panel.definitions);
  const definitions = suiteDefinitions(recordings, ofReferees, context);
  const vendors = examined.map((run) => {
    const { vendor } = run.recording;
    const price = own(prices, vendor) ?? own(prices, withoutRun(vendor));
    return measureVendor({ ...run, price }, { ...context, definitions, hasBaseline: baseline !== undefined });
  });

  const current = vendors.filter(({ recording }) => runs.isCurrent(recording));
  const shown = new Map<Sample, Shown>();
  for (const { recording, result, against, problems, findings } of current) {
    const { divergent = [], other_arguments = [] } = result.comparison ?? {};
    const evidence = {
      pairs: against?.pairing.pairs ?? [],
      divergent: [...divergent, ...other_arguments.slice(0, quota)],
      examples: [
        ...findings.flatMap(({ misses = [] }) => exampleOf(misses) ?? []),
        ...problems.map(({ samples }) => samples[0]),
      ],
      quota,
      topicsOf: (sample: Sample) => refereeTopics(sample, foldedPanels),
    };
    chooseEvidence(recording.samples, evidence, shown);
  }

  const hasFeatures = current.every(({ features }) => features.size > 0);
  const result: MeasuredSuite["result"] = {
    name,
    baseline: baseline?.vendor ?? null,
    grid: gridOf(current.map(({ recording }) => recording)),
    leaderboard: hasFeatures ? undefined : leaderboardOf(current, definitions),
    referees: foldedPanels.length > 0 ? foldedPanels.map((folded) => folded.result) : undefined,
    review: foldReviews(context.reviews, { name, recordings: columns, baseline, foldedPanels }),
    notes:
      context.baseline && !baseline ? [`The baseline ${context.baseline} has no traces of this suite.`] : [],
  };
  return { result, vendors, recordings, definitions, foldedPanels, shown };
}

/** A sample of each result that a referee gave is worth showing. */
function refereeTopics(sample: Sample, panels: FoldedPanel[]): string[] {
  return panels.flatMap(({ notes }, panel) => {
    const note = notes.get(sample);
    return note
      ? `referee ${panel} ${note.result ?? (note.scores && Math.min(...Object.values(note.scores)))}`
      : [];
  });
}
