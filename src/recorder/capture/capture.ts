/** The recorder's core: one exchange, sent and appended as it went. It interprets nothing. */

import { inMiB, LIMITS } from "../../base/limits.js";
import type { Appender } from "../../formats/trace/append.js";
import type { NewTrace, Trace } from "../../formats/trace/format.js";
import { traceLine } from "../../formats/trace/format.js";
import { redact } from "../../formats/trace/redact.js";
import type { Attempt, AttemptOptions, OutgoingRequest } from "./send.js";
import { KEPT_OF_TOO_LARGE, send } from "./send.js";

/** Whose exchange it is, and what it is judged by. */
export type About = Omit<NewTrace, keyof Attempt | "request" | "redacted">;

interface CapturedRequest extends OutgoingRequest {
  secrets: string[];
  /** Those of the headers that the trace lists, if not all. */
  listedHeaders?: Record<string, string>;
}

/**
 * Sends a request, appends its trace without `secrets`, and gives back what was written. A caller that
 * can number an attempt only once it has ended gives `about` as a function, whose result is appended at once.
 */
export async function capture(
  file: Appender,
  about: About | ((attempt: Attempt) => About & Attempt),
  request: CapturedRequest,
  options: AttemptOptions,
): Promise<Trace> {
  const { url, listedHeaders: headers = request.headers, text, secrets } = request;
  const attempt = await send(request, options);
  const exchange = typeof about === "function" ? about(attempt) : { ...about, ...attempt };
  const trace = append(file, redact({ ...exchange, request: { url: url.href, headers, text } }, secrets));
  // The caller has the request already, and parsing it would slow the recording.
  return { ...trace, request: { body: {} }, requestText: () => trace.request.text };
}

function append(file: Appender, trace: NewTrace): NewTrace {
  const line = traceLine(trace);
  const { response, timing } = trace;
  if (!response || response.body.length <= KEPT_OF_TOO_LARGE || Buffer.byteLength(line) <= LIMITS.lineBytes) {
    file.append(line);
    return trace;
  }
  // Escapes can make a body six times as long, and no reader would take the line.
  return append(file, {
    ...trace,
    response: { ...response, body: response.body.slice(0, KEPT_OF_TOO_LARGE), body_base64: undefined },
    error: {
      kind: "connection",
      message: `the trace is longer than the limit of ${inMiB(LIMITS.lineBytes)}`,
    },
    timing: { ...timing, chunks: undefined },
  });
}
