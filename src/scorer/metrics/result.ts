/** How metrics stand in `report.json`. */

export type Metrics = Record<string, Metric>;
export type Status = "pass" | "warn" | "fail" | "none";

export interface Metric {
  /** From 0 to 1, or null when `num` is 0: not run. */
  value: number | null;
  hits?: number;
  num: number;
  /** A 95% interval. */
  low?: number;
  high?: number;
  threshold?: number;
  status: Status;
  note?: string;
  /** Of a metric that needs a baseline: the baseline's value against itself. */
  noise_floor?: number;
  /** Of `referee_win_rate`. */
  wins?: number;
  ties?: number;
  losses?: number;
}

export interface Difference {
  delta: number;
  p: number;
  status: "worse" | "better" | "same" | "differs";
  /** With `same`: the smallest change that this many samples could have shown, or null for none. */
  detectable?: number | null;
  /** Of `output_distance`: what it was read from, on how many cases, and the baseline's distance from itself. */
  method?: "logprobs" | "answers";
  cases?: number;
  noise_floor?: number;
}

export interface MetricInfo {
  title: string;
  better: "higher" | "lower" | "neither";
}
