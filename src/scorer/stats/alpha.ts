import { sum, tally } from "../../base/collections.js";

type Distance = (a: number, b: number) => number;

export const nominal: Distance = (a, b) => Number(a !== b);
export const interval: Distance = (a, b) => (a - b) ** 2;

/**
 * Krippendorff's alpha (2011, "Computing Krippendorff's Alpha-Reliability"): 1 for full agreement, 0 for chance.
 * A unit holds the values of whoever judged it. Null if the values do not vary.
 */
export function alpha(units: number[][], distance: Distance): number | null {
  const spread = (values: number[]) => {
    const counts = [...tally(values)];
    const total = sum(
      counts.map(([a, many]) => many * sum(counts.map(([b, more]) => more * distance(a, b)))),
    );
    return total / (values.length - 1);
  };
  const pairable = units.filter((values) => values.length > 1);
  const expected = spread(pairable.flat());
  return expected > 0 ? 1 - sum(pairable.map(spread)) / expected : null;
}
