import { isRefusal } from "../../base/http-status.js";
import type { Trace } from "../../formats/trace/format.js";
import { decodeReply } from "../../formats/wire/decode.js";

const LONG_WAIT_MS = 5000;

/** Warnings during a recording. Requests in flight meet the same trouble together, so each is given once. */
export class Notices {
  readonly #given = new Set<string>();
  #waitEndsAt = 0;

  constructor(
    readonly vendor: string,
    readonly onWarning?: (message: string) => void,
  ) {}

  answered({ response }: Trace): void {
    if (isRefusal(response?.status) && response?.body.includes("stream_options"))
      this.#once(
        `it refuses stream_options. To leave that out, add --extra-body '{"stream_options":null}' and --redo rejected.`,
      );
  }

  waiting(trace: Trace, ms: number): void {
    if (ms < LONG_WAIT_MS || Date.now() + ms < this.#waitEndsAt + LONG_WAIT_MS) return;
    this.#waitEndsAt = Date.now() + ms;
    this.onWarning?.(
      `${this.vendor}: waiting ${Math.round(ms / 1000)} s to retry after ${decodeReply(trace).problem?.message}`,
    );
  }

  fewerAtOnce(): void {
    this.#once("this machine ran out of open files or memory, so fewer requests go at once. See ulimit -n.");
  }

  #once(message: string): void {
    if (!this.#given.has(message)) this.onWarning?.(`${this.vendor}: ${message}`);
    this.#given.add(message);
  }
}
