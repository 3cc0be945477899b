import { amount } from "../base/format.js";
import type { VendorResult } from "../scorer/result.js";

/** Formats all costs of one table with the decimals that the smallest needs, so that they compare at a glance. */
export function costFormat(vendors: VendorResult[]): (cost: number) => string {
  const costs = vendors.flatMap(({ performance: { cost } }) => [
    cost?.run || 1,
    cost?.per_thousand_sound || 1,
  ]);
  const decimals = amount(Math.min(1, ...costs)).split(".")[1]?.length;
  return (cost) => cost.toFixed(decimals);
}
