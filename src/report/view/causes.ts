import { groupBy, sum, unique } from "../../base/collections.js";
import { whole } from "../../base/format.js";
import { count } from "../../base/text.js";
import type { Report, SuiteResult, VendorResult, VendorVerdict } from "../../scorer/result.js";
import { faultTitle, isDefect } from "../findings.js";
import { viewOf } from "./table.js";

const MAIN_CAUSES = 3;

/** One vendor in one suite. */
export type VendorInSuite = { suite: SuiteResult; vendor: VendorResult };

/**
 * The faults behind the verdict, then the defects by how far they exceed the baseline's rate. Only where its verdict needs
 * explaining and there are none, those that it shares with the baseline, or else its commonest note.
 */
export function mainCauses(name: string, entries: VendorInSuite[], report: Report, verdict: VendorVerdict) {
  const faults = [...groupBy(entries.flatMap(countsOf), ({ id }) => id)].map(([id, counts]) => {
    const total = (key: "affected" | "samples" | "baseAffected" | "baseSamples" | "excess") =>
      sum(counts.map((each) => each[key]));
    const beside = `of ${whole(total("samples"))}, against ${whole(total("baseAffected"))} of ${whole(total("baseSamples"))} at the baseline`;
    return {
      id,
      isDefect: isDefect(report, id),
      excess: total("excess"),
      title: `${isDefect(report, id) ? "" : "Note: "}${faultTitle(report, id)}`,
      extent: [count(total("affected"), "sample"), ...(total("baseAffected") > 0 ? [beside] : [])].join(" "),
      view: viewOf({ vendor: name, fault: id }),
    };
  });
  faults.sort((a, b) => b.excess - a.excess);
  const defects = faults.filter((fault) => fault.isDefect);
  const own = defects.filter(({ excess }) => excess > 0);
  const candidates = verdict === "fail" || verdict === "warn" ? [own, defects, faults.slice(0, 1)] : [own];
  const behindVerdict = entries.flatMap(
    ({ vendor }) => (vendor.verdict === verdict && vendor.causes?.[0]) || [],
  );
  const leading = behindVerdict.flatMap((id) => faults.filter((fault) => fault.id === id));
  return unique([...leading, ...(candidates.find(({ length }) => length > 0) ?? [])]).slice(0, MAIN_CAUSES);
}

function countsOf({ suite, vendor }: VendorInSuite) {
  const baseline = vendor.comparison && suite.vendors.find(({ name }) => name === suite.baseline);
  const samples = vendor.samples;
  const baseSamples = baseline?.samples ?? 0;
  return Object.entries(vendor.faults).map(([id, affected]) => {
    const baseAffected = baseline?.faults[id] ?? 0;
    const excess = affected - (baseAffected * samples) / (baseSamples || 1);
    return { id, affected, samples, baseAffected, baseSamples, excess };
  });
}
