import { groupBy, own, unique } from "../../base/collections.js";
import { minute, whole } from "../../base/format.js";
import { count } from "../../base/text.js";
import type { Change, History, Report } from "../../scorer/result.js";
import { differenceText, faultTitle, metricTitle } from "../findings.js";
import type { Context } from "./context.js";
import { TONES, valueCell } from "./metrics.js";
import type { Cell, Table } from "./table.js";
import { heads, notes } from "./table.js";
import { type VendorAcrossSuites, worstFirst, worstOf } from "./vendors.js";

const LISTED_RUNS = 14;
const LISTED_EVENTS = 12;
/** How many events of a vendor, and changes of an event, the first screen has room for. */
const ON_FIRST_SCREEN = 3;

/** A run by its date, or by its name where that does not tell it from the others. */
export function runLabels({ runs }: History): string[] {
  const dates = runs.map(({ recorded_at }) => recorded_at?.slice(0, 10) ?? "");
  return dates.includes("") || unique(dates).length < dates.length ? runs.map(({ name }) => name) : dates;
}

/** The changes that began with one run are one event. The latest event comes last. */
export function recentEvents(history: History, most: number, report?: Report) {
  const labels = runLabels(history);
  return [...groupBy(history.changes, ({ since }) => since)].slice(-most).map(([run, changes]) => ({
    since: labels[history.runs.findIndex(({ name }) => name === run)],
    tone: worstOf(changes.map(({ status }) => TONES[status])),
    changes: changes.map((change) => describeChange(change, report)),
  }));
}

function describeChange({ id, title, status, before, after }: Change, report: Report | undefined) {
  const figure = ({ value, hits, num }: Change["before"]) => value ?? `${whole(hits)} of ${whole(num)}`;
  const definition = report && (own(report.definitions.faults, id) ?? own(report.definitions.metrics, id));
  return {
    id,
    title: title ?? definition?.title ?? id,
    text: `${figure(before)} before, ${figure(after)} since`,
    tone: TONES[status],
    isMetric: !!report && !!own(report.definitions.metrics, id),
  };
}

/** Since when a vendor has had its latest verdict, if it had another before. A few misses can change that. */
function verdictChange(history: History) {
  const { runs } = history;
  const verdict = runs.at(-1)?.verdict;
  const before = runs.findLastIndex((run) => run.verdict !== verdict);
  if (!verdict || before < 0) return undefined;
  return {
    since: runLabels(history)[before + 1],
    verdict,
    tone: verdict === "incomplete" ? "warn" : verdict,
    text: `${runs[before]?.verdict} before, ${verdict} since`,
  } as const;
}

export function historySummary(history: History, mostEvents: number): string {
  const { runs, changes, latest } = history;
  const labels = runLabels(history);
  const events = unique(changes.map(({ since }) => since)).length;
  const differs = Object.entries(latest).flatMap(([id, { status }]) => (status === "same" ? [] : id));
  const subject = differs.includes("output_distance")
    ? "The latest run's outputs differ"
    : "The latest run differs";
  const flip = verdictChange(history);
  const otherwise = flip ? `The verdict has been ${flip.verdict} since ${flip.since}` : "No change was found";
  const none = differs.length > 0 ? `${subject} from those before` : otherwise;
  const found = events === 0 ? none : `Something changed in ${events} of them`;
  const cut = events > mostEvents ? `, and these are the last ${mostEvents}` : "";
  return `${count(runs.length, "run")}, from ${labels[0]} to ${labels.at(-1)}. ${found}${cut}.`;
}

/** For the first screen: the changes that still hold in a vendor's latest run, and since when. */
export function currentChanges({ name, results }: VendorAcrossSuites, report: Report) {
  const events = results.flatMap(({ suite }) =>
    (suite.histories ?? [])
      .filter(({ runs }) => runs.at(-1)?.name === name)
      .flatMap((history): ReturnType<typeof recentEvents> => {
        const changes = history.changes.filter(
          (change, _, all) => change === all.findLast(({ id }) => id === change.id),
        );
        const flip = changes.length === 0 && verdictChange(history);
        if (!flip) return recentEvents({ ...history, changes }, Infinity, report).toReversed();
        return [{ ...flip, changes: [{ ...flip, id: "verdict", title: "The verdict", isMetric: false }] }];
      })
      .map((event) => ({ ...event, severity: event.tone, suite: suite.name })),
  );
  return worstFirst(events)
    .slice(0, ON_FIRST_SCREEN)
    .map(({ since, tone, changes, suite }) => {
      // A fault or a new name explains the metrics that moved with it.
      const explaining = changes.filter(({ isMetric }) => !isMetric);
      const shown = (explaining.length > 0 ? explaining : changes).slice(0, ON_FIRST_SCREEN);
      const more =
        changes.length > shown.length ? [`and ${count(changes.length - shown.length, "more change")}`] : [];
      return {
        since: `Since ${since}${report.suites.length > 1 ? `, in ${suite}` : ""}`,
        tone,
        text: [...shown.map(({ title, text }) => `${title} (${text})`), ...more].join("; "),
      };
    });
}

export function historiesView({ suite, report, detail }: Context) {
  return suite.histories?.map((history) => {
    const { vendor, runs, latest } = history;
    const ids = unique(runs.flatMap(({ metrics }) => Object.keys(metrics)));
    const shown = runs.slice(-Math.min(LISTED_RUNS, detail.rows));
    const rows = shown.map(({ name, recorded_at, verdict, causes: [cause] = [], metrics }, i): Cell[] => [
      { text: name, notes: notes(recorded_at && minute(recorded_at)) },
      { text: verdict, tone: verdict, notes: notes(cause && faultTitle(report, cause)) },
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
      footnote: `The latest run is compared with all the earlier good runs together.${earlier}`,
    };
    return {
      vendor,
      summary: historySummary(history, LISTED_EVENTS),
      events: recentEvents(history, LISTED_EVENTS, report),
      table,
      isShort: runs.length <= 7,
    };
  });
}
