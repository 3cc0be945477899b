export const ALPHA = 0.05;

/** The tests that stay significant when several are made at once (Holm, 1979). */
export function holm<T extends { p: number }>(tests: T[], level = ALPHA): Set<T> {
  const ascending = tests.toSorted((a, b) => a.p - b.p);
  const firstKept = ascending.findIndex(({ p }, rank) => p > level / (tests.length - rank));
  return new Set(firstKept < 0 ? ascending : ascending.slice(0, firstKept));
}
