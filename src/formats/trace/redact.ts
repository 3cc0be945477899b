import { unique } from "../../base/collections.js";
import { maskBody } from "./body-secrets.js";
import type { NewTrace, Trace } from "./format.js";
import {
  type Credential,
  isSecret,
  MASK,
  maskOf,
  PUBLIC_NAME,
  SECRET_NAME,
  unescapeUrl,
} from "./secret-values.js";
import { SHORTEST_IN_BODIES, secretsOf } from "./secrets.js";
import { scrubAcrossStrings, withoutTokens } from "./split-secrets.js";

export { MASK };
export const MASKS = /\[redacted\]\**/g;

/** Masks the longer secrets in any text. */
export function scrubber(secrets: string[]): (text: string) => string {
  const spellings = secrets
    .filter((secret) => secret.length >= SHORTEST_IN_BODIES)
    .flatMap((secret) => {
      const json = JSON.stringify(secret).slice(1, -1);
      // PHP escapes "/", and Go and .NET write some punctuation as \u escapes.
      const escaped = json.replace(/[<>&+=']/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
      const upper = escaped.replace(/(?<=\\u00)../g, (hex) => hex.toUpperCase());
      return [secret, json, json.replaceAll("/", "\\/"), escaped, upper, encodeURIComponent(secret)];
    });
  const longestFirst = unique(spellings).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, one) => rest.replaceAll(one, maskOf(one)), text);
}

/** Masks secrets in a response, which may hold one in pieces. */
export function bodyScrubber(secrets: string[]): (body: string) => string {
  const scrub = scrubber(secrets);
  const hasAny = secrets.some((secret) => secret.length >= SHORTEST_IN_BODIES);
  return (body) => {
    const masked = hasAny ? scrubAcrossStrings(scrub(body), scrub) : body;
    return masked !== body && masked.includes('"logprob"') ? withoutTokens(masked) : masked;
  };
}

/** The address without its credentials. */
export function redactUrl(address: string, secrets: string[]): string {
  const url = new URL(address);
  url.username = url.password = url.hash = "";
  for (const [name, value] of [...url.searchParams]) {
    if (secrets.includes(value) || isSecret(name, value)) url.searchParams.set(name, MASK);
  }
  const steps = url.pathname.split("/");
  url.pathname = steps
    .map((step) => (secrets.includes(step) || secrets.includes(unescapeUrl(step)) ? MASK : step))
    .join("/");
  return scrubber(secrets)(url.href.replaceAll(encodeURIComponent(MASK), MASK));
}

/** Each secret costs a search of the whole trace, and a conversation may have thousands of signed addresses. */
const MOST_FROM_A_BODY = 100;

/** The secrets of a request's body that are also masked where they are repeated. */
const repeatable = (credentials: Credential[]) =>
  secretsOf(credentials)
    .filter((secret) => secret.length >= SHORTEST_IN_BODIES)
    .slice(0, MOST_FROM_A_BODY);

/** Masks a trace that was read from a file. Another tool, or an earlier release, may have left credentials in it. */
export function redactStored(trace: Trace): Trace {
  const { request, response } = trace;
  const secrets = repeatable(maskBody(JSON.stringify(request.body)).credentials);
  if (secrets.length === 0) return trace;
  const text = scrubber(secrets)(trace.requestText());
  return {
    ...trace,
    response: response && { ...response, body: bodyScrubber(secrets)(response.body) },
    request: { ...request, body: JSON.parse(text) },
    requestText: () => text,
  };
}

/** Removes the credentials from a trace, just before it is written. `known` are those outside the request's body. */
export function redact(trace: NewTrace, known: string[]): NewTrace {
  const sentBody = maskBody(trace.request.text);
  const secrets = [...known, ...repeatable(sentBody.credentials)];
  const scrub = scrubber(secrets);
  const places = new Set<string>();
  const noted = (place: string, before: string, after: string) => {
    if (after !== before) places.add(place);
    return after;
  };
  const text = (place: string, value: string) => noted(place, value, scrub(value));
  const headers = (
    side: string,
    all: Record<string, string> = {},
    clean: (name: string, value: string) => string,
  ) =>
    Object.fromEntries(
      Object.entries(all).map(([name, value]) => [
        name,
        noted(`${side}.headers.${name}`, value, clean(name, value)),
      ]),
    );

  // Any header that a user adds may be a credential, whatever it is called.
  const sent = (name: string, value: string) => (PUBLIC_NAME.test(name) ? scrub(value) : MASK);
  const received = (name: string, value: string) => {
    if (SECRET_NAME.test(name) || value.split(/[\s,;="]+/).some(isShortSecret)) return MASK;
    return name === "location"
      ? scrub(value).replace(/(?<=\/\/)[^/]*@|(?<=[?&][^=&]*=)[^&]+/g, MASK)
      : scrub(value);
  };
  const isShortSecret = (word: string) => word.length < SHORTEST_IN_BODIES && secrets.includes(word);
  const body = (value: string) => noted("response.body", value, bodyScrubber(secrets)(value));
  const bytes = (base64: string) =>
    Buffer.from(body(Buffer.from(base64, "base64").toString("latin1")), "latin1").toString("base64");

  const { request, response, error } = trace;
  const clean: NewTrace = {
    ...trace,
    case: JSON.parse(text("case", JSON.stringify(trace.case))),
    response: response && {
      status: response.status,
      headers: headers("response", response.headers, received),
      body: body(response.body),
      body_base64: response.body_base64 && bytes(response.body_base64),
    },
    error: error && { kind: error.kind, message: text("error.message", error.message) },
    request: {
      url: request.url && noted("request.url", request.url, redactUrl(request.url, secrets)),
      headers: headers("request", request.headers, sent),
      text: noted("request.body", request.text, scrub(sentBody.text)),
    },
  };
  return places.size > 0 ? { ...clean, redacted: [...places] } : clean;
}
