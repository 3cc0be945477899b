/** Charts as plain data, which the page embeds and the PNG files are drawn from. */
import type { Status } from "../../scorer/metrics/result.js";

export const FIGURE_KINDS = ["history", "rates", "loops", "faults", "latency"] as const;

/** Small charts that belong together. */
export interface Figure {
  kind: (typeof FIGURE_KINDS)[number];
  title: string;
  caption: string;
  /** Of each panel, in CSS pixels. */
  height: number;
  panels: Panel[];
}

export type Panel = Ranges | Series | Band;

/** A row per vendor: a point within its range. */
export interface Ranges {
  type: "ranges";
  title: string;
  unit: "%" | "s";
  threshold?: number;
  baseline?: number;
  rows: { label: string; text: string; status: Status; value?: number; low?: number; high?: number }[];
}

/** Lines over loops, or bars stacked by fault. */
export interface Series {
  type: "lines" | "stacks";
  title: string;
  labels: string[];
  /** `colour` keeps a vendor's colour the same in every chart. */
  rows: { label: string; colour: number; values: (number | null)[] }[];
}

/** A value over a vendor's runs, within its interval. */
export interface Band {
  type: "band";
  title: string;
  rows: { label: string; text: string; value?: number; low?: number; high?: number }[];
}
