import { isRefusal } from "../../base/http-status.js";
import { asObject, isEqual, tryParse } from "../../base/json.js";
import { clip, count } from "../../base/text.js";
import type { ExpectedCall } from "../../formats/labels/expectation.js";
import { type Expectation, expectationOf, type TokenRelation } from "../../formats/labels/expectation.js";
import type { Reply } from "../../formats/wire/reply.js";
import { isCutByCap, isCutByStop } from "./budget.js";
import { argumentsOf, differingKeys, unmatchedCalls } from "./calls/match.js";
import type { BuiltInCheck, CheckResult } from "./check.js";
import { failed, PASSED } from "./check.js";

/** Sound deployments count one request this many tokens apart. */
export const TOKEN_NOISE = 3;

export const EXPECT_RATE = "expect_pass_rate";

export const expect: BuiltInCheck = {
  id: "expect",
  outcomes: ["ok", "rejected", "error"],
  isOptional: true,
  metrics: [{ id: EXPECT_RATE, title: "Replies as the case expects", threshold: 0.98 }],
  judge(exchange) {
    const expected = expectationOf(exchange.case);
    const { outcome, status } = exchange.reply;
    if (expected?.refused && status)
      return isRefusal(status) ? PASSED : failed(`expected HTTP 400, 413 or 422, got ${status}`);
    if (!expected || outcome !== "ok") return undefined;
    if (exchange.case.feature === "streaming" && exchange.prompt.isStreamed && !exchange.reply.streamed)
      return failed("expected a stream, got one whole reply");
    const isWhole = !isCutByCap(exchange) && !isCutByStop(exchange);
    const results = [
      ...endingResults(expected, exchange.reply),
      ...(isWhole ? contentResults(expected, exchange.reply) : []),
    ];
    return results.find(({ passed }) => !passed) ?? results[0];
  },
};

/** Some APIs count reasoning that they do not show. */
export const hasReasoned = ({ reasoning, usage }: Reply) => Boolean(reasoning || usage.reasoning);

const shown = (value: unknown) => clip(JSON.stringify(value) ?? "nothing", 120);
const holds = (isSo: boolean, expected: string, got: string) =>
  isSo ? PASSED : failed(`expected ${expected}, got ${got}`);

function* endingResults(
  { finish, prompt_tokens, refused }: Expectation,
  reply: Reply,
): Generator<CheckResult> {
  if (refused === false) yield PASSED;
  if (finish)
    yield holds(
      finish === (reply.called ? "calls" : reply.ending),
      `it to end by ${finish}`,
      `finish ${shown(reply.finish)}`,
    );
  const { equals } = prompt_tokens ?? {};
  const { prompt } = reply.usage;
  if (equals !== undefined && prompt)
    yield holds(
      prompt >= equals && prompt <= equals + TOKEN_NOISE,
      `${equals} prompt tokens`,
      String(prompt),
    );
}

function* contentResults(
  { calls, contains = [], lacks = [], json, reasoning }: Expectation,
  reply: Reply,
): Generator<CheckResult> {
  const { answer } = reply;
  if (calls) yield judgeCalls(calls, reply);
  for (const text of [contains].flat())
    yield holds(answer.includes(text), `${shown(text)} in the answer`, shown(answer));
  for (const text of [lacks].flat())
    yield holds(!answer.includes(text), `no ${shown(text)} in the answer`, shown(answer));
  if (json !== undefined)
    yield holds(isEqual(json, tryParse(answer)), `the JSON ${shown(json)}`, shown(answer));
  if (reasoning !== undefined)
    yield holds(
      hasReasoned(reply) === reasoning,
      reasoning ? "reasoning" : "no reasoning",
      reasoning ? "none" : "some",
    );
}

function judgeCalls(expected: ExpectedCall[], { calls, answer }: Reply): CheckResult {
  const {
    missing: [wanted],
    extra,
  } = unmatchedCalls(expected, calls);
  const namesake = extra.find(({ name }) => name === wanted?.name);
  if (wanted && namesake) {
    const [key = ""] = differingKeys(wanted, namesake);
    return failed(
      `${wanted.name}: expected /${key} to be ${shown(wanted.arguments?.[key])}, got ${shown(asObject(argumentsOf(namesake))[key])}`,
    );
  }
  const named = (all: { name: string }[]) =>
    all.length > 0
      ? `${count(all.length, "call")} (${clip(all.map(({ name }) => name).join(", "), 120)})`
      : "no call";
  return holds(
    !wanted && extra.length === 0,
    named(expected),
    calls.length > 0 ? named(calls) : `the answer ${shown(answer)}`,
  );
}

/** Judges a count against that of the case which the relation names. Only a whole recording has both. */
export function judgeTokenRelation(
  { same_as, above, by = 0 }: TokenRelation,
  own: number,
  other: number,
): CheckResult {
  return same_as === undefined
    ? holds(
        own >= other + by,
        `at least ${by} prompt tokens more than the ${other} of case ${above}`,
        String(own),
      )
    : holds(
        Math.abs(own - other) <= TOKEN_NOISE,
        `the ${other} prompt tokens of case ${same_as}`,
        own ? String(own) : "no usage",
      );
}
