import { metricPercent } from "../base/format.js";
import { count, printable } from "../base/text.js";
import type { Report, SuiteResult, VendorResult } from "../scorer/result.js";
import {
  basisText,
  blindSpotText,
  decisive,
  differenceOf,
  differenceText,
  faultTitle,
  isDefect,
  metricsOf,
  type NamedMetric,
  thresholdText,
} from "./findings.js";

interface TestCase {
  name: string;
  result: "passed" | "failure" | "skipped";
  message: string;
}

/** A testsuite per suite and vendor. It has a failure when `--gate` would fail that vendor. */
export function junitOf(report: Report): string {
  const suites = report.suites.flatMap((suite) =>
    suite.vendors.map((vendor) => ({ suite, vendor, cases: casesOf(vendor, suite, report) })),
  );
  const lines = suites.flatMap(({ suite, vendor, cases }) => {
    const classname = `${suite.name}.${vendor.name}`;
    const causes = Object.entries(vendor.faults)
      .filter(([id]) => isDefect(report, id))
      .map(([id, samples]) => `${count(samples, "sample")}: ${faultTitle(report, id)} (${id})`);
    return [
      `  <testsuite ${attributes({ name: `${suite.name} / ${vendor.name}`, ...totals(cases) })}>`,
      ...cases.map(
        (each) =>
          `    <testcase ${attributes({ classname, name: each.name })}>${bodyOf(each, causes)}</testcase>`,
      ),
      "  </testsuite>",
    ];
  });
  const root = attributes({
    name: report.options.title ?? "vendortrace",
    ...totals(suites.flatMap(({ cases }) => cases)),
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${root}>`,
    ...lines,
    "</testsuites>",
    "",
  ].join("\n");
}

function casesOf(vendor: VendorResult, suite: SuiteResult, report: Report): TestCase[] {
  const cases = [
    completeness(vendor),
    ...featureCases(vendor),
    ...metricsOf(suite, report).flatMap((info) => metricCases(vendor, info)),
  ];
  // A reason such as the vendor's earlier runs has no test of its own.
  if (vendor.verdict === "fail" && !cases.some(({ result }) => result === "failure"))
    cases.push({ name: "verdict", result: "failure", message: vendor.reasons.join("; ") });
  if (vendor.name !== report.options.baseline) return cases;
  return cases.map((each) =>
    each.result === "failure"
      ? { ...each, result: "skipped", message: `The baseline is not gated: ${each.message}` }
      : each,
  );
}

function completeness({ verdict, reasons, samples, planned = samples, comparison }: VendorResult): TestCase {
  const isShort = verdict === "incomplete" || samples < planned || comparison?.paired === 0;
  const recorded = `${samples} of ${count(planned, "sample")} recorded`;
  const message =
    verdict === "incomplete"
      ? reasons[0]
      : comparison && `${recorded}, ${count(comparison.paired, "case")} paired`;
  return { name: "completeness", result: isShort ? "failure" : "passed", message: message ?? recorded };
}

function featureCases({ features = {} }: VendorResult): TestCase[] {
  return Object.entries(features).map(([name, { status, verdict, note }]) => ({
    name: `feature ${name}`,
    result:
      verdict === "fail" ? "failure" : status === "unknown" || status === "refused" ? "skipped" : "passed",
    message: note ? `${status}: ${note}` : status,
  }));
}

function metricCases(vendor: VendorResult, { id, title, better }: NamedMetric): TestCase[] {
  const metric = decisive(vendor, id);
  if (!metric) return [];
  if (metric.value === null) return [{ name: id, result: "skipped", message: `${title}: not run` }];
  const resultOf = (isBad: boolean) => (isBad && vendor.verdict === "fail" ? "failure" : "passed");
  const bar =
    metric.threshold === undefined
      ? ""
      : `, threshold ${thresholdText(metric.threshold, better)}: ${metric.status}`;
  const measured: TestCase = {
    name: id,
    result: resultOf(metric.status === "fail"),
    message: `${title}: ${metricPercent(metric)} (${basisText(metric)})${bar}`,
  };
  const difference = differenceOf(vendor, id);
  if (!difference) return [measured];
  const message = [differenceText(difference), blindSpotText(difference, better)].filter(Boolean).join("; ");
  return [
    measured,
    {
      name: `${id} against the baseline`,
      result: resultOf(difference.status === "worse" && !vendor.features),
      message,
    },
  ];
}

function totals(cases: TestCase[]) {
  const counted = (wanted: TestCase["result"]) => cases.filter(({ result }) => result === wanted).length;
  return { tests: cases.length, failures: counted("failure"), errors: 0, skipped: counted("skipped") };
}

function bodyOf({ result, message }: TestCase, causes: string[]): string {
  if (result === "passed") return `<system-out>${xml(message)}</system-out>`;
  if (result === "skipped") return `<skipped ${attributes({ message })}/>`;
  return `<failure ${attributes({ message })}>${xml([message, ...causes].join("\n"))}</failure>`;
}

const attributes = (values: Record<string, string | number>) =>
  Object.entries(values)
    .map(([name, value]) => `${name}="${xml(String(value))}"`)
    .join(" ");

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\n": "&#10;",
  "\t": "&#9;",
};

/** XML cannot hold control characters, lone surrogates or U+FFFE, even as references. */
const xml = (text: string) =>
  printable(text).replace(/[&<>"\n\t\p{Cs}\ufffe\uffff]/gu, (char) => ENTITIES[char] ?? "\ufffd");
