import { own, unique } from "../base/collections.js";
import { printable } from "../base/text.js";
import { failedChecks, hasFailed } from "../base/verdicts.js";
import type { Scoring, Verdict } from "../scorer/result.js";

type Value = string | number | boolean | undefined;
type Column = [name: string, valueOf: (verdict: Verdict) => Value];

const fields = (...names: (keyof Verdict)[]) =>
  names.map((name): Column => [name, (verdict) => verdict[name] as Value]);

const COLUMNS: Column[] = [
  ...fields("suite", "vendor", "case", "loop", "subset"),
  ["passed", (verdict) => !hasFailed(verdict)],
  ...fields("outcome", "status", "finish", "attempts", "expected_tool_call", "called", "calls"),
  [
    "passed_checks",
    ({ checks }) =>
      Object.keys(checks)
        .filter((id) => checks[id]?.passed)
        .join(" "),
  ],
  ["failed_checks", (verdict) => failedChecks(verdict).join(" ")],
  [
    "reasons",
    ({ checks }) =>
      Object.values(checks)
        .flatMap(({ reason }) => reason ?? [])
        .join("; "),
  ],
  ["faults", ({ faults }) => faults.map(({ id }) => id).join(" ")],
  ["evidence", ({ faults }) => faults[0]?.evidence],
  ["extracted", ({ checks }) => checks.answer?.extracted],
  ...fields("file", "line"),
];

/** Figures of a whole recording, which no sample has. */
const POOLED = ["bleu", "trigger_similarity", "argument_agreement"];

/** A row per sample, with a last column for each graded metric. */
export function* csvLines({ report, verdicts }: Scoring): Generator<string> {
  const metrics = report.suites.flatMap(({ vendors }) =>
    vendors.flatMap((vendor) => Object.entries(vendor.metrics)),
  );
  const graded = unique(
    metrics.flatMap(([id, { hits, num }]) =>
      num > 0 && hits === undefined && !POOLED.includes(id) ? [id] : [],
    ),
  );
  const columns = [
    ...COLUMNS,
    ...graded.map((id): Column => [id, ({ scores }) => scores && own(scores, id)]),
  ];
  yield lineOf(columns.map(([name]) => name));
  for (const verdict of verdicts) yield lineOf(columns.map(([, read]) => read(verdict)));
}

const lineOf = (values: Value[]) => `${values.map(cellOf).join(",")}\n`;

function cellOf(value: Value): string {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet runs a cell that starts like a formula, and shows one after an apostrophe as text.
  const text = printable(value).replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\n])/, "'");
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
