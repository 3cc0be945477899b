import { isSuccess } from "../../base/http-status.js";
import { asNumber, asObject, asString, type JsonObject } from "../../base/json.js";
import { membersOf } from "../../base/json-text.js";
import type { ApiName } from "../trace/format.js";
import { apiAt } from "../wire/apis.js";
import { restoreReply } from "../wire/gateway-reply.js";
import { requestFromParts, unconfirmedFields } from "../wire/gateway-request.js";
import { headersIn } from "./http-body.js";
import type { Importer } from "./importer.js";
import { firstFields, type LogRow, readJsonLog } from "./json-log.js";
import { type LoggedExchange, type LoggedReply, NOT_CHAT } from "./logged.js";
import { CLIENT_CLOSED, rewrittenReply, statusOf } from "./rewritten-reply.js";

const CALL_TYPES = new Map<unknown, ApiName>([
  ["completion", "openai"],
  ["acompletion", "openai"],
  ["anthropic_messages", "anthropic"],
  ["responses", "responses"],
  ["aresponses", "responses"],
]);

/** What LiteLLM writes in place of text that it withholds, shortens or does not find. */
const ALTERED =
  /redacted-by-litellm|truncated by litellm|\(litellm_truncated|\[base64_data truncated|"default-message-value"/;

/** LiteLLM's `StandardLoggingPayload`, which its logging callbacks write. */
export const litellm: Importer = {
  name: "LiteLLM",
  recognises: (head) =>
    firstFields(head).has("call_type") &&
    ["startTime", "model_parameters"].some((key) => firstFields(head).has(key)),
  mayAddFields: true,
  exchangesIn: (chunks) => readJsonLog(chunks, exchangeOf),
};

function exchangeOf({ row, text }: LogRow): LoggedExchange | { skipped: string } {
  const format = CALL_TYPES.get(row.call_type);
  if (!format) return { skipped: NOT_CHAT };
  const fields = membersOf(text);
  const conversation = fields.get("messages") ?? "null";
  const settings = fields.get("model_parameters") ?? "null";
  if (ALTERED.test(conversation + settings)) return { skipped: "LiteLLM redacted or shortened the request" };
  // Without the settings, every call would seem to be of a tool that was never declared.
  if (/^(null|\[\]|\{\}|"")$/.test(conversation) || !settings.startsWith("{"))
    return { skipped: "the messages or model_parameters are not logged" };
  const request = requestFromParts(format, { model: asString(row.model), conversation, settings });
  if (!request) return { skipped: "LiteLLM rewrote the tools for the provider" };
  // For some providers, such as Ollama, LiteLLM takes the tools out of the settings that it logs.
  if (!settings.includes('"tools":') && fields.get("response")?.includes('"tool_calls":[{'))
    return { skipped: "the tools are not logged" };

  const isForwarded =
    request.format === "openai" &&
    (apiAt(String(row.api_base)) === "openai" || /openai|azure/.test(String(row.custom_llm_provider)));
  const start = asNumber(row.startTime);
  const end = asNumber(row.endTime);
  return {
    ...request,
    url: asString(row.api_base),
    vendor: asString(row.custom_llm_provider),
    headers: headersIn(asObject(row.model_parameters).extra_headers),
    context: asObject(row.model_parameters),
    isRewritten: true,
    unconfirmed: unconfirmedFields(isForwarded),
    started_at: start ? (new Date(start * 1000).toJSON() ?? undefined) : undefined,
    timing: { total_ms: start && end ? Math.round((end - start) * 1000) : undefined },
    ...(row.status === "failure" ? failureOf(row) : replyOf(row, isForwarded, fields.get("response"))),
  };
}

function replyOf(row: JsonObject, isForwarded: boolean, text: string | undefined): LoggedReply {
  if (row.cache_hit === true) return { unjudged: "LiteLLM answered from its cache" };
  if (ALTERED.test(text ?? "")) return { unjudged: "LiteLLM redacted or shortened the reply" };
  const logged = rewrittenReply(text, 200);
  if (!logged.response) return logged;
  const restored = restoreReply(
    logged.response.body,
    { stream: row.stream, ...asObject(row.model_parameters) },
    isForwarded,
  );
  return "body" in restored ? { ...logged, response: { ...logged.response, ...restored } } : restored;
}

/** LiteLLM also reports its own exceptions as `APIConnectionError`, so the message must speak of a connection. */
const CONNECTION_FAILURE =
  /\b(dis)?connect(ed|ion)?\b|\b(reset|refused|closed|resolve|incomplete|timed out)\b/i;
const OWN_FAILURE = { unjudged: "the failure may be LiteLLM's own" };

function failureOf({ error_information, error_str, api_base }: JsonObject): LoggedReply {
  const { error_code, error_class, error_message, llm_provider } = asObject(error_information);
  const status = statusOf(error_code);
  const message = asString(error_message) || asString(error_str) || "the request failed";
  if (status === CLIENT_CLOSED) return rewrittenReply(undefined, status);
  // The address is logged once the request is sent. A refusal for a key, a budget or a guardrail names no provider.
  if (!api_base || /^(litellm.*)?$/.test(asString(llm_provider) ?? "")) return OWN_FAILURE;
  // LiteLLM invents a status for these two.
  if (error_class === "Timeout") return { error: { kind: "timeout", message } };
  if (error_class === "APIConnectionError")
    return CONNECTION_FAILURE.test(message) ? { error: { kind: "connection", message } } : OWN_FAILURE;
  // The vendor answered, and LiteLLM could not read the answer.
  if (status && isSuccess(status)) return OWN_FAILURE;
  return rewrittenReply(JSON.stringify({ error: { message } }), status);
}
