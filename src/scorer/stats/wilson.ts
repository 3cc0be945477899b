import { Z_95 } from "./normal.js";

/** The 95% score interval of a rate (Wilson, 1927). */
export function wilson(hits: number, num: number): { low: number; high: number } {
  const z2 = Z_95 ** 2;
  const centre = (hits + z2 / 2) / (num + z2);
  const half = (Z_95 / (num + z2)) * Math.sqrt((hits * (num - hits)) / num + z2 / 4);
  return { low: hits === 0 ? 0 : centre - half, high: hits === num ? 1 : centre + half };
}
