import { OWED_TO_REQUEST } from "../faults/index.js";
import type { Sample } from "../samples/sample.js";
import { wilson } from "../stats/normal.js";
import { addTo, type Counts, jackknife } from "../stats/resample.js";
import type { Definition, Graded, Rate } from "./definitions.js";
import type { Metric, Metrics, Status } from "./result.js";

export const rounded = (value: number) => Math.round(value * 1e6) / 1e6 + 0;

type Estimate = { value: number; low: number; high: number };
type Bar = Pick<Definition, "better" | "threshold" | "failsBeyond">;

export function measureAll(definitions: Definition[], samples: Sample[]): Metrics {
  return Object.fromEntries(definitions.map((definition) => [definition.id, measure(definition, samples)]));
}

export function measure(definition: Definition, samples: Sample[]): Metric {
  const metric = "hit" in definition ? measureRate(definition, samples) : measureGraded(definition, samples);
  return metric.num > 0 ? { ...metric, ...definition.extras?.(samples) } : metric;
}

function measureRate(rate: Rate, samples: Sample[]): Metric {
  let hits = 0;
  let num = 0;
  let vendorsMisses = 0;
  for (const sample of samples) {
    const hit = rate.hit(sample);
    if (hit === undefined) continue;
    num++;
    if (hit) hits++;
    const isMiss = hit === (rate.better === "lower");
    if (isMiss && !sample.facts.faults.some((id) => OWED_TO_REQUEST.includes(id))) vendorsMisses++;
  }
  const metric = toMetric(rate, num, num > 0 ? { value: hits / num, ...wilson(hits, num) } : undefined, hits);
  if (rate.graveHit) {
    const grave = samples.reduce((total, sample) => total + Number(rate.graveHit?.(sample) === true), 0);
    const isSpared =
      metric.status === "fail" &&
      toMetric(rate, num, { value: grave / num, ...wilson(grave, num) }).status !== "fail";
    return isSpared ? { ...metric, status: "warn", note: `${hits - grave} of these only warn` } : metric;
  }
  const isOwed =
    vendorsMisses === 0 &&
    rate.isCompared !== false &&
    (metric.status === "fail" || metric.status === "warn");
  return isOwed ? { ...metric, status: "warn", note: "every miss is owed to the request" } : metric;
}

function measureGraded(graded: Graded, samples: Sample[]): Metric {
  const cases: Counts[] = [];
  let num = 0;
  let last = undefined as string | undefined;
  for (const sample of samples) {
    const counts = graded.counts(sample);
    if (!counts) continue;
    if (sample.case !== last) cases.push([]);
    addTo(cases.at(-1) ?? [], counts);
    [num, last] = [num + 1, sample.case];
  }
  return toMetric(graded, num, num > 0 ? jackknife(cases, graded.statistic) : undefined);
}

export function toMetric(bar: Bar, num: number, estimate: Estimate | undefined, hits?: number): Metric {
  const { threshold } = bar;
  if (!estimate) return { value: null, hits, num, threshold, status: "none" };
  const { value, low, high } = estimate;
  return {
    value: rounded(value),
    hits,
    num,
    low: rounded(low),
    high: rounded(high),
    threshold,
    status: statusOf(bar, estimate),
  };
}

/** `pass` if the value meets the threshold, `fail` if the whole interval misses it, and `warn` between. */
function statusOf(
  { better, threshold, failsBeyond = threshold }: Bar,
  { value, low, high }: Estimate,
): Status {
  if (threshold === undefined || failsBeyond === undefined) return "none";
  if (better === "lower") return value <= threshold ? "pass" : low > failsBeyond ? "fail" : "warn";
  return value >= threshold ? "pass" : high < failsBeyond ? "fail" : "warn";
}
