/** Tells an exchange's API from its bodies, for logs that keep no URL. */

import { asArray, asObject, asString, type JsonObject } from "../../base/json.js";
import type { ApiName } from "../trace/format.js";
import { payloadsOf } from "./payloads.js";

export function apiOfBodies(request: JsonObject, replyBody = ""): ApiName | undefined {
  const reply = firstPayload(replyBody);
  const api = apiOfPayload(reply);
  if (Array.isArray(request.messages)) return api ?? (isMessagesRequest(request) ? "anthropic" : "openai");
  // Embeddings and moderations have an `input` too.
  const isOther =
    "encoding_format" in request || "dimensions" in request || "data" in reply || "results" in reply;
  return "input" in request && !isOther ? "responses" : undefined;
}

export const apiOfReply = (body: string) => apiOfPayload(firstPayload(body));

const firstPayload = (body: string) => asObject(payloadsOf(body).values[0]?.value);

function apiOfPayload({ choices, type, object, output, stop_reason }: JsonObject): ApiName | undefined {
  if (choices) return "openai";
  if (type === "message" || type === "message_start" || stop_reason) return "anthropic";
  const isResponse =
    object === "response" || Array.isArray(output) || asString(type)?.startsWith("response.");
  return isResponse ? "responses" : undefined;
}

function isMessagesRequest({ system, stop_sequences, tools, messages }: JsonObject): boolean {
  const blocks = asArray(messages).flatMap((message) => asArray(asObject(message).content));
  return (
    Boolean(system ?? stop_sequences) ||
    asArray(tools).some((tool) => "input_schema" in asObject(tool)) ||
    blocks.map(asObject).some(({ type, source }) => type === "tool_use" || type === "tool_result" || source)
  );
}

/** The HTTP status that some servers repeat inside an error's body. */
export function statusInError({ error }: JsonObject): number | undefined {
  const { code, status, status_code } = asObject(error);
  const found = [code, status, status_code].find(
    (each) => typeof each !== "object" && /^[45]\d\d$/.test(String(each)),
  );
  return found === undefined ? undefined : Number(found);
}
