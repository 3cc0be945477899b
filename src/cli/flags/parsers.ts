/** Parsers of flags' values. Commander puts the flag's name before their messages. */

import { InvalidArgumentError } from "commander";
import type { Price } from "../../scorer/result.js";

export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `from ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };

export const port = wholeNumber(0, 65535);

export function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= 2_000_000) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

/** For a flag that may be repeated. */
export const repeated = (text: string, earlier: string[] = []) => [...earlier, text];

/** For a flag that may be repeated, or hold a list with commas. */
export const list = (text: string, earlier: string[] = []) => [
  ...earlier,
  ...text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean),
];

export function thresholds(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const pairs = list(text).map((pair) => {
    const [, metric, value] = /^([^=]+)=(.+)$/.exec(pair) ?? [];
    if (!metric || Number.isNaN(Number(value)))
      throw new InvalidArgumentError("Write it as schema_accuracy=0.95.");
    return [metric, Number(value)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export function prices(text: string, earlier: Record<string, Price> = {}): Record<string, Price> {
  const [, vendor, input, cached, output] = /^(.+)=([\d.]+)(?:,([\d.]+))?,([\d.]+)$/.exec(text) ?? [];
  if (!vendor)
    throw new InvalidArgumentError(
      "Write it as acme=0.3,0.03,1.2, or without the cached price as acme=0.3,1.2.",
    );
  return {
    ...earlier,
    [vendor]: { input: Number(input), cached: cached ? Number(cached) : undefined, output: Number(output) },
  };
}
