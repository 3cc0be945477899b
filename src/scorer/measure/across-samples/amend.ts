/** The only changes that are made to a sample after its own trace was judged. */

import { memoized } from "../../../base/collections.js";
import { failedChecks, hasFailed } from "../../../base/verdicts.js";
import type { Check, CheckResult } from "../../checks/check.js";
import type { Blame } from "../../faults/fault.js";
import type { FaultId } from "../../faults/ids.js";
import { type FoundFault, rootCauseFirst } from "../../faults/index.js";
import { type Detail, detailOf, type Facts, type Sample } from "../../samples/sample.js";

/** `replaced` are the faults that this one explains. */
export function addFault(sample: Sample, fault: FoundFault, ...replaced: FaultId[]): void {
  amend(sample, ({ faults }) => ({
    faults: rootCauseFirst([...faults.filter(({ id }) => id !== fault.id && !replaced.includes(id)), fault]),
  }));
}

/** A check that the sample has failed already stays failed. */
export function addResult(sample: Sample, { id, metrics }: Check, result: CheckResult): void {
  if (sample.facts.failed.includes(id)) return;
  const hits = Object.fromEntries(metrics.map((metric) => [metric.id, result.passed]));
  amend(sample, ({ checks }) => ({ checks: { ...checks, [id]: result } }), hits);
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

export function setBlame(sample: Sample, blame: Blame, cause?: FaultId): void {
  sample.facts = sharedFacts(JSON.stringify({ ...sample.facts, blame, cause }));
}

const sharedFacts = memoized(10_000, (text): Facts => JSON.parse(text));

function amend(
  sample: Sample,
  change: (detail: Detail) => Partial<Detail>,
  hits: Partial<Facts["hits"]> = {},
): void {
  const before = detailOf(sample);
  const detail = { ...before, ...change(before) };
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
