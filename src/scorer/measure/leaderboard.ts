import { groupBy, mean, unique } from "../../base/collections.js";
import { naturalOrder } from "../../base/text.js";
import type { Definition } from "../metrics/definitions.js";
import { differencesOf } from "../metrics/differences.js";
import { rounded } from "../metrics/measure.js";
import type { Metric } from "../metrics/result.js";
import type { Leaderboard } from "../result.js";
import { pairCases } from "../samples/pairs.js";
import type { Recording, Sample } from "../samples/sample.js";
import { ALPHA } from "../stats/test.js";
import type { MeasuredVendor } from "./vendor.js";

type Vendor = Pick<MeasuredVendor, "result"> & { recording: Recording };
interface Entry {
  metric: Metric | undefined;
  samples: Sample[];
}

/** A suite is ranked by the first of these that it has. A win rate is no figure of the baseline's. */
const RANKED_BY = [/^accuracy$/, /^referee_(?!win_rate$)/, /^bleu$/, /^f1$/, /^rougeL$/, /^rouge\d$/];

export function leaderboardOf(vendors: Vendor[], definitions: Definition[]): Leaderboard | undefined {
  const [definition] = RANKED_BY.flatMap((pattern) => definitions.filter(({ id }) => pattern.test(id)));
  if (!definition) return undefined;
  const { id } = definition;
  const inSubset = ({ result }: Vendor, name: string) =>
    Object.hasOwn(result.subsets, name) ? result.subsets[name]?.metrics[id] : undefined;
  const names = unique(vendors.flatMap(({ result }) => Object.keys(result.subsets)))
    .filter((name) => vendors.some((vendor) => inSubset(vendor, name)?.num))
    .sort(naturalOrder);
  const bySubset = vendors.map(({ recording }) => groupBy(recording.samples, ({ facts }) => facts.subset));
  const subsets = (names.length > 1 ? names : []).map((name) => ({
    name,
    ranks: ranksOf(
      definition,
      vendors.map((vendor, at) => ({
        metric: inSubset(vendor, name),
        samples: bySubset[at]?.get(name) ?? [],
      })),
    ),
  }));
  return {
    metric: id,
    ranks: ranksOf(
      definition,
      vendors.map(({ result, recording }) => ({ metric: result.metrics[id], samples: recording.samples })),
    ),
    means: vendors.map((vendor) => meanOf(subsets.map(({ name }) => inSubset(vendor, name)))),
    subsets,
  };
}

/**
 * From the highest value down, a vendor shares the rank of the last one that began a rank, unless it is
 * found worse than that one. Any two could have met, so the level is divided among all pairs (Bonferroni).
 */
function ranksOf(definition: Definition, entries: Entry[]): Leaderboard["ranks"] {
  const measured = entries
    .filter(({ metric }) => metric?.num)
    .sort((a, b) => (b.metric?.value ?? 0) - (a.metric?.value ?? 0));
  const level = ALPHA / ((measured.length * (measured.length - 1)) / 2);
  // The fullest recording says which vendors answered the same questions.
  const [fullest] = measured.toSorted((a, b) => b.samples.length - a.samples.length);
  const pairsOf = (a: Entry, b: Entry) => pairCases(a.samples, b.samples).pairs;
  const ranked = measured.filter((entry) => fullest && pairsOf(entry, fullest).length > 0);

  const ranks = new Map<Entry, number>();
  let [leader] = ranked.length > 1 ? ranked : [];
  for (const [place, entry] of ranked.entries()) {
    if (!leader) break;
    const test =
      entry === leader ? undefined : differencesOf([definition], pairsOf(entry, leader))[definition.id];
    if (test?.status === "worse" && test.p <= level) leader = entry;
    ranks.set(entry, ranks.get(leader) ?? place + 1);
  }
  return entries.map((entry) => ranks.get(entry) ?? null);
}

/** The interval joins those of the subsets, by Zou and Donner's method of variance estimates recovery (2008). */
function meanOf(metrics: (Metric | undefined)[]): Leaderboard["means"][number] {
  const all = metrics.flatMap((metric) => {
    const { value, low = 0, high = 1 } = metric ?? {};
    return typeof value === "number" ? [{ value, below: value - low, above: high - value }] : [];
  });
  if (all.length === 0 || all.length < metrics.length) return null;
  const value = mean(all.map((each) => each.value));
  const reach = (side: "below" | "above") => Math.hypot(...all.map((each) => each[side])) / all.length;
  return {
    value: rounded(value),
    low: rounded(value - reach("below")),
    high: rounded(value + reach("above")),
  };
}
