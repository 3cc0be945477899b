import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { membersOf } from "../../base/json-text.js";
import type { Appender } from "../../formats/trace/append.js";
import type { Trace, TraceResponse } from "../../formats/trace/format.js";
import { decodeReply } from "../../formats/wire/decode.js";
import { hasStreamEnded } from "../../formats/wire/stream-end.js";
import { messagesIn } from "../../formats/wire/turns.js";
import type { About } from "../capture/capture.js";
import { capture } from "../capture/capture.js";
import { newAgent } from "../capture/http.js";
import { Breaker } from "./breaker.js";
import type { Endpoint } from "./endpoint.js";
import { Notices } from "./notices.js";
import type { Recorded, SendOptions } from "./options.js";
import type { Task, Workload } from "./plan.js";
import { isFinal } from "./resume.js";
import { retryDelay } from "./retry.js";

type Tally = Pick<Recorded, "sent" | "unanswered" | "stopped">;

/** Sends the tasks, some at once, and appends every attempt as it ends. */
export async function sendAll(
  tasks: Task[],
  workload: Workload,
  endpoint: Endpoint,
  file: Appender,
  options: SendOptions,
): Promise<Tally> {
  const { concurrency = 5, timeout = 600, retries = 3, onProgress } = options;
  const dispatcher = newAgent();
  const breaker = new Breaker();
  const notices = new Notices(workload.header.vendor, options.onWarning);
  const halt = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, halt.signal]) : halt.signal;
  setMaxListeners(0, signal);
  const inFlight = new Set<Promise<unknown>>();
  const tally = { sent: 0, unanswered: 0, lastFailure: "", shortage: "" };
  const isWhole = (response: TraceResponse) => hasStreamEnded(response, endpoint.format.format);

  const attemptOnce = async (task: Task, text: string): Promise<Trace> => {
    const about = { ...aboutOf(task, workload, endpoint), concurrency };
    const trace = await capture(file, about, { ...endpoint, text }, { dispatcher, timeout, signal, isWhole });
    breaker.see(trace, workload.objection?.(trace));
    notices.answered(trace);
    if (!isFinal(trace)) tally.lastFailure = decodeReply(trace).problem?.message ?? "";
    return trace;
  };
  const mayGoOn = async () => {
    // Errors come back faster than answers, so the requests in flight may yet show that all is well.
    while (breaker.isOpen && inFlight.size > 0) await Promise.allSettled(inFlight);
    return !breaker.isOpen && !signal.aborted;
  };
  /** Gives the last attempt. */
  const sendSample = async (task: Task) => {
    const text = endpoint.bodyOf(task.testCase);
    for (let retry = 0; ; retry++) {
      const flight = attemptOnce({ ...task, attempt: task.attempt + retry }, text);
      inFlight.add(flight);
      const trace = await flight.finally(() => inFlight.delete(flight));
      const delay = retry < retries && !breaker.isOpen ? retryDelay(trace, retry) : undefined;
      if (delay === undefined) return trace;
      notices.waiting(trace, delay);
      await sleep(delay, null, { signal }).catch(() => {});
      if (!(await mayGoOn())) return trace;
    }
  };
  const stack = tasks.toReversed();
  let workers = Math.floor(Math.min(concurrency, tasks.length));
  const work = async () => {
    for (let task = stack.pop(); task && (await mayGoOn()); task = stack.pop()) {
      const trace = await sendSample(task);
      if (trace.error?.kind === "interrupted" && !signal.aborted) {
        // This machine cannot hold so many connections, so the task is left to the other workers.
        stack.push({ ...task, attempt: trace.attempt + 1 });
        if (workers > 1) notices.fewerAtOnce();
        else tally.shortage = trace.error.message;
        break;
      }
      if (!isFinal(trace)) tally.unanswered++;
      tally.sent++;
      onProgress?.({ done: tally.sent, total: tasks.length, failed: tally.unanswered });
    }
    workers--;
  };

  onProgress?.({ done: 0, total: tasks.length, failed: 0 });
  await Promise.all(Array.from({ length: workers }, () => work().catch((error) => halt.abort(error))));
  await dispatcher.destroy();
  if (halt.signal.aborted) throw halt.signal.reason;

  const { sent, unanswered, lastFailure, shortage } = tally;
  const whyStopped = () => {
    if (signal.aborted) return "it was interrupted. Run it again to resume.";
    if (shortage)
      return `this machine can open no connection: ${shortage}. Raise ulimit -n, and run it again.`;
    if (breaker.isOpen || (breaker.complaint && sent < 3)) return breaker.complaint;
    const isAllUnanswered = unanswered === workload.cases.length * workload.loops;
    return isAllUnanswered ? `no request was answered. The last failure was ${lastFailure}` : undefined;
  };
  return { sent, unanswered, stopped: whyStopped() };
}

/** What a trace says besides the exchange itself. */
function aboutOf({ testCase, loop, attempt }: Task, { header }: Workload, { api, format }: Endpoint): About {
  const { plan, ...names } = header;
  const messages = api.isChat ? undefined : messagesIn(membersOf(testCase.body));
  return { ...names, loop, attempt, plan, ...format, case: { ...testCase.labels, messages } };
}
