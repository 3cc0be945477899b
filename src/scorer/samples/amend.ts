/** Adds to a sample's verdict what only several samples together can show. */

import { memoized } from "../../base/collections.js";
import { failedChecks, hasFailed } from "../../base/verdicts.js";
import type { Check, CheckResult } from "../checks/check.js";
import type { FaultId } from "../faults/ids.js";
import type { FoundFault } from "../faults/index.js";
import { rootCauseFirst } from "../faults/index.js";
import type { Detail, Facts, Sample } from "./sample.js";

/** `replaced` is a fallback that this fault explains. */
export function addFault(sample: Sample, fault: FoundFault, replaced?: FaultId): void {
  amend(sample, ({ checks, faults }) => ({
    checks,
    faults: rootCauseFirst([...faults.filter(({ id }) => id !== fault.id && id !== replaced), fault]),
  }));
}

/** A check that the sample has failed already stays failed. */
export function addResult(sample: Sample, { id, metrics }: Check, result: CheckResult): void {
  if (sample.facts.failed.includes(id)) return;
  const hits = Object.fromEntries(metrics.map((metric) => [metric.id, result.passed]));
  amend(sample, ({ checks, faults }) => ({ checks: { ...checks, [id]: result }, faults }), hits);
}

/** Takes back a check's result, with the faults that rest on it. */
export function withdraw(sample: Sample, { id, metrics }: Check, faultIds: FaultId[]): void {
  amend(
    sample,
    ({ checks: { [id]: _, ...checks }, faults }) => ({
      checks,
      faults: faults.filter((fault) => !faultIds.includes(fault.id)),
    }),
    Object.fromEntries(metrics.map((metric) => [metric.id, undefined])),
  );
}

const sharedFacts = memoized(10_000, (text): Facts => JSON.parse(text));

function amend(sample: Sample, change: (detail: Detail) => Detail, hits: Partial<Facts["hits"]> = {}): void {
  const detail = change(JSON.parse(sample.detail));
  const { facts } = sample;
  const amended = {
    ...facts,
    hits: { ...facts.hits, ...hits },
    failed: failedChecks(detail),
    hasFailed: hasFailed({ ...facts, ...detail }),
    faults: detail.faults.map(({ id }) => id),
  };
  sample.facts = sharedFacts(JSON.stringify(amended));
  sample.detail = JSON.stringify(detail);
}
