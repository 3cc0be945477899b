import { count } from "../../base/text.js";
import { wrongProbesAdvice } from "../../formats/labels/check-types.js";
import { AGREEMENT, type Definition, SIMILARITY } from "../metrics/definitions.js";
import { differencesOf } from "../metrics/differences.js";
import { measureAll } from "../metrics/measure.js";
import type { Metrics } from "../metrics/result.js";
import type { Comparison, FeatureResult, Price, VendorResult } from "../result.js";
import type { Pair, Pairing } from "../samples/pairs.js";
import { countPlanned } from "../samples/planned.js";
import { isError, type Recording, type Sample } from "../samples/sample.js";
import type { Examined } from "./across-samples/index.js";
import { argumentAgreement, argumentFindings, otherArguments } from "./baseline/agreement.js";
import { mostDivergent } from "./baseline/divergence.js";
import {
  distanceFindings,
  fingerprintNotes,
  OUTPUT_DISTANCE,
  outputDistance,
} from "./baseline/output-distance.js";
import { requestNotes } from "./baseline/request-notes.js";
import { triggerSimilarity } from "./baseline/similarity.js";
import { confusionOf, faultCounts, findEngine, loopsOf, subsetsOf } from "./breakdowns.js";
import { describeFeature, featureFindings } from "./features/findings.js";
import { type Finding, lacking } from "./finding.js";
import { differenceFindings, thresholdFindings } from "./metric-findings.js";
import { performanceOf } from "./performance.js";
import { bestDialect, probeCells, probeNotes } from "./probes.js";
import { type FoundProblem, findProblems } from "./problems.js";
import { faultFindings, recordingFindings } from "./recording-findings.js";

const LISTED_UNPAIRED = 50;

/** A recording whose samples have been examined together, and paired with those of its baseline. */
export interface ExaminedRun extends Examined {
  recording: Recording;
  price?: Price;
  /** It is absent for the baseline itself, and where there is none. */
  against?: { pairing: Pairing; baseline: ExaminedRun };
}

interface VendorContext {
  definitions: Definition[];
  thresholds: Record<string, number>;
  required: string[];
  hasBaseline: boolean;
  /** Whether notes and findings may quote a request or a reply. */
  withText: boolean;
}

type Decided = "verdict" | "findings" | "reasons" | "causes" | "problems" | "features" | "evidence";

/** A vendor's figures and findings in one suite. Nothing is decided yet. */
export interface MeasuredVendor extends ExaminedRun {
  result: Omit<VendorResult, Decided> & { features?: Record<string, Omit<FeatureResult, "verdict">> };
  findings: Finding[];
  problems: FoundProblem[];
}

export const UNPAIRED = "no case pairs with the baseline";

export function measureVendor(run: ExaminedRun, context: VendorContext): MeasuredVendor {
  const { recording, features, tokenEvidence, against, price } = run;
  const { vendor: name, samples, models, startedAt } = recording;
  const { definitions, thresholds, required, withText } = context;
  const subsets = subsetsOf(samples, definitions);
  const probes = probeCells(samples);
  const dialect = bestDialect(subsets, probes);

  // Probes in a dialect that the deployment does not speak count neither here nor against the baseline.
  const counts = ({ facts }: Sample) => !dialect || !facts.probe || facts.subset === dialect;
  const counted = samples.filter(counts);
  const pairs = against?.pairing.pairs.filter(({ vendor }) => vendor.every(counts)) ?? [];
  const baseline = against && {
    pairs,
    features: against.baseline.features,
    samples: against.baseline.recording.samples.filter(counts),
  };
  const distance = outputDistance(pairs);
  const comparison = against && compare(against.pairing, pairs, definitions);
  if (comparison && typeof distance === "object") comparison.metrics[OUTPUT_DISTANCE] = distance;
  const ofPairs: Metrics = against
    ? {
        [SIMILARITY.id]: triggerSimilarity(pairs, thresholds[SIMILARITY.id]),
        [AGREEMENT.id]: argumentAgreement(pairs, thresholds[AGREEMENT.id]),
      }
    : {};
  const decisive = { ...measureAll(definitions, counted), ...ofPairs };

  const result: MeasuredVendor["result"] = {
    name,
    recorded_at: startedAt === undefined ? undefined : new Date(startedAt).toISOString(),
    models,
    engine: findEngine(samples),
    samples: samples.length,
    planned: countPlanned(recording),
    follow_ups: recording.followUps.length || undefined,
    dialect,
    features:
      features.size > 0
        ? Object.fromEntries([...features].map(([id, each]) => [id, describeFeature(id, each, required)]))
        : undefined,
    metrics: dialect ? { ...measureAll(definitions, samples), ...ofPairs } : decisive,
    subsets,
    loops: loopsOf(samples, definitions),
    confusion: confusionOf(samples),
    probes,
    comparison,
    faults: faultCounts(samples),
    fault_evidence: tokenEvidence,
    performance: performanceOf(recording, price),
    notes: [
      ...(dialect
        ? [
            `The verdict is based on the subset "${dialect}", which is the form of the thinking switch that worked best.`,
          ]
        : []),
      ...probeNotes(decisive),
      ...wrongProbesAdvice(recording.suite, models),
      ...answerNotes(samples),
      ...requestNotes(pairs, withText),
      ...(context.hasBaseline ? [] : fingerprintNotes(samples)),
    ],
  };
  const isUnknown = features.size > 0 && [...features.values()].every(({ status }) => status === "unknown");
  const findings = [
    ...recordingFindings(recording),
    ...(against?.pairing.pairs.length === 0 ? [lacking(UNPAIRED)] : []),
    ...featureFindings(features, { required, baseline }),
    ...(isUnknown ? [lacking("no feature could be judged")] : []),
    ...thresholdFindings([...definitions, SIMILARITY, AGREEMENT], decisive, counted, baseline),
    ...differenceFindings(definitions, decisive, comparison?.metrics ?? {}, { pairs, against: "baseline" }),
    ...distanceFindings(distance, "baseline"),
    ...argumentFindings(
      pairs.filter(({ vendor }) => !vendor[0]?.facts.feature),
      withText,
    ),
    ...faultFindings(counted, tokenEvidence),
  ];
  return { ...run, result, findings, problems: findProblems(counted) };
}

function compare({ pairs: all, unpaired }: Pairing, pairs: Pair[], definitions: Definition[]): Comparison {
  return {
    paired: all.length,
    unpaired: unpaired.length,
    unpaired_cases: unpaired.slice(0, LISTED_UNPAIRED),
    metrics: differencesOf(definitions, pairs),
    divergent: mostDivergent(pairs),
    other_arguments: otherArguments(pairs),
  };
}

function answerNotes(samples: Sample[]): string[] {
  const questions = samples.filter(({ facts }) => facts.checkTypes.includes("answer"));
  const lost = questions.filter(isError).length;
  return lost > 0
    ? [
        `The answer metrics leave out ${lost} of ${count(questions.length, "sample")}, because their requests failed.`,
      ]
    : [];
}
