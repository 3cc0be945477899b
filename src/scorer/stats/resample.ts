/**
 * Statistics of graded metrics. Each case gives a list of counts that can be summed, and the metric is a
 * function of the sum: `[score, 1]` for a mean, n-gram counts for corpus BLEU.
 */
import { mean, sum } from "../../base/collections.js";
import { criticalValue, Z_95 } from "./normal.js";
import type { Test } from "./test.js";

export type Counts = number[];
type Statistic = (total: Counts) => number;

const ROUNDS = 9999;
/** More cases are pooled into this many groups, which keeps both methods valid and bounds their cost. */
const MOST_GROUPS = 400;

export function addTo(total: Counts, counts: Counts, weight = 1): Counts {
  for (let i = 0; i < counts.length; i++) total[i] = (total[i] ?? 0) + weight * (counts[i] as number);
  return total;
}

const totalOf = (all: Counts[]): Counts => all.reduce<Counts>((total, each) => addTo(total, each), []);
export const meanOf: Statistic = ([total = 0, num = 0]) => total / num;

function pooled(cases: Counts[]): Counts[] {
  const groups = Array.from({ length: Math.min(cases.length, MOST_GROUPS) }, (): Counts => []);
  for (const [i, counts] of cases.entries()) addTo(groups[i % groups.length] ?? [], counts);
  return groups;
}

/** A 95% interval from the jackknife's standard error over cases (Tukey, 1958). */
export function jackknife(
  cases: Counts[],
  statistic: Statistic,
): { value: number; low: number; high: number } {
  const groups = pooled(cases);
  const total = totalOf(groups);
  const value = statistic(total);
  const without = groups.map((group) => statistic(addTo([...total], group, -1)));
  if (groups.length < 2 || !without.every(Number.isFinite)) return { value, low: 0, high: 1 };
  const centre = mean(without);
  const half = Z_95 * Math.sqrt((groups.length - 1) * mean(without.map((each) => (each - centre) ** 2)));
  return { value, low: Math.max(0, value - half), high: Math.min(1, value + half) };
}

/** A paired permutation test (Noreen, 1989): each round swaps the two sides in a random half of the cases. */
export function permutationTest(vendor: Counts[], baseline: Counts[], statistic: Statistic): Test {
  const ours = pooled(vendor);
  const theirs = pooled(baseline);
  const ourTotal = totalOf(ours);
  const theirTotal = totalOf(theirs);
  const gaps = ours
    .map((counts, i) => addTo([...counts], theirs[i] ?? [], -1))
    .filter((gap) => gap.some((each) => Math.abs(each) > 1e-12));
  const delta = statistic(ourTotal) - statistic(theirTotal);

  const random = seededRandom();
  const deltas = Array.from({ length: gaps.length > 0 ? ROUNDS : 1 }, () => {
    const moved = ourTotal.map(() => 0);
    for (const gap of gaps) if (random() >= 0.5) addTo(moved, gap);
    return statistic(addTo([...ourTotal], moved, -1)) - statistic(addTo([...theirTotal], moved));
  });
  const asExtreme = deltas.filter((each) => Math.abs(each) >= Math.abs(delta) - 1e-12).length;
  return {
    delta,
    p: (asExtreme + 1) / (deltas.length + 1),
    isHigher: delta > 0,
    isInformative: gaps.length > 0,
    detectable(level) {
      // With n cases, no p is below 2 / 2^n.
      if (2 / 2 ** ours.length > level) return null;
      const spread = Math.sqrt(sum(deltas.map((each) => each ** 2)) / deltas.length);
      // Where the sides agree, a drop to 0 must reach enough cases to be told from chance.
      const floor = (Math.ceil(Math.log2(2 / level)) / vendor.length) * statistic(theirTotal);
      return Math.min(1, gaps.length > 0 ? Math.max(criticalValue(level) * spread, floor) : floor);
    },
  };
}

/** Marsaglia's xorshift32 from a fixed seed: the same traces give the same p. */
export function seededRandom(): () => number {
  let state = 0x2545f491;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x9e3779b1) >>> 0) / 2 ** 32;
  };
}
