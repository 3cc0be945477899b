import { join } from "node:path";
import { parseTrace } from "../../src/formats/trace/parse-trace.js";
import { score } from "../../src/index.js";
import { checkTrace } from "../../src/scorer/samples/check-trace.js";
import { loadRulebook } from "../../src/scorer/samples/rulebook.js";
import { folder } from "./index.js";
import { trace } from "./traces.js";

const RULEBOOKS = { standard: await loadRulebook({}), minimax: await loadRulebook({ rules: "minimax" }) };

/** Checks one trace, built as `trace` builds it or given as a line. */
export function judged(parts, rules = "standard") {
  const line = typeof parts === "string" ? parts : JSON.stringify(trace(parts));
  const { reply, detail, facts } = checkTrace(
    parseTrace(JSON.parse(line), () => line),
    RULEBOOKS[rules],
  );
  return { reply, facts, ...detail, ids: detail.faults.map(({ id }) => id) };
}

export async function scorePaths(paths, options) {
  const { report, verdicts } = await score(paths, options);
  const vendors = Object.fromEntries(report.suites[0].vendors.map((vendor) => [vendor.name, vendor]));
  return { report, vendors, verdicts: JSON.parse(JSON.stringify([...verdicts])) };
}

/** Scores these lines as one file. `vendors` are those of the first suite, by name. */
export const scoreLines = (lines, options) =>
  scorePaths([join(folder({ "t.jsonl": lines }), "t.jsonl")], options);

export const passes = ({ checks }) =>
  Object.fromEntries(Object.entries(checks).map(([id, { passed }]) => [id, passed]));
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i + 1));
