import { own } from "../../base/collections.js";
import { withoutRun } from "../../formats/trace/paths.js";
import { chooseEvidence, isFlagged } from "../excerpts/evidence.js";
import { type Definition, definitionsOf, withThreshold } from "../metrics/definitions.js";
import { speedDefinitions } from "../metrics/speed.js";
import { type FoldedPanel, foldPanels } from "../opinions/referee/fold.js";
import type { Panels } from "../opinions/referee/panels.js";
import { foldReviews } from "../opinions/review/fold.js";
import type { Reviews } from "../opinions/review/read.js";
import type { Price, Shown, SuiteResult, VendorResult } from "../result.js";
import { pairCases } from "../samples/pairs.js";
import type { Rulebook } from "../samples/rulebook.js";
import type { Recording, Sample } from "../samples/sample.js";
import { gridOf } from "./grid.js";
import type { FoundHistory } from "./history.js";
import { historyOf, runsByVendor } from "./history.js";
import { leaderboardOf } from "./leaderboard.js";
import { dropUnsuitedMetrics } from "./suited-metrics.js";
import type { MeasuredVendor } from "./vendor.js";
import { measureVendor } from "./vendor.js";
import { compareWithin } from "./within-recording.js";

interface SuiteContext {
  rulebook: Rulebook;
  baseline?: string;
  thresholds: Record<string, number>;
  required: string[];
  prices: Record<string, Price>;
  superseded: Set<Recording>;
  /** The answer metrics that the user chose, if any. */
  metrics?: string[];
  panels: Panels;
  reviews: Reviews;
  /** How many samples each vendor may show. */
  quota: number;
  withText: boolean;
}

export interface ScoredSuite {
  result: Omit<SuiteResult, "vendors" | "histories">;
  histories: FoundHistory[];
  vendors: (MeasuredVendor & Pick<VendorResult, "evidence"> & { recording: Recording })[];
  /** In the order of `verdicts.jsonl`. */
  recordings: Recording[];
  definitions: Definition[];
  foldedPanels: FoldedPanel[];
  shown: Map<Sample, Shown>;
}

export function scoreSuite(name: string, recordings: Recording[], context: SuiteContext): ScoredSuite {
  const { thresholds, required, prices, superseded, quota } = context;
  const baseline = recordings.find(({ vendor }) => vendor === context.baseline);
  const columns = baseline ? [baseline, ...recordings.filter((each) => each !== baseline)] : recordings;
  if (!context.metrics) dropUnsuitedMetrics(recordings, Object.keys(thresholds));
  const foldedPanels = foldPanels(context.panels, columns, context.baseline);
  const findings = new Map(recordings.map((recording) => [recording, compareWithin(recording.samples)]));
  const hasFeatures = recordings.every((recording) => findings.get(recording)?.size);
  const definitions = definitionsFor(recordings, foldedPanels, hasFeatures, context);

  const shown = new Map<Sample, Shown>();
  const topicsOf = (sample: Sample) => refereeTopics(sample, foldedPanels);
  const measured = columns.map((recording) => {
    const against =
      baseline && recording !== baseline
        ? {
            pairing: pairCases(recording.samples, baseline.samples),
            samples: baseline.samples,
            findings: findings.get(baseline),
          }
        : undefined;
    const { result, reasons } = measureVendor(recording, {
      definitions,
      thresholds,
      required,
      price: own(prices, recording.vendor) ?? own(prices, withoutRun(recording.vendor)),
      hasBaseline: baseline !== undefined,
      findings: findings.get(recording),
      against,
      rules: context.rulebook.rules,
      withText: context.withText,
    });
    if (superseded.has(recording))
      return { result: { ...result, superseded: true as const }, reasons, recording };
    const { divergent = [], other_arguments = [] } = result.comparison ?? {};
    chooseEvidence(
      recording.samples,
      {
        pairs: against?.pairing.pairs ?? [],
        divergent: [...divergent, ...other_arguments.slice(0, quota)],
        quota,
        topicsOf,
      },
      shown,
    );
    return { result, reasons, recording };
  });
  const histories = [...runsByVendor(recordings)].flatMap(([vendor, runs]) => {
    const found = historyOf(vendor, runs, definitions);
    measured.find(({ recording }) => recording === runs.at(-1))?.reasons.push(...(found?.reasons ?? []));
    return found?.history ?? [];
  });
  // The baseline's samples are shown beside each vendor's, so they are counted last.
  const vendors = measured.map((vendor) => {
    const flagged = vendor.recording.samples.filter(isFlagged);
    return {
      ...vendor,
      evidence: { flagged: flagged.length, shown: flagged.filter((sample) => shown.has(sample)).length },
    };
  });

  const current = vendors.filter(({ recording }) => !superseded.has(recording));
  const result: ScoredSuite["result"] = {
    name,
    baseline: baseline?.vendor ?? null,
    grid: gridOf(current.map(({ recording }) => recording)),
    leaderboard: hasFeatures ? undefined : leaderboardOf(current, definitions),
    referees: foldedPanels.length > 0 ? foldedPanels.map((folded) => folded.result) : undefined,
    review: foldReviews(context.reviews, { name, recordings: columns, baseline, foldedPanels }),
    notes:
      context.baseline && !baseline ? [`The baseline ${context.baseline} has no traces of this suite.`] : [],
  };
  return { result, histories, vendors, recordings, definitions, foldedPanels, shown };
}

/** Where features decide the verdict, no metric has a default threshold. */
function definitionsFor(
  recordings: Recording[],
  panels: FoldedPanel[],
  hasFeatures: boolean,
  { rulebook, thresholds }: SuiteContext,
): Definition[] {
  return [...definitionsOf(rulebook), ...panels.flatMap((panel) => panel.definitions)]
    .filter((definition) => !definition.isOptional || isMeasured(definition, recordings))
    .map((definition) =>
      withThreshold(hasFeatures ? { ...definition, threshold: undefined } : definition, thresholds),
    )
    .concat(speedDefinitions(thresholds));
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

function isMeasured(definition: Definition, recordings: Recording[]): boolean {
  const observe = "hit" in definition ? definition.hit : definition.counts;
  return recordings.some(({ samples }) => samples.some((sample) => observe(sample) !== undefined));
}
