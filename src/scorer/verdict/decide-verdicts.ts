import { groupBy } from "../../base/collections.js";
import { withRuns } from "../measure/history.js";
import type { ScoredSuite } from "../measure/suite.js";
import { UNPAIRED } from "../measure/vendor.js";
import { NEED_A_BASELINE } from "../metrics/definitions.js";
import type { ScoreOptions } from "../options.js";
import type { SuiteResult } from "../result.js";
import type { Recording } from "../samples/sample.js";
import type { Scan } from "../samples/scan.js";
import { decide, incomplete } from "./vendor-verdict.js";

/** Decides each vendor's verdict in each suite, with the gaps that show only over all its suites. */
export function withVerdicts(
  suites: ScoredSuite[],
  { baseline, thresholds = {}, require = [] }: ScoreOptions,
  { abandoned }: Scan,
): SuiteResult[] {
  const byVendor = groupBy(
    suites.flatMap(({ vendors }) => vendors.map(({ result }) => result)),
    ({ name }) => name,
  );
  const gapsOf = ({ vendor, sources }: Recording) => {
    const results = byVendor.get(vendor) ?? [];
    const isBaseline = vendor === baseline;
    const unmeasured = Object.keys(thresholds).filter(
      (id) =>
        !results.some(({ metrics }) => metrics[id]?.num) && !(isBaseline && NEED_A_BASELINE.includes(id)),
    );
    return incomplete(
      baseline !== undefined && !isBaseline && !results.some(({ comparison }) => comparison) && UNPAIRED,
      ...unmeasured.sort().map((id) => `${id} has a threshold, but no sample measures it`),
      ...require.map(
        (name) =>
          !results.some(({ features = {} }) => Object.hasOwn(features, name)) &&
          `the feature ${name} is required, but no case tests it`,
      ),
      [...sources].some((source) => abandoned.has(source)) &&
        "a file was given up for too many unreadable lines",
    );
  };
  return suites.map(({ result: { name, baseline, ...rest }, vendors: measured, histories }) => {
    const vendors = measured.map(({ result: { name, ...figures }, reasons, recording, evidence }) => ({
      name,
      ...decide([...reasons, ...gapsOf(recording)]),
      ...figures,
      evidence,
    }));
    const dated = histories.map((history) => withRuns(history, vendors));
    return { name, baseline, vendors, ...rest, histories: dated.length > 0 ? dated : undefined };
  });
}
