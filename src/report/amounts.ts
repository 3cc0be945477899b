import { amount } from "../base/format.js";

/** Formats all costs of one table with the decimals that the smallest needs, so that they compare at a glance. */
export function costFormat(costs: (number | null | undefined)[]): (cost: number) => string {
  const decimals = amount(Math.min(1, ...costs.map((cost) => cost || 1))).split(".")[1]?.length;
  return (cost) => cost.toFixed(decimals);
}
