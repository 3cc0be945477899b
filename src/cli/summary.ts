import { amount, metricPercent, pValue, signedPoints } from "../base/format.js";
import { count, oneLine } from "../base/text.js";
import { withoutSuperseded } from "../report/current.js";
import { decisive, differenceOf, faultTitle, isDefect } from "../report/findings.js";
import { brief, type Evidence, evidenceIn } from "../report/view/evidence.js";
import { changeSentences, historySummary } from "../report/view/history.js";
import type { Difference, Metric } from "../scorer/metrics/result.js";
import type { History, Report, Scoring, SuiteResult, VendorResult, Verdict } from "../scorer/result.js";
import { comparisonTable } from "./comparison.js";
import { featureLines } from "./feature-lines.js";
import { table } from "./terminal.js";

const TOP_FAULTS = 3;
const EXAMPLE_LENGTH = 240;

const LISTED_CHANGES = 8;

/** What `score` prints: for each suite a table of its vendors, or each one's metrics and main faults. */
export function summary(scoring: Scoring, { verbose = false } = {}): string {
  const report = withoutSuperseded(scoring.report);
  const evidence = evidenceIn(scoring.verdicts);
  const suites = report.suites.flatMap((suite) => [
    `Suite ${oneLine(suite.name)}${suite.baseline ? `, against ${oneLine(suite.baseline)}` : ""}`,
    ...(verbose || suite.vendors.length === 1
      ? suite.vendors.map((vendor) => vendorSummary(vendor, suite, report, evidence))
      : [
          [
            comparisonTable(suite, report),
            ...suite.vendors.flatMap((vendor) => refereeLines(vendor, suite)),
          ].join("\n"),
        ]),
    ...(suite.histories ?? []).map(historyLines),
  ]);
  return suites.join("\n\n");
}

function historyLines(history: History): string {
  const changes = changeSentences(history, LISTED_CHANGES).map(
    ({ id, text }) => `\n  ${id} ${oneLine(text)}`,
  );
  return (
    oneLine(`History of ${history.vendor}: ${historySummary(history, LISTED_CHANGES)}`) + changes.join("")
  );
}

export function vendorSummary(
  vendor: VendorResult,
  suite: SuiteResult,
  report: Report,
  evidence: Evidence,
): string {
  const role = vendor.name === suite.baseline ? " (baseline)" : "";
  const dialect = vendor.dialect ? `, by the subset ${vendor.dialect}` : "";
  const samples = evidence.of(suite.name, vendor.name);
  return [
    `${vendor.verdict.toUpperCase()} ${oneLine(vendor.name)}${role}: ${count(vendor.samples, "sample")}${dialect}`,
    ...vendor.reasons.slice(0, 1).map((reason) => `  ${oneLine(reason)}`),
    ...(vendor.features
      ? ["", featureLines(vendor, samples, report)]
      : [...metricLines(vendor), ...refereeLines(vendor, suite), ...faultLines(vendor, samples, report)]),
  ].join("\n");
}

function metricLines(vendor: VendorResult): string[] {
  const rows = Object.keys(vendor.metrics).flatMap((id) => {
    const metric = decisive(vendor, id);
    return metric?.num ? [[id, ...metricCells(metric), differenceCell(differenceOf(vendor, id))]] : [];
  });
  const { cost } = vendor.performance;
  const perThousand = cost?.per_thousand_sound
    ? `, and ${amount(cost.per_thousand_sound)} for 1,000 sound samples`
    : "";
  return [
    ...(rows.length > 0 ? [table(rows)] : []),
    ...(cost ? [`  cost: ${amount(cost.run)}${perThousand}`] : []),
  ];
}

/** Samples without a verdict are in no metric, so a useless referee would otherwise go unmentioned. */
function refereeLines(vendor: VendorResult, { referees = [] }: SuiteResult): string[] {
  return referees.flatMap(({ referee, rubric, mode, vendors }) => {
    const unscored = vendors.find(({ name }) => name === vendor.name)?.unscored;
    return unscored
      ? [
          `  ${count(unscored, "sample")} of ${oneLine(vendor.name)} unscored by the referee ${oneLine(`${referee} (${rubric}, ${mode})`)}`,
        ]
      : [];
  });
}

function faultLines(vendor: VendorResult, samples: Verdict[], report: Report): string[] {
  const rankOf = (id: string) => (id === vendor.causes?.[0] ? 0 : isDefect(report, id) ? 1 : 2);
  return Object.entries(vendor.faults)
    .sort(([a], [b]) => rankOf(a) - rankOf(b))
    .slice(0, TOP_FAULTS)
    .flatMap(([id, affected], rank) => {
      const kind = isDefect(report, id) ? "defect" : "note";
      const line = `  ${kind}, ${count(affected, "sample")}: ${faultTitle(report, id)} (${id})`;
      const example = rank === 0 && (vendor.fault_evidence[id] ?? exampleOf(id, samples));
      return example ? [line, `    ${brief(example, EXAMPLE_LENGTH)}`] : [line];
    });
}

function exampleOf(fault: string, samples: Verdict[]): string | undefined {
  for (const sample of samples) {
    const evidence = sample.faults.find(({ id }) => id === fault)?.evidence;
    if (evidence) return `case ${sample.case}: ${evidence}`;
  }
  return undefined;
}

function metricCells(metric: Metric): string[] {
  const { hits, num, status } = metric;
  return [
    metricPercent(metric).padStart(6),
    hits === undefined ? `n=${num}` : `${hits}/${num}`,
    status === "none" ? "" : status,
  ];
}

function differenceCell(difference: Difference | undefined): string {
  if (!difference || difference.status === "same") return "";
  const { delta, status, p } = difference;
  return `${status}: ${signedPoints(delta)}, ${pValue(p)}`;
}
