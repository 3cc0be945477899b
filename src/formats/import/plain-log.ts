import { asObject, asString } from "../../base/json.js";
import { membersOf } from "../../base/json-text.js";
import { headersIn } from "./http-body.js";
import type { Importer } from "./importer.js";
import { firstFields, type LogRow, readJsonLog } from "./json-log.js";
import type { LoggedExchange } from "./logged.js";
import { rewrittenReply, statusOf, unquoted } from "./rewritten-reply.js";

/** `{"request": …, "response": …}`, each a body or an object with the `body` in it. */
export const plainLog: Importer = {
  name: "request and response lines",
  recognises(head) {
    const fields = firstFields(head);
    const request = fields.get("request");
    const isTrace = fields.has("trace") || (fields.has("vendor") && fields.has("case"));
    if (isTrace || request === undefined) return false;
    // A dataset may have the same two columns, with a question and an answer in them.
    return request === "" || (/^"?\{/.test(request) && (fields.has("response") || fields.has("error")));
  },
  mayAddFields: true,
  exchangesIn: (chunks) => readJsonLog(chunks, exchangeOf),
};

function exchangeOf({ row, text }: LogRow): LoggedExchange {
  const fields = membersOf(text);
  const bodyOf = (side: string) => {
    const whole = fields.get(side);
    return whole && "body" in asObject(row[side]) ? membersOf(whole).get("body") : whole;
  };
  const request = asObject(row.request);
  const response = asObject(row.response);
  const status = [response.status_code, response.status, row.status_code, row.status]
    .map(statusOf)
    .find(Boolean);
  const failure = row.error ? `{"error":${fields.get("error")}}` : undefined;
  return {
    url: asString(request.url) ?? asString(row.url),
    headers: headersIn(request.headers ?? row.headers),
    text: unquoted(bodyOf("request") ?? ""),
    isRewritten: true,
    context: { ...row, request: null, response: null },
    ...rewrittenReply(row.response ? bodyOf("response") : failure, status),
  };
}
