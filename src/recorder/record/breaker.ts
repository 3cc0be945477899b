import { isRefusal, isSuccess } from "../../base/http-status.js";
import type { Trace } from "../../formats/trace/format.js";
import { decodeReply } from "../../formats/wire/decode.js";
import type { Problem } from "../../formats/wire/reply.js";

/** Failures in a row: few before anything has worked, and more once something has. */
const AT_THE_START = 3;
const LATER = 25;

const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|SSL|TLS|self.signed/i;
// Some vendors answer a wrong key or model with 400, 503 or even 200.
const WRONG_KEY =
  /(invalid|incorrect|missing).{0,20}api.?key|api.?key.{0,20}(invalid|not valid)|unauthori[sz]ed|authentication|login fail/i;
const WRONG_MODEL =
  /model.{0,80}(not (be )?found|not exist|n't exist)|(unknown|invalid|no such|not a valid) model|supported (API )?model|no available channel/i;

/** Tells a wrong key, address or model, which no further request will mend, from failures worth recording. */
export class Breaker {
  #limit = AT_THE_START;
  #inARow = 0;
  /** The vendor's message and what to do, while the last attempt showed such a fault. */
  complaint: string | undefined;

  get isOpen(): boolean {
    return this.#inARow >= this.#limit;
  }

  see(trace: Trace, objection?: string): void {
    if (trace.error?.kind === "interrupted") return;
    const { problem, status } = decodeReply(trace);
    const advice = problem && adviceFor(problem, status ?? 0, trace);
    this.complaint = advice ? `${problem.message}\n${advice}` : objection;
    this.#inARow = this.complaint ? this.#inARow + 1 : 0;
    if (!problem && !objection) this.#limit = LATER;
  }
}

function adviceFor({ kind, message }: Problem, status: number, { response }: Trace): string | undefined {
  const redo = redoAdvice(status);
  if (kind === "no_response" && /Proxy.*\(40[37]\)/.test(message))
    return "Check HTTPS_PROXY and HTTP_PROXY, or name the host in NO_PROXY.";
  if (kind === "no_response")
    return UNREACHABLE.test(message) ? "Check the address, and that the server runs." : undefined;
  if (status >= 300 && status < 400)
    return `Redirects are not followed. It points to ${response?.headers?.location ?? "nowhere"}.`;
  if (WRONG_MODEL.test(message)) return `Check the model's name${redo}.`;
  if ([401, 402, 403].includes(status) || WRONG_KEY.test(message))
    return `Check the key and its account${redo}.`;
  const isPage = kind === "unreadable" && response?.body.trimStart().startsWith("<");
  return status === 404 || status === 405 || isPage
    ? `Check the address, which often ends in /v1, and the model's name${redo}.`
    : undefined;
}

/** A refusal or a success is a final answer, which running the same command again would not send. */
function redoAdvice(status: number): string {
  if (status === 400) return ", and add --redo rejected";
  return isRefusal(status) || isSuccess(status) ? ", and add --redo error" : "";
}
