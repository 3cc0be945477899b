export const Z_95 = 1.959964;

/** P(Z > z), with a relative error under 1.2e-7 (the Chebyshev fit of erfc in Numerical Recipes, 6.2). */
export function upperTail(z: number): number {
  const x = Math.abs(z) / Math.SQRT2;
  const t = 1 / (1 + x / 2);
  const fit = [
    -1.26551223, 1.00002368, 0.37409196, 0.09678418, -0.18628806, 0.27886807, -1.13520398, 1.48851587,
    -0.82215223, 0.17087277,
  ].reduceRight((rest, coefficient) => coefficient + t * rest);
  const tail = (t * Math.exp(fit - x * x)) / 2;
  return z >= 0 ? tail : 1 - tail;
}

/** The z beyond which both tails together hold `level`. */
export function criticalValue(level: number): number {
  let low = 0;
  let high = 10;
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (2 * upperTail(middle) > level) low = middle;
    else high = middle;
  }
  return high;
}

/** The 95% score interval of a rate (Wilson, 1927). */
export function wilson(hits: number, num: number): { low: number; high: number } {
  const z2 = Z_95 ** 2;
  const centre = (hits + z2 / 2) / (num + z2);
  const half = (Z_95 / (num + z2)) * Math.sqrt((hits * (num - hits)) / num + z2 / 4);
  return { low: hits === 0 ? 0 : centre - half, high: hits === num ? 1 : centre + half };
}
