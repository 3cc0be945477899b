import { isRetryable } from "../../base/http-status.js";
import { numberAttempt, type Repeats } from "../../formats/import/repeats.js";
import { openAppender } from "../../formats/trace/append.js";
import { tracePath } from "../../formats/trace/paths.js";
import { secretsOf, shortKeyWarning } from "../../formats/trace/secrets.js";
import { capture } from "../capture/capture.js";
import type { Attempt, AttemptOptions } from "../capture/send.js";
import { lock } from "../record/lock.js";
import { earlierTraces } from "../record/resume.js";
import { invitesRetry } from "../record/retry.js";
import type { ChatRequest, ClientRequest } from "./chat-request.js";
import { withoutLateHangUp } from "./hang-up.js";
import { listedOf, withReadableEncodings } from "./headers.js";

/** `record` keeps a recording's suite name, so a capture pairs with its replays. */
const SUITE = "traffic";

interface TrafficFile {
  path: string;
  /** Sends a request and appends its trace. If that cannot be written, it throws once the exchange is over. */
  record(request: ClientRequest, chat: ChatRequest, options: AttemptOptions): Promise<void>;
  close(): void;
}

/** Opens a vendor's capture, to continue its loops and attempts. */
export async function openTrafficFile(
  out: string,
  vendor: string,
  upstream: URL,
  onWarning: (message: string) => void,
): Promise<TrafficFile> {
  const path = tracePath(out, vendor, SUITE);
  const release = await lock(path);
  try {
    const { repeats, origins } = await readCapture(path, vendor);
    const other = [...origins].find((origin) => origin !== upstream.origin);
    if (other)
      onWarning(
        `${path}: the file already has replies from another address, ${other}. To keep the two apart, use another --vendor.`,
      );
    let hasWarnedOfKey = false;
    const file = await openAppender(path);
    return {
      path,
      async record(request, { format, id, model, text, credentials }, options) {
        const secrets = secretsOf(credentials);
        const shortKey = shortKeyWarning(credentials);
        if (shortKey && !hasWarnedOfKey) onWarning(`${vendor}: ${shortKey}`);
        hasWarnedOfKey ||= Boolean(shortKey);
        // An attempt is numbered in one step with its append, so that two requests cannot get the same number.
        const about = (ended: Attempt) => {
          const attempt = withoutLateHangUp(ended, format);
          const numbers = numberAttempt(repeats, id, leavesLoopOpen(attempt));
          return { vendor, model, suite: SUITE, ...numbers, format, case: { id }, ...attempt };
        };
        const headers = withReadableEncodings(request.headers);
        await capture(
          file,
          about,
          { ...request, headers, listedHeaders: listedOf(headers), text, secrets },
          options,
        );
      },
      close() {
        try {
          file.sync();
        } finally {
          file.close();
          release();
        }
      },
    };
  } catch (error) {
    release();
    throw error;
  }
}

const leavesLoopOpen = ({ response, error }: Attempt) =>
  !response || isRetryable(response.status) || invitesRetry(response) || error?.kind === "interrupted";

async function readCapture(
  path: string,
  vendor: string,
): Promise<{ repeats: Repeats; origins: Set<string> }> {
  const repeats: Repeats = new Map();
  const origins = new Set<string>();
  for await (const trace of earlierTraces(path, vendor, SUITE)) {
    const { case: labels, loop, attempt, response } = trace;
    const { url = "" } = trace.request;
    if (response && URL.canParse(url)) origins.add(new URL(url).origin);
    const last = repeats.get(labels.id);
    // `record` may have written the file, and its lines come in any order.
    if (!last || (loop - last.loop || attempt - last.attempt) > 0)
      repeats.set(labels.id, { loop, attempt, failed: leavesLoopOpen(trace) });
  }
  return { repeats, origins };
}
