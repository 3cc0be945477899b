import { count } from "../../base/text.js";
import { wrongProbesAdvice } from "../../formats/labels/check-types.js";
import type { FaultId } from "../faults/ids.js";
import { AGREEMENT, type Definition, SIMILARITY } from "../metrics/definitions.js";
import { differencesOf } from "../metrics/differences.js";
import { measureAll } from "../metrics/measure.js";
import type { Metrics } from "../metrics/result.js";
import type { Comparison, Price, VendorResult } from "../result.js";
import type { Pair, Pairing } from "../samples/pairs.js";
import type { Rules } from "../samples/rulebook.js";
import { isError, type Recording, type Sample } from "../samples/sample.js";
import { judgeFeatures } from "../verdict/features.js";
import type { Reason } from "../verdict/vendor-verdict.js";
import { type decide, gapsIn, incomplete, shortfallsOf } from "../verdict/vendor-verdict.js";
import { argumentAgreement, otherArguments } from "./baseline/agreement.js";
import { mostDivergent } from "./baseline/divergence.js";
import {
  distanceReasons,
  fingerprintNotes,
  OUTPUT_DISTANCE,
  outputDistance,
} from "./baseline/output-distance.js";
import { withSharedDefectsSpared, withSharedMissesSpared } from "./baseline/own-misses.js";
import { addTokenFaults, requestNotes } from "./baseline/requests.js";
import { triggerSimilarity } from "./baseline/similarity.js";
import { confusionOf, faultCounts, loopsOf, subsetsOf } from "./breakdowns.js";
import type { Findings } from "./features/status.js";
import { performanceOf } from "./performance.js";
import { bestDialect, probeCells, probeNotes } from "./probes.js";

const LISTED_UNPAIRED = 50;

interface VendorContext {
  definitions: Definition[];
  thresholds: Record<string, number>;
  rules: Rules;
  /** Whether notes may quote a request. */
  withText: boolean;
  required: string[];
  price?: Price;
  hasBaseline: boolean;
  findings?: Findings;
  /** Absent for the baseline itself, and where there is none. */
  against?: { pairing: Pairing; samples: Sample[]; findings?: Findings };
}

/** A vendor's figures in one suite. The verdict waits for the reasons that only all suites together give. */
export interface MeasuredVendor {
  result: Omit<VendorResult, "evidence" | keyof ReturnType<typeof decide>>;
  reasons: Reason[];
}

export function measureVendor(recording: Recording, context: VendorContext): MeasuredVendor {
  const { vendor: name, samples, plan, models, startedAt } = recording;
  const { thresholds, against, rules, required, price, findings } = context;
  const tokenEvidence = addTokenFaults(against?.pairing.pairs ?? []);
  const definitions = against
    ? withSharedDefectsSpared(context.definitions, against.pairing.pairs, against.samples)
    : context.definitions;
  const subsets = subsetsOf(samples, definitions);
  const probes = probeCells(samples);
  const dialect = bestDialect(subsets, probes);

  // Probes in a dialect that the deployment does not speak count neither here nor against the baseline.
  const counts = ({ facts }: Sample) => !dialect || !facts.probe || facts.subset === dialect;
  const counted = samples.filter(counts);
  const pairs = against?.pairing.pairs.filter(({ vendor }) => vendor.every(counts)) ?? [];
  const distance = outputDistance(pairs);
  const comparison = against && compare(against.pairing, pairs, definitions);
  if (comparison && typeof distance === "object") comparison.metrics[OUTPUT_DISTANCE] = distance;
  const ofPairs: Metrics = against
    ? {
        [SIMILARITY.id]: triggerSimilarity(pairs, thresholds[SIMILARITY.id]),
        [AGREEMENT.id]: argumentAgreement(pairs, thresholds[AGREEMENT.id]),
      }
    : {};
  let decisive = { ...measureAll(definitions, counted), ...ofPairs };
  if (against && comparison && rules === "standard") {
    decisive = withSharedMissesSpared(decisive, definitions, against.samples.filter(counts), comparison);
  }

  const byFeature = findings?.size
    ? judgeFeatures(findings, { required, baseline: against?.findings })
    : undefined;

  const result: MeasuredVendor["result"] = {
    name,
    recorded_at: startedAt === undefined ? undefined : new Date(startedAt).toISOString(),
    models,
    samples: samples.length,
    planned: plan && plan.cases * plan.loops,
    dialect,
    features: byFeature?.features,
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
        ? [`The verdict rests on the subset "${dialect}", the best of the dialects recorded.`]
        : []),
      ...probeNotes(decisive),
      ...wrongProbesAdvice(recording.suite, models),
      ...answerNotes(samples),
      ...requestNotes(pairs, context.withText),
      ...(context.hasBaseline ? [] : fingerprintNotes(samples)),
    ],
  };
  const judged = [...definitions, SIMILARITY, AGREEMENT];
  // Where features decide, a rate counts only against a threshold of the user's.
  const shortfalls = byFeature
    ? [
        ...byFeature.reasons,
        ...shortfallsOf(
          judged.filter(({ id }) => Object.hasOwn(thresholds, id)),
          decisive,
          counted,
        ),
        ...Object.entries(tokenEvidence).map(
          ([cause, text]): Reason => ({ verdict: "warn", text, cause: cause as FaultId }),
        ),
      ]
    : shortfallsOf(judged, decisive, counted, { differences: comparison?.metrics });
  const reasons = [
    ...gapsIn(recording),
    ...incomplete(against?.pairing.pairs.length === 0 && UNPAIRED),
    ...distanceReasons(distance),
    ...shortfalls,
  ];
  return { result, reasons };
}

export const UNPAIRED = "no case pairs with the baseline";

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
    ? [`Errors took ${lost} of ${count(questions.length, "sample")} out of the answer metrics.`]
    : [];
}
