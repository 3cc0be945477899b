import { mean, sum } from "../../base/collections.js";
import type { Sides } from "./distance.js";
import { upperTail } from "./normal.js";

/**
 * The two-sided p of the hypothesis that both sides' amounts are alike in every case. This is van Elteren's
 * stratified rank test (1960), on which a few very long replies weigh no more than any others.
 */
export function shiftTest(cases: Sides<number>[]): number {
  const parts = cases.map(({ ours, theirs }) => {
    const sorted = Float64Array.from([...ours, ...theirs]).sort();
    const { length } = sorted;
    const scoreOf = (value: number) =>
      (sorted.indexOf(value) + sorted.lastIndexOf(value) + 1 - length) / (length + 1);
    const spread = mean(Array.from(sorted, (value) => scoreOf(value) ** 2));
    return {
      excess: sum(ours.map(scoreOf)),
      variance: (spread * ours.length * theirs.length) / (length - 1),
    };
  });
  const variance = sum(parts.map((part) => part.variance));
  return variance > 0
    ? 2 * upperTail(Math.abs(sum(parts.map(({ excess }) => excess))) / Math.sqrt(variance))
    : 1;
}
