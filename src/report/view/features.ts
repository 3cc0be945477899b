import { own, unique } from "../../base/collections.js";
import type { FeatureResult, Report } from "../../scorer/result.js";
import { faultTitle } from "../findings.js";
import type { Context } from "./context.js";
import type { Cell } from "./table.js";
import { bounded, heads, notes, quiet, vendorHeads, viewOf } from "./table.js";

const MOST_ROWS = 100;

/** Features against vendors. Nothing for a suite without features. */
export function featuresView({ suite, report }: Context) {
  const vendors = suite.vendors.filter(({ features }) => features);
  const names = unique(vendors.flatMap(({ features = {} }) => Object.keys(features)));
  if (names.length === 0) return undefined;
  const rows = names.map((name) => {
    const results = vendors.map(({ features = {} }) => own(features, name));
    const isOptional = results.some((result) => result?.required === false);
    return [
      { text: name, notes: notes(isOptional && "optional") },
      ...results.map((result, i) =>
        result
          ? featureCell(result, report, { suite: suite.name, vendor: vendors[i]?.name ?? "", feature: name })
          : quiet("not run"),
      ),
    ];
  });
  return bounded({ head: [...heads("Feature"), ...vendorHeads(suite, vendors)], rows }, MOST_ROWS);
}

function featureCell(
  { status, verdict, cause, note, form }: FeatureResult,
  report: Report,
  filters: Record<string, string>,
): Cell {
  // An honest refusal and an unknown optional feature pass, but should not look as if they worked.
  const isNeutral = verdict === "pass" && status !== "works";
  return {
    text: status,
    tone: isNeutral ? undefined : verdict,
    isQuiet: isNeutral,
    notes: notes(cause && faultTitle(report, cause), note, form && `as ${form}`),
    view: viewOf(cause ? { ...filters, fault: cause } : filters),
  };
}
