import type { Status } from "../../scorer/metrics/result.js";

export interface Theme extends Record<Status, string> {
  font: string;
  titleFont: string;
  ink: string;
  muted: string;
  grid: string;
  paper: string;
}

const font = 'system-ui, "Segoe UI", sans-serif';

export const LIGHT: Theme = {
  font,
  titleFont: font,
  ink: "#1b2230",
  muted: "#5b6575",
  grid: "#e8ebf0",
  paper: "#ffffff",
  pass: "#17794a",
  warn: "#a86400",
  fail: "#c42b32",
  none: "#3b62c4",
};

export const DARK: Theme = {
  font,
  titleFont: font,
  ink: "#e7eaf0",
  muted: "#9ba5b5",
  grid: "#2a313d",
  paper: "#181d26",
  pass: "#5ccb8f",
  warn: "#e9b24f",
  fail: "#ff8585",
  none: "#8cabff",
};

/** Of middle lightness, so that they serve on both papers. */
const SERIES = [
  "#4c78d8",
  "#e8833a",
  "#2aa198",
  "#c8508f",
  "#8a6bd1",
  "#b9a023",
  "#4fb0e0",
  "#d9534f",
  "#6aa84f",
  "#a0714f",
];

/** An index of -1 stands for "all others". */
export const seriesColour = (index: number) => SERIES[index % SERIES.length] ?? "#98a1b0";
