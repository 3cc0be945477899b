import { groupBy, sum, unique } from "../../base/collections.js";
import { listed } from "../../base/format.js";
import { clip, count } from "../../base/text.js";
import { GRAVEST_FIRST } from "../../base/verdicts.js";
import type { Report, VendorVerdict } from "../../scorer/result.js";
import { mainCauses, type VendorInSuite } from "./causes.js";

const VERBS: Record<VendorVerdict, { one: string; many: string }> = {
  fail: { one: "fails", many: "fail" },
  incomplete: { one: "is incomplete", many: "are incomplete" },
  warn: { one: "has a warning", many: "have warnings" },
  pass: { one: "passes", many: "pass" },
};

/** Each vendor over all suites: the gravest first, and the baseline last. */
export function overview(report: Report) {
  const entries = report.suites.flatMap((suite) => suite.vendors.map((vendor) => ({ suite, vendor })));
  const vendors = [...groupBy(entries, ({ vendor }) => vendor.name)].map(([name, own]) => {
    const verdict = GRAVEST_FIRST.find((each) => own.some(({ vendor }) => vendor.verdict === each)) ?? "pass";
    const models = unique(own.flatMap(({ vendor }) => vendor.models));
    return {
      name,
      verdict,
      isBaseline: name === report.options.baseline,
      samples: count(sum(own.map(({ vendor }) => vendor.samples)), "sample"),
      recorded: own.flatMap(({ vendor }) => vendor.recorded_at?.slice(0, 10) ?? []).sort()[0],
      models: clip(models.length > 3 ? count(models.length, "model") : models.join(", "), 120),
      sentence: sentence(verdict, own, report.suites.length > 1) + shortfall(verdict, own),
      causes: mainCauses(name, own, report, verdict),
    };
  });
  const rank = ({ isBaseline, verdict }: (typeof vendors)[number]) =>
    isBaseline ? GRAVEST_FIRST.length : GRAVEST_FIRST.indexOf(verdict);
  vendors.sort((a, b) => rank(a) - rank(b));
  const judged = vendors.filter(({ isBaseline }) => !isBaseline);
  return { headline: headline(judged.length > 0 ? judged : vendors), vendors };
}

function headline(vendors: { name: string; verdict: VendorVerdict }[]): string {
  const isFew = vendors.length < 3;
  const clauses = [...groupBy(vendors, ({ verdict }) => verdict)].map(([verdict, group]) => {
    const number = group.length === vendors.length ? "all" : group.length;
    const subject = isFew ? listed(group.map(({ name }) => clip(name, 60))) : number;
    return `${subject} ${VERBS[verdict][group.length === 1 ? "one" : "many"]}`;
  });
  return isFew ? clauses.join("; ") : `Of ${vendors.length} vendors, ${listed(clauses)}`;
}

function sentence(verdict: VendorVerdict, own: VendorInSuite[], namesSuite: boolean): string {
  const decider = own.find(({ vendor }) => vendor.verdict === verdict);
  const reason = decider?.vendor.reasons[0];
  if (!decider || !reason) {
    const isCompared = own.some(({ vendor }) => vendor.comparison);
    if (own.every(({ vendor }) => vendor.features))
      return "Every core feature works, and no optional one is ignored or broken.";
    return `It meets every threshold${isCompared ? ", and no metric was found worse than the baseline's" : ""}.`;
  }
  const opening = namesSuite
    ? `In ${decider.suite.name}, ${reason}`
    : reason.charAt(0).toUpperCase() + reason.slice(1);
  const others = sum(own.map(({ vendor }) => vendor.reasons.length)) - 1;
  return `${opening}${others > 0 ? ` (and ${count(others, "more finding")})` : ""}.`;
}

/** `fail` outranks `incomplete`, and must not hide it. */
function shortfall(verdict: VendorVerdict, own: VendorInSuite[]): string {
  const missing = sum(own.map(({ vendor: { samples, planned = 0 } }) => Math.max(0, planned - samples)));
  return verdict === "fail" && missing > 0
    ? ` The recording also lacks ${count(missing, "planned sample")}.`
    : "";
}
