import { unique } from "../../base/collections.js";
import type { CheckResult } from "../../scorer/checks/check.js";
import { MINIMAX_DIFFERENCES } from "../../scorer/checks/minimax-rules.js";
import type { Verdict } from "../../scorer/result.js";

export type Judged = Pick<Verdict, "outcome" | "checks" | "faults" | "scores">;

/** A sample whose verdict changed. `what` is a check, a graded metric, `outcome` or `faults`. */
export interface Flip extends Pick<Verdict, "suite" | "vendor" | "case" | "loop"> {
  changes: { what: string; old: string; new: string; why?: string }[];
}

const stateOf = (result: CheckResult | undefined) =>
  !result ? "not judged" : result.passed ? "passed" : "failed";

export function changesIn(old: Judged, now: Judged, rulesDiffer: boolean): Flip["changes"] {
  const checks = unique([...Object.keys(old.checks), ...Object.keys(now.checks)]).map((id) => {
    const reason = now.checks[id]?.reason ?? old.checks[id]?.reason;
    const rule =
      rulesDiffer && !reason?.includes("MiniMax") ? MINIMAX_DIFFERENCES[id]?.explanation : undefined;
    const why = [reason, rule].filter(Boolean).join("; ") || undefined;
    return { what: id, old: stateOf(old.checks[id]), new: stateOf(now.checks[id]), why };
  });
  const scores = Object.keys(old.scores ?? {})
    .filter((id) => now.scores?.[id] !== undefined)
    .map((id) => ({ what: id, old: String(old.scores?.[id]), new: String(now.scores?.[id]) }));
  const faultsOf = ({ faults }: Judged) => faults.map(({ id }) => id).join(", ") || "none";
  const evidence = (now.faults[0] ?? old.faults[0])?.evidence;

  const outcome = { what: "outcome", old: old.outcome, new: now.outcome, why: evidence };
  const flipped = [outcome, ...checks, ...scores].filter((each) => each.old !== each.new);
  // Faults only explain the other changes, so they are listed only when nothing else changed.
  if (flipped.length > 0 || faultsOf(old) === faultsOf(now)) return flipped;
  return [{ what: "faults", old: faultsOf(old), new: faultsOf(now), why: evidence }];
}
