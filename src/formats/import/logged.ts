/** Turns the exchanges of a log, which has no cases or loops, into traces. */

import { sum } from "../../base/collections.js";
import { whole } from "../../base/format.js";
import { isRetryable, isSuccess } from "../../base/http-status.js";
import { asObject, asString, isTooDeep, type JsonObject, tryParse } from "../../base/json.js";
import { minify } from "../../base/json-text.js";
import { LIMITS } from "../../base/limits.js";
import { count } from "../../base/text.js";
import type { ApiName, NewTrace, Trace } from "../trace/format.js";
import { traceLine } from "../trace/format.js";
import { type Block, blocksOf, type Gap } from "../trace/lines.js";
import { redact } from "../trace/redact.js";
import { clientCredentialsOf, secretsOf } from "../trace/secrets.js";
import { apiAt } from "../wire/apis.js";
import { apiOfBodies } from "../wire/body-shape.js";
import { decodeReply } from "../wire/decode.js";
import { requestForReply } from "../wire/gateway-request.js";
import { countParts, TOO_MANY_PARTS } from "../wire/parts.js";
import { caseIdOf } from "../wire/request-keys.js";
import { vendorOfFile } from "./file-names.js";
import { numberAttempt, type Repeats } from "./repeats.js";
import type { Source } from "./source.js";

/** What a log shows of a request's outcome. Reasons are clauses, for the warning that counts them. */
export interface LoggedReply extends Pick<Trace, "response" | "error"> {
  /** Why the vendor cannot be judged by this entry. Its request can still be sent again. */
  unjudged?: string;
  /** Why the body may be incomplete through no fault of the vendor's. It is judged only if it reads whole. */
  mayBeCut?: string;
}

export interface LoggedExchange extends LoggedReply, Pick<Trace, "started_at" | "timing" | "format"> {
  /** Of the request; it may be only a path. Without it or `format`, the bodies tell the API. */
  url?: string;
  headers?: Record<string, string>;
  text: string;
  /** For when `url` has no host. */
  vendor?: string;
  /** Set where a program wrote the reply out again, and so may have assembled a stream. */
  isRewritten?: boolean;
  /** The fields of the request that the vendor may not have received. A rewritten reply is judged without them. */
  unconfirmed?: string[];
  /** Fields beside the request, which are searched for credentials to mask and never kept. */
  context?: JsonObject;
}

/** Without a `line`, entries are numbered from 1. */
export type LogEntry = Gap | ((LoggedExchange | { passedOver: string }) & { line?: number });

export interface LogOptions {
  repeats?: Repeats;
  /** For a suite: every request is given as it was sent, whatever became of it. */
  requestsOnly?: boolean;
  /** Is told what was passed over, in a clause without a full stop. */
  onWarning?: (message: string) => void;
}

export const NOT_CHAT = "not a request of a chat API";
/** A client's other headers do not change what the vendor is asked. */
const KEPT_HEADERS = ["authorization", "anthropic-beta"];
const NO_REPLY = "the reply is not in the file";

/** The lines of a trace file in which each trace stands where its entry does in the log. */
export async function* logBlocks(
  entries: AsyncIterable<LogEntry>,
  source: Source,
  { repeats = new Map(), requestsOnly, onWarning }: LogOptions,
): AsyncGenerator<Block | Gap> {
  const reasons = new Map<string, number>();
  const gaps: Gap[] = [];
  async function* lines() {
    let line = 0;
    for await (const entry of entries) {
      const blanks = Math.max(0, (entry.line ?? 0) - line - 1);
      line += blanks + 1;
      const made = "text" in entry ? toTrace(entry, source, repeats, requestsOnly) : entry;
      if ("problem" in made) gaps.push(made);
      if ("passedOver" in made) reasons.set(made.passedOver, (reasons.get(made.passedOver) ?? 0) + 1);
      yield Buffer.from("\n".repeat(blanks) + ("case" in made ? traceLine(made) : "\n"));
    }
  }
  for await (const block of blocksOf(lines())) yield* [...gaps.splice(0), block];

  if (reasons.size === 0) return;
  const listed = Array.from(reasons, ([reason, times]) => `${reason} (${whole(times)})`).join("; ");
  onWarning?.(`${source.name}: passed over ${count(sum(reasons.values()), "entry", "entries")}: ${listed}`);
}

function toTrace(
  exchange: LoggedExchange,
  source: Source,
  repeats: Repeats,
  requestsOnly = false,
): NewTrace | { passedOver: string } {
  const { url = "", headers = {}, text, started_at, timing, response, error } = exchange;
  const apiOfUrl = apiAt(url);
  if (url && !apiOfUrl && !exchange.format) return { passedOver: NOT_CHAT };
  const parsed = tryParse(text);
  if (parsed === undefined) return { passedOver: "the request's body is missing or cut" };
  const body = asObject(parsed);
  const format = exchange.format ?? apiOfUrl ?? apiOfBodies(body, response?.body);
  if (!format || isTooDeep(body)) return { passedOver: NOT_CHAT };
  if (countParts(body) > LIMITS.parts) return { passedOver: `the request is ${TOO_MANY_PARTS}` };
  const id = caseIdOf(format, body);
  if (!id) return { passedOver: NOT_CHAT };

  const sent = { format, text: minify(text) };
  const isRewritten = exchange.isRewritten && response && isSuccess(response.status);
  const request =
    isRewritten && !requestsOnly ? requestForReply(sent, response.body, exchange.unconfirmed) : sent;
  const passedOver = !requestsOnly && whyUnjudged(exchange, request.format);
  if (passedOver) return { passedOver };

  const host = URL.canParse(url) ? new URL(url).host : "";
  const vendor = source.vendor ?? (host || exchange.vendor || vendorOfFile(source.path));
  const trace: NewTrace = {
    vendor,
    ...numberAttempt(repeats, `${vendor} ${id}`, !response || isRetryable(response.status)),
    format: request.format,
    case: { id },
    started_at,
    timing,
    ...(requestsOnly ? { error: { kind: "interrupted", message: "" } } : { response, error }),
    request: {
      url: host && apiOfUrl === request.format ? url : undefined,
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => KEPT_HEADERS.includes(name))),
      text: request.text,
    },
  };
  const fields = { context: exchange.context };
  const model = asString(body.model);
  const credentials = clientCredentialsOf({ url: url, headers, text, fields, model });
  return redact(trace, secretsOf(credentials));
}

function whyUnjudged(
  { unjudged, mayBeCut, response, error }: LoggedReply,
  format: ApiName,
): string | undefined {
  if (unjudged || error) return unjudged;
  if (!response) return NO_REPLY;
  if (!isSuccess(response.status)) return undefined;
  if (!response.body.trim()) return mayBeCut ?? NO_REPLY;
  if (!mayBeCut) return undefined;
  const parts = { vendor: "", case: { id: "" }, loop: 1, attempt: 1, request: { body: {} } };
  const { problem } = decodeReply({ ...parts, format, response, requestText: () => "{}" });
  return problem?.kind === "cut" || problem?.kind === "unreadable" ? mayBeCut : undefined;
}
