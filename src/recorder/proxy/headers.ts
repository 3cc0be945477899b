import type { IncomingHttpHeaders } from "node:http";
import { DECOMPRESSORS } from "../capture/body.js";
import { joinHeaders } from "../capture/http.js";

type Headers = NodeJS.Dict<string | string[]>;

const HOP_BY_HOP = /^(connection|keep-alive|proxy-(connection|auth.*)|te|trailer|transfer-encoding|upgrade)$/;

const itemsOf = (value: Headers[string] = "") =>
  String(value)
    .toLowerCase()
    .split(/\s*,\s*/);

/** Removes the headers that concern one connection alone (RFC 9110, section 7.6.1). */
export function endToEnd(headers: Headers): Headers {
  const named = itemsOf(headers.connection);
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name) && !named.includes(name)),
  );
}

/** The HTTP client writes `host` and `content-length` anew, and the server has already answered `expect`. */
export function upstreamHeadersOf({
  host,
  expect,
  "content-length": _,
  ...rest
}: IncomingHttpHeaders): Record<string, string> {
  return joinHeaders(endToEnd(rest));
}

/** Offers only encodings that a trace can be decoded from. Some clients offer zstd, which Node 20 lacks. */
export function withReadableEncodings(headers: Record<string, string>): Record<string, string> {
  const offered = itemsOf(headers["accept-encoding"] || "identity");
  const readable = offered.filter((item) => {
    const name = item.replace(/\s*;.*/, "");
    return name === "identity" || DECOMPRESSORS.has(name);
  });
  if (readable.length === offered.length) return headers;
  return { ...headers, "accept-encoding": readable.join(", ") || "identity" };
}

const LISTED = /^(authorization|(x-)?api-key|content-type|accept|user-agent|anthropic-(version|beta))$/;

/** The headers that a trace lists. The rest would be masked, and `show --curl` would ask for the value of each. */
export const listedOf = (headers: Record<string, string>) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => LISTED.test(name)));
