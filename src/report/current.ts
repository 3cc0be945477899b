import type { RefereePanel } from "../scorer/opinions/referee/result.js";
import type { Report } from "../scorer/result.js";

/** A report as pages and gates see it: without the runs that later ones have replaced. */
export function withoutSuperseded(report: Report): Report {
  const suites = report.suites.map((suite) => {
    const vendors = suite.vendors.filter(({ superseded }) => !superseded);
    const isKept = ({ name }: { name: string }) => vendors.some((vendor) => vendor.name === name);
    const referees = suite.referees?.map(
      (panel) => ({ ...panel, vendors: panel.vendors.filter(isKept) }) as RefereePanel,
    );
    return { ...suite, vendors, referees };
  });
  return { ...report, suites };
}
