/** Tells the credentials in a request from the values that only look like them. */

import { unique } from "../../base/collections.js";
import { isObject, type Json } from "../../base/json.js";

/** A shorter secret, such as `EMPTY`, is also a word that a body may rightly hold. */
export const SHORTEST_IN_BODIES = 12;
export const SECRET_NAME =
  /auth|key|token(?!s)|secret|cookie|passw|credential|session|signature|^(sig|code|pwd)$/i;
export const PUBLIC_NAME = /^(content-type|accept(-.+)?|user-agent|http-referer|x-title|.*version)$/i;
/** Without the names that are masked only to be safe, such as `session`. */
const CREDENTIAL_NAME =
  /auth(?!or\b)|(?<!idempotency[-_])key\b|token(?!s)|secret|cookie|passw|credential|signature|jwt/i;
/** Names whose values look random but are no secrets, and which replies repeat. */
const DESCRIPTIVE_NAME = /model|deployment|beta/i;

// Fields are matched in snake case.
const SECRET_FIELD =
  /(^|_)((api|access|auth|client|secret)?(key|token|secret)(_id)?|api_keys|auth(orization)?|bearer|cookie|credentials?|jwt|pass(word|wd|phrase)|pwd)_?\d*$/;
const HARMLESS_FIELD = /(^|_)((eos|bos|eot|pad|unk|sep|cls|mask|stop|start|end)_token|cache_key)$/;
const SPECIAL_TOKEN = /^(<.*>|\[.*\])$/;

const looksRandom = (value: string) => /^[\w.=+/~-]{20,}$/.test(value) && /\d/.test(value);
const isDescriptive = (name: string) => PUBLIC_NAME.test(name) || DESCRIPTIVE_NAME.test(name);
export const isSecret = (name: string, value: string) =>
  SECRET_NAME.test(name) || (!isDescriptive(name) && looksRandom(value.replace(/^\w+ /, "")));

export interface Credential {
  /** Of its header, parameter, variable or field. */
  name: string;
  value: string;
}

interface Request {
  url: string;
  headers: Record<string, string>;
  /** Those of the body that may hold credentials. */
  fields?: Json;
  model?: string;
}

/** The credentials in a request that the user has put together, with the `variables` that were filled into it. */
export function credentialsOf(request: Request, variables: Record<string, string> = {}): Credential[] {
  const { host, pathname, search } = new URL(request.url);
  const path = unescapeUrl(pathname + search);
  const filledIn = credentialsIn(Object.entries(variables)).filter(
    ({ name, value }) =>
      !value.includes(host) && (SECRET_NAME.test(name) || (!isDescriptive(name) && path.includes(value))),
  );
  return withoutModel([...outsideBody(request), ...filledIn, ...inFields(request.fields, true)], request);
}

/**
 * The credentials in another program's request. Its session ids and feature flags look random too, so a
 * header whose value the request's own `text` holds counts only if it is named like a credential.
 * Its lists are not searched, as they hold the conversation.
 */
export function clientCredentialsOf(request: Request & { text: string }): Credential[] {
  const suspects = Object.entries(request.headers).filter(
    ([name, value]) => CREDENTIAL_NAME.test(name) || !request.text.includes(value),
  );
  const outside = outsideBody({ url: request.url, headers: Object.fromEntries(suspects) });
  return withoutModel([...outside, ...inFields(request.fields, false)], request);
}

/** The texts to mask: each credential, and the parts of it that a vendor may echo alone. */
export const secretsOf = (credentials: Credential[]) =>
  unique(credentials.flatMap(({ value }) => partsOf(value))).filter(Boolean);

export function shortKeyWarning(credentials: Credential[]): string | undefined {
  const short = credentials.find(
    ({ name, value }) => CREDENTIAL_NAME.test(name) && bare(value) && bare(value).length < SHORTEST_IN_BODIES,
  );
  return (
    short &&
    `the key in ${short.name} is too short to mask in bodies. If it is a secret, use one of ${SHORTEST_IN_BODIES} characters or more.`
  );
}

export function unescapeUrl(text: string): string {
  return new URLSearchParams(`x=${text.replace(/[+&]/g, encodeURIComponent)}`).get("x") ?? text;
}

const credentialsIn = (pairs: [string, string][]) => pairs.map(([name, value]) => ({ name, value }));

/** Gateways route by a header that names the model, whatever they call it. */
const withoutModel = (all: Credential[], { model = "" }: Request) =>
  all.filter(({ value }) => value !== model && !(looksRandom(value) && model.includes(value)));

function outsideBody({ url, headers }: Request): Credential[] {
  const { username, password, pathname, searchParams } = new URL(url);
  const steps = pathname.split("/").filter((step, i, all) => isRandomStep(step, all[i - 1]));
  return [
    ...credentialsIn([...Object.entries(headers), ...searchParams].filter((pair) => isSecret(...pair))),
    ...credentialsIn(Object.entries({ username, password }).filter(([, value]) => value)).flatMap(
      ({ name, value }) => [
        { name, value },
        { name, value: unescapeUrl(value) },
      ],
    ),
    ...steps.map((value) => ({ name: "path", value })),
  ];
}

/** A key has a long unbroken run, is a UUID, or changes case more often than a model's name does. */
const RANDOM_STEP = /[a-zA-Z\d]{20}|^[\da-fA-F]{8}(-[\da-fA-F]{4}){3}-|^sk[-_]/;
const looksLikeKey = (step: string) => RANDOM_STEP.test(step) || step.split(/[a-z]\d?[A-Z]/).length > 4;

/** An account's id looks like a key, but its place tells it. */
const isRandomStep = (step: string, before = "") =>
  looksLikeKey(step) && /\d/.test(step) && !/^(account|project|deployment|endpoint)s$/.test(before);

function inFields(value: Json | undefined, inLists: boolean, name = ""): Credential[] {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, child]) =>
      inFields(child, inLists, key === "value" ? name : key),
    );
  if (Array.isArray(value)) return inLists ? value.flatMap((item) => inFields(item, inLists, name)) : [];
  if (typeof value !== "string") return [];
  const snake = name.replace(/(?<=[a-z\d])(?=[A-Z])|-/g, "_").toLowerCase();
  const isKey = SECRET_FIELD.test(snake) && !HARMLESS_FIELD.test(snake) && !SPECIAL_TOKEN.test(value);
  return isKey ? [{ name, value }] : [];
}

const bare = (value: string) => value.trim().replace(/^(Bearer|Basic|Token|Api-Key|Key) +/i, "");

// "Bearer abc" and "id=abc; theme=dark" are echoed as "abc".
function partsOf(value: string): string[] {
  const whole = bare(value);
  const basic = /^Basic /i.test(value) ? Buffer.from(whole, "base64").toString().split(":") : [];
  return [whole, ...basic, ...whole.split(/; */).map((pair) => pair.replace(/^[\w.-]+=(?=[^=])/, ""))];
}
