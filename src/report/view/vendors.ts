import { groupBy } from "../../base/collections.js";
import { GRAVEST_FIRST } from "../../base/verdicts.js";
import type { Report, SuiteResult, VendorResult, VendorVerdict } from "../../scorer/result.js";

export interface VendorInSuite {
  suite: SuiteResult;
  vendor: VendorResult;
}

/** One vendor, with its result in each suite. */
export interface VendorAcrossSuites {
  name: string;
  verdict: VendorVerdict;
  isBaseline: boolean;
  results: VendorInSuite[];
}

export const worstFirst = <T extends { severity: VendorVerdict }>(all: T[]) =>
  all.toSorted((a, b) => GRAVEST_FIRST.indexOf(a.severity) - GRAVEST_FIRST.indexOf(b.severity));

export const worstOf = (verdicts: (VendorVerdict | undefined)[]) =>
  GRAVEST_FIRST.find((each) => verdicts.includes(each)) ?? "pass";

/** The vendor with the worst verdict comes first, and the baseline last. */
export function vendorsOf(report: Report): VendorAcrossSuites[] {
  const all = report.suites.flatMap((suite) => suite.vendors.map((vendor) => ({ suite, vendor })));
  const rank = ({ isBaseline, verdict }: VendorAcrossSuites) =>
    isBaseline ? GRAVEST_FIRST.length : GRAVEST_FIRST.indexOf(verdict);
  return [...groupBy(all, ({ vendor }) => vendor.name)]
    .map(([name, results]) => ({
      name,
      verdict: worstOf(results.map(({ vendor }) => vendor.verdict)),
      isBaseline: name === report.options.baseline,
      results,
    }))
    .sort((a, b) => rank(a) - rank(b));
}
