import { asObject, type Json, tryParse } from "../../base/json.js";
import { itemsOf } from "../../base/json-text.js";
import { isEventStream } from "../trace/format.js";
import { statusInError } from "../wire/body-shape.js";
import { innerError } from "../wire/payloads.js";
import type { LoggedReply } from "./logged.js";

/** An HTTP status, as a number or in a string. */
export const statusOf = (value: Json | undefined) =>
  typeof value !== "object" && /^[2-5]\d\d$/.test(String(value)) ? Number(value) : undefined;

/** nginx's status for a client that hung up, which gateways also use. */
export const CLIENT_CLOSED = 499;

/** A reply that a program wrote into its log, given as JSON text: the body, a string of it, or a stream's events. */
export function rewrittenReply(text: string | undefined, status: number | undefined): LoggedReply {
  if (status === CLIENT_CLOSED) return { unjudged: "the client ended the request" };
  const body = bodyOf(text ?? "null");
  const value = asObject(tryParse(body));
  if (status === undefined && innerError(value)) {
    // If the status were assumed to be 200, the vendor would be blamed for an error inside a successful response.
    const inner = statusInError(value);
    return inner ? rewrittenReply(text, inner) : { unjudged: "an error is logged without its HTTP status" };
  }
  // A logger's length limit cuts at any point, so a stream that stops exactly between events was cut by the vendor.
  const isAsSent = isEventStream(body) ? /\n\r?\n$/.test(body) : status !== undefined && /^\s*</.test(body);
  const mayBeCut = isAsSent || !body ? undefined : "the reply is cut, or is not the API's body";
  return { response: { status: status ?? 200, body }, mayBeCut };
}

function bodyOf(text: string): string {
  if (text.startsWith("["))
    return itemsOf(text)
      .map((event) => `data: ${unquoted(event)}\n\n`)
      .join("");
  return text === "null" ? "" : unquoted(text);
}

/** Logs keep a body as an object, or as a string of its text. */
export const unquoted = (text: string): string => (text.startsWith('"') ? JSON.parse(text) : text);
