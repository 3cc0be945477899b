import { groupBy, tally } from "../base/collections.js";
import { VERSION } from "../base/package.js";
import type { Source } from "../formats/import/source.js";
import { quotaFor } from "./excerpts/evidence.js";
import { addExcerpts, verdictsOf } from "./excerpts/verdicts.js";
import { FAULTS } from "./faults/index.js";
import { supersededIn } from "./measure/history.js";
import type { ScoredSuite } from "./measure/suite.js";
import { scoreSuite } from "./measure/suite.js";
import { AGREEMENT, SIMILARITY } from "./metrics/definitions.js";
import { readPanels } from "./opinions/referee/panels.js";
import { readReviews } from "./opinions/review/read.js";
import {
  checked,
  requireFeatures,
  requirePricedVendors,
  type ScoreOptions,
  storedOptions,
} from "./options.js";
import type { Input, Report, Scoring } from "./result.js";
import { withExpected } from "./samples/recordings.js";
import { requireTraces, requireVendor } from "./samples/require.js";
import { type Scan, scan } from "./samples/scan.js";
import { withVerdicts } from "./verdict/decide-verdicts.js";
import { mixedConcurrencies, pooledModels, unjudgedSamples, unknownCheckTypes } from "./warnings.js";

const LISTED_LINES = 50;

/** A pure function of the files: no network, and the same bytes for the same traces. */
export async function scoreSources(sources: Source[], given: ScoreOptions = {}): Promise<Scoring> {
  const options = await checked(given);
  const { baseline, thresholds = {}, require: required = [], excerpts = true } = options;
  const scanned = await scan(sources, options);
  requireTraces(scanned);
  const { rulebook } = scanned;
  const recordings = withExpected(scanned.recordings, options.expected);
  requireVendor(recordings, baseline);
  requirePricedVendors(recordings, options.prices);

  const superseded = supersededIn(recordings, options);
  const context = {
    rulebook,
    baseline,
    thresholds,
    required,
    prices: options.prices ?? {},
    superseded,
    metrics: options.metrics,
    panels: await readPanels(scanned),
    reviews: await readReviews(scanned, excerpts),
    quota: quotaFor(recordings.length - superseded.size),
    withText: excerpts,
  };
  await checked(
    options,
    context.panels.panels.flatMap(({ rubric }) => rubric.metrics),
  );
  const ownSettings = (name: string) => {
    const own = rulebook.bySuite.get(name);
    return own && { rulebook: own, metrics: [...own.answerMetrics] };
  };
  const suites = [...groupBy(recordings, ({ suite }) => suite)].map(([name, group]) =>
    scoreSuite(name, group, { ...context, ...ownSettings(name) }),
  );
  requireFeatures(
    required,
    suites.flatMap(({ vendors }) => vendors.flatMap(({ result }) => Object.keys(result.features ?? {}))),
  );
  if (excerpts) await addExcerpts(suites, options.answerPath);

  const listed = scanned.problems.slice(0, LISTED_LINES);
  const report: Report = {
    report: 1,
    program: VERSION,
    rules: rulebook.rules,
    options: await storedOptions(options),
    inputs: inputsOf(scanned),
    unreadable: {
      lines: scanned.problems.length,
      listed: listed.map(({ source, line, problem }) => ({ file: source.name, line, problem })),
    },
    warnings: [
      ...scanned.warnings,
      ...mixedConcurrencies(recordings.filter((each) => !superseded.has(each))),
      ...unknownCheckTypes(recordings, rulebook.checks),
      ...recordings.flatMap((each) => [...unjudgedSamples(each, excerpts), ...pooledModels(each)]),
    ].slice(0, LISTED_LINES),
    suites: withVerdicts(suites, options, scanned),
    definitions: definitionsIn(suites),
  };
  return { report, verdicts: { [Symbol.iterator]: () => verdictsOf(suites, excerpts) } };
}

function inputsOf({ hashes, recordings }: Scan): Input[] {
  const samples = tally(recordings.flatMap((recording) => recording.samples.map(({ source }) => source)));
  return [...hashes].map(([source, sha256]) => {
    const { name, vendor, loop } = source;
    return { name, sha256, samples: samples.get(source) ?? 0, vendor, loop };
  });
}

function definitionsIn(suites: ScoredSuite[]): Report["definitions"] {
  const vendors = suites.flatMap((suite) => suite.vendors.map(({ result }) => result));
  const similarity = vendors.some(({ comparison }) => comparison) ? [SIMILARITY, AGREEMENT] : [];
  const metrics = [...suites.flatMap(({ definitions }) => definitions), ...similarity];
  const faults = FAULTS.filter(({ id }) => vendors.some((vendor) => id in vendor.faults));
  return {
    metrics: Object.fromEntries(metrics.map(({ id, title, better }) => [id, { title, better }])),
    faults: Object.fromEntries(
      faults.map(({ id, kind, title, cause, advice }) => [id, { kind, title, cause, advice }]),
    ),
  };
}
