import { canonical } from "../../base/json.js";
import { count, digest } from "../../base/text.js";
import type { Labels, NewTrace, Trace } from "../../formats/trace/format.js";
import { redactUrl } from "../../formats/trace/redact.js";
import type { Case } from "../suite/case.js";
import type { Endpoint } from "./endpoint.js";
import type { SendOptions } from "./options.js";
import type { Earlier } from "./resume.js";
import { isSameButForKeys } from "./same-request.js";

/** Cases to send to one file. */
export interface Workload {
  path: string;
  /** What every trace of it says. */
  header: Pick<NewTrace, "kind" | "vendor" | "model" | "plan"> & { suite: string };
  /** All that the file may hold, and those to send now. */
  suite: Case[];
  cases: Case[];
  loops: number;
  /** Says why an answer is of no use, and what to do. A few in a row stop the recording. */
  objection?: (trace: Trace) => string | undefined;
}

export interface Task {
  testCase: Case;
  loop: number;
  /** The number of its next attempt. */
  attempt: number;
}

export const NEW_RUN = "--run LABEL starts a new recording";

/** The samples that have no final answer yet, a loop at a time. */
export function tasksOf({ cases, loops }: Workload, earlier: Earlier, { redo = [] }: SendOptions): Task[] {
  return Array.from({ length: loops }, (_, i) => i + 1).flatMap((loop) =>
    cases.flatMap((testCase) => {
      const { attempts = 0, outcome } = earlier.cases.get(testCase.labels.id)?.loops.get(loop) ?? {};
      return !outcome || redo.some((each) => each === outcome)
        ? [{ testCase, loop, attempt: attempts + 1 }]
        : [];
    }),
  );
}

/** Tells whether a trace's request is the one that its case would be sent as now. */
export function requestComparer({ header, suite }: Workload, endpoint: Endpoint): (trace: Trace) => boolean {
  const cases = new Map(suite.map((testCase) => [testCase.labels.id, testCase]));
  // Taking a request's text from its line is slow, and loops repeat it.
  const known = new Map<string, boolean>();
  // Earlier releases sent the null that now leaves this field out.
  const comparable = (text: string) => text.replace(',"stream_options":null', "");
  return (trace) => {
    const testCase = cases.get(trace.case.id);
    if (!testCase || trace.model !== header.model) return false;
    const key = digest(JSON.stringify([trace.case.id, trace.request.body]));
    const isSame =
      known.get(key) ??
      isSameButForKeys(
        comparable(trace.requestText()),
        comparable(endpoint.bodyOf(testCase)),
        endpoint.secrets,
      );
    known.set(key, isSame);
    return isSame;
  };
}

/** A server may have moved, so answers from another address only get a warning. */
export function addressWarning(earlier: Earlier, { url, secrets }: Endpoint): string | undefined {
  const withoutQuery = (address: string) => redactUrl(address, secrets).replace(/\?.*/s, "");
  const now = withoutQuery(url.href);
  const other = [...earlier.urls]
    .filter((address) => URL.canParse(address))
    .map(withoutQuery)
    .find((then) => !isSameButForKeys(then, now, secrets));
  return (
    other && `it holds answers from another address, ${other}, which pool with those from ${now}; ${NEW_RUN}.`
  );
}

/** The recorded cases whose answers stay in the recording. Follow-ups enter no rate, so they may differ. */
function keptCases({ suite, header }: Workload, earlier: Earlier, { redo = [] }: SendOptions) {
  const cases = new Map(suite.map((testCase) => [testCase.labels.id, testCase]));
  return [...earlier.cases].flatMap(([id, { loops, labels }]) => {
    const testCase = cases.get(id);
    const kept = [...loops.values()].filter(
      ({ outcome }) => outcome && !redo.some((each) => each === outcome),
    );
    // A referee's file also keeps its verdicts on other replies.
    if (kept.length === 0 || labels.follow_up || (!testCase && header.kind === "referee")) return [];
    return { id, labels, testCase, isCurrent: kept.every(({ isCurrent }) => isCurrent) };
  });
}

/** Answers to different requests must not pool. Says why a recording cannot be resumed, if it cannot. */
export function findConflict(workload: Workload, earlier: Earlier, options: SendOptions): string | undefined {
  const changed = keptCases(workload, earlier, options).find(({ isCurrent }) => !isCurrent);
  if (!changed) return undefined;
  const what = changed.testCase
    ? "would differ from the one recorded"
    : "is recorded, but no longer in the suite";
  return (
    `the request of case ${JSON.stringify(changed.id)} ${what}. The recording was made on ${dateOf(earlier.lastStartedAt)}. ` +
    `To go on with it, use its suite, model, --api, --stream and --extra-body; ${NEW_RUN}.`
  );
}

export function labelWarning(workload: Workload, earlier: Earlier, options: SendOptions): string | undefined {
  const labelsText = (labels: Labels) => canonical({ ...labels, messages: undefined, judged: undefined });
  const relabelled = keptCases(workload, earlier, options).filter(
    ({ labels, testCase }) => testCase && labelsText(labels) !== labelsText(testCase.labels),
  );
  if (!relabelled[0]) return undefined;
  const which = `${count(relabelled.length, "case")}, such as ${JSON.stringify(relabelled[0].id)}`;
  return `the labels of ${which}, have changed. Traces keep those they were recorded with; ${NEW_RUN}.`;
}

export function dateOf(time: string | undefined): string {
  return time ? `${time.slice(0, 10)} at ${time.slice(11, 16)} UTC` : "an unknown date";
}
