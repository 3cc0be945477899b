import { own, unique } from "../../base/collections.js";
import { minute, whole } from "../../base/format.js";
import { count } from "../../base/text.js";
import type { Change, History } from "../../scorer/result.js";
import { differenceText, metricTitle } from "../findings.js";
import type { Context } from "./context.js";
import { TONES, valueCell } from "./metrics.js";
import type { Cell, Table, Tone } from "./table.js";
import { heads, notes } from "./table.js";

const LISTED_RUNS = 14;
const LISTED_CHANGES = 30;

/** A run by its date, or by its name where that does not tell it from the others. */
export function runLabels({ runs }: History): string[] {
  const dates = runs.map(({ recorded_at }) => recorded_at?.slice(0, 10) ?? "");
  return dates.includes("") || unique(dates).length < dates.length ? runs.map(({ name }) => name) : dates;
}

/** What follows the id of the metric or fault, in a sentence for each change. The latest come last. */
export function changeSentences(
  history: History,
  most = LISTED_CHANGES,
): { id: string; text: string; tone?: Tone }[] {
  const labels = runLabels(history);
  const share = ({ hits, num }: Change["before"]) => `${whole(hits)} of ${whole(num)}`;
  return history.changes.slice(-most).map(({ id, since, status, before, after }) => ({
    id,
    text: `since ${labels[history.runs.findIndex(({ name }) => name === since)]}: ${share(before)} before, ${share(after)} since`,
    tone: TONES[status],
  }));
}

export function historySummary(history: History, mostChanges = LISTED_CHANGES): string {
  const { runs, changes } = history;
  const labels = runLabels(history);
  const differs = history.latest.output_distance?.status === "differs";
  const none = differs ? "The latest run's outputs differ from those before" : "No change was found";
  const found = changes.length === 0 ? none : count(changes.length, "change");
  const cut = changes.length > mostChanges ? `, of which these are the last ${mostChanges}` : "";
  return `${count(runs.length, "run")}, from ${labels[0]} to ${labels.at(-1)}. ${found}${cut}.`;
}

export function historiesView({ suite, report, detail }: Context) {
  return suite.histories?.map((history) => {
    const { vendor, runs, latest } = history;
    const ids = unique(runs.flatMap(({ metrics }) => Object.keys(metrics)));
    const shown = runs.slice(-Math.min(LISTED_RUNS, detail.rows));
    const rows = shown.map(({ name, recorded_at, verdict, causes: [cause] = [], metrics }, i): Cell[] => [
      { text: name, notes: notes(recorded_at && minute(recorded_at)) },
      { text: verdict, tone: verdict, notes: notes(cause) },
      ...ids.map((id) => {
        const cell = valueCell(metrics[id]);
        const difference = i === shown.length - 1 ? own(latest, id) : undefined;
        const tested = difference
          ? [{ text: differenceText(difference), tone: TONES[difference.status] }]
          : [];
        return { ...cell, notes: [...(cell.notes ?? []), ...tested] };
      }),
    ]);
    const head = heads("Run", "Verdict", ...ids.map((id) => metricTitle(report, id)));
    const earlier =
      runs.length > shown.length
        ? ` The ${runs.length - shown.length} runs before these are in report.json.`
        : "";
    const table: Table = {
      head,
      rows,
      footnote: `The latest run is tested against the earlier ones, pooled.${earlier}`,
    };
    return {
      vendor,
      summary: historySummary(history),
      changes: changeSentences(history),
      table,
      isShort: runs.length <= 7,
    };
  });
}
