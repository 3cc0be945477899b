import type { Json, JsonObject } from "../../base/json.js";
import { asArray, asNumber, asObject, asString } from "../../base/json.js";
import { apiAt } from "../wire/apis.js";
import { ENTRY_TOO_LARGE } from "./entry-size.js";
import { responseOf } from "./http-body.js";
import type { Importer } from "./importer.js";
import { undoLatin1 } from "./latin1.js";
import { type LogEntry, type LoggedReply, NOT_CHAT } from "./logged.js";

/** How browsers and mitmproxy describe a request that was ended on the client's side. */
const CLIENT_FAILURE =
  /abort|cancel|blocked|client (disconnected|closed)|connection killed|ERR_(FAILED|INTERNET_DISCONNECTED|NETWORK_CHANGED)/i;

/** The HTTP archives that browsers and debugging proxies export. */
export const har: Importer = {
  name: "HAR",
  recognises: (head) => /^\{\s*"log"\s*:\s*\{/.test(head),
  async *exchangesIn(chunks) {
    const { entriesIn } = await import("./har-entries.js");
    let line = 0;
    for await (const { entry, isTooLarge } of entriesIn(chunks)) {
      line++;
      const { url = "" } = asObject(entry.request);
      if (!isTooLarge) yield exchangeOf(entry);
      // A browser's archive also has the page's videos and downloads.
      else if (url && !apiAt(String(url))) yield { skipped: NOT_CHAT };
      else yield { line, problem: `the entry is ${ENTRY_TOO_LARGE}. Remove it` };
    }
  },
};

function exchangeOf(entry: JsonObject): LogEntry {
  const request = asObject(entry.request);
  // A browser's preflight has the chat API's URL too.
  if (request.method === "OPTIONS") return { skipped: NOT_CHAT };
  const time = asNumber(entry.time) ?? -1;
  return {
    url: asString(request.url),
    headers: headersOf(request.headers),
    text: asString(asObject(request.postData).text) ?? "",
    started_at: asString(entry.startedDateTime),
    timing: { total_ms: time >= 0 ? Math.round(time) : undefined },
    ...replyOf(asObject(entry.response), asArray(entry._eventSourceMessages)),
  };
}

function replyOf(response: JsonObject, events: Json[]): LoggedReply {
  const status = asNumber(response.status) ?? 0;
  const failure = asString(response._error) ?? asString(response._failureText) ?? "";
  const aborted = CLIENT_FAILURE.test(failure) ? "the client ended the request" : undefined;
  if (status <= 0)
    return failure ? { error: { kind: "connection", message: failure }, unjudged: aborted } : {};

  const { text, encoding, size, mimeType } = asObject(response.content);
  if (typeof text !== "string" || !text) {
    const mayBeCut = events.length > 0 ? "the file holds only part of the stream" : undefined;
    return { response: { status, body: streamOf(events) }, mayBeCut: aborted ?? mayBeCut };
  }
  const headers = headersOf(response.headers);
  const reply = responseOf(
    status,
    joinChunks(text, encoding) ?? bodyOf(text, encoding, headers["content-type"] ?? asString(mimeType)),
    headers,
  );
  const isShort = (asNumber(size) ?? 0) > Buffer.byteLength(reply.response?.body ?? "");
  return { ...reply, mayBeCut: aborted ?? (isShort ? "the file holds only part of the reply" : undefined) };
}

/** Polly.JS stores a compressed body as a JSON list of chunks: in base64, or in hex before version 6. */
function joinChunks(text: string, encoding: Json | undefined): Buffer | undefined {
  if (!/^\["[\w+/=",]+"\]$/.test(text)) return undefined;
  const chunks = text.slice('["'.length, -'"]'.length).split('","');
  const isHex = encoding !== "base64" && chunks.every((chunk) => /^[\da-f]+$/.test(chunk));
  return Buffer.concat(chunks.map((chunk) => Buffer.from(chunk, isHex ? "hex" : "base64")));
}

function bodyOf(text: string, encoding: Json | undefined, type = ""): string | Buffer {
  if (encoding !== "base64") return /charset="?utf-?8/i.test(type) ? text : undoLatin1(text);
  const bytes = Buffer.from(text, "base64");
  return /charset="?(iso-8859-1|latin-?1)\b/i.test(type) ? undoLatin1(bytes.toString("latin1")) : bytes;
}

/** Chrome keeps a stream's events apart from its body. A sanitised export leaves out their data. */
function streamOf(events: Json[]): string {
  const texts = events.map(asObject).map(({ eventName, data }) => {
    if (typeof data !== "string") return "";
    const name = eventName && eventName !== "message" ? `event: ${asString(eventName)}\n` : "";
    return `${name}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
  });
  return texts.join("");
}

function headersOf(list: Json | undefined): Record<string, string> {
  const pairs = asArray(list).map(asObject);
  const named = pairs.map(({ name, value }) => [asString(name)?.toLowerCase() ?? ":", asString(value) ?? ""]);
  // HTTP/2 pseudo-headers hold the host and path, which are not secret.
  return Object.fromEntries(named.filter(([name]) => !name?.startsWith(":")));
}
