import { InputError } from "../../base/errors.js";
import { isRefusal, isSuccess } from "../../base/http-status.js";
import { readEntries } from "../../formats/import/read.js";
import { dueStep } from "../../formats/labels/next-step.js";
import type { Labels, Trace } from "../../formats/trace/format.js";
import { recordingFiles } from "../../formats/trace/paths.js";
import { decodeReply } from "../../formats/wire/decode.js";
import type { Outcome } from "../../formats/wire/reply.js";
import type { Case } from "../suite/case.js";

/** What a file already holds of one sample. */
export interface EarlierSample {
  attempts: number;
  hasTimedOut?: boolean;
  /** Set if the last attempt that ran to its end gave a final answer. */
  outcome?: Outcome;
  /** Whether that answer is to the request that would be sent now. */
  isCurrent?: boolean;
  /** The id of the step that is due after that answer. */
  nextId?: string;
}

export interface Earlier {
  /** By case id, and then by loop. */
  cases: Map<string, { loops: Map<number, EarlierSample>; labels: Labels }>;
  /** The addresses that gave final answers. */
  urls: Set<string>;
  lastStartedAt?: string;
}

/** A final answer is one that sending again would not change. */
export function isFinal({ response, error }: Pick<Trace, "response" | "error">): boolean {
  return !error && response !== undefined && (isSuccess(response.status) || isRefusal(response.status));
}

/** The traces of one vendor and suite in the files of a recording. */
export async function* earlierTraces(path: string, vendor: string, suite: string): AsyncGenerator<Trace> {
  for (const file of recordingFiles(path)) {
    for await (const entry of readEntries({ path: file, name: file, content: "lines" })) {
      if (entry.type === "problem")
        throw new InputError(`${file}:${entry.line}: ${entry.problem}. Then run it again.`);
      if (entry.type === "trace" && entry.trace.vendor === vendor && entry.trace.suite === suite)
        yield entry.trace;
    }
  }
}

/** `compare` checks each final answer against today's suite, and may overrule what the trace says of itself. */
export async function readEarlier(
  path: string,
  vendor: string,
  suite: string,
  compare?: (trace: Trace) => Partial<EarlierSample>,
): Promise<Earlier> {
  const earlier: Earlier = { cases: new Map(), urls: new Set() };
  const answered = (trace: Trace) => {
    if (trace.request.url) earlier.urls.add(trace.request.url);
    const reply = decodeReply(trace);
    return { outcome: reply.outcome, nextId: dueStep(trace.case, reply), ...compare?.(trace) };
  };
  for await (const trace of earlierTraces(path, vendor, suite)) {
    const known = earlier.cases.get(trace.case.id) ?? { loops: new Map(), labels: trace.case };
    earlier.cases.set(trace.case.id, known);
    if ((trace.started_at ?? "") > (earlier.lastStartedAt ?? "")) earlier.lastStartedAt = trace.started_at;

    const last = known.loops.get(trace.loop);
    // A line that stands twice counts once.
    if (last && trace.attempt <= last.attempts) continue;
    const sample = trace.error?.kind === "interrupted" ? last : isFinal(trace) ? answered(trace) : undefined;
    known.loops.set(trace.loop, {
      ...sample,
      attempts: trace.attempt,
      hasTimedOut: trace.error?.kind === "timeout",
    });
    known.labels = { ...trace.case, messages: undefined };
  }
  return earlier;
}

/** How many samples of these cases have a final answer, and how many are due, the steps of conversations included. */
export function countAnswers(
  earlier: Earlier,
  cases: Case[],
  loops: number,
): { answered: number; due: number } {
  const counts = { answered: 0, due: 0 };
  for (let loop = 1; loop <= loops; loop++) {
    const ids = new Set(cases.map(({ labels }) => labels.id));
    for (const id of ids) {
      const { outcome, nextId } = earlier.cases.get(id)?.loops.get(loop) ?? {};
      if (outcome) counts.answered++;
      if (nextId) ids.add(nextId);
    }
    counts.due += ids.size;
  }
  return counts;
}
