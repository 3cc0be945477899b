import { complaintAbout, soundReplyTo } from "../../scripts/scripted/model.mjs";
import { bodyOf, WRITERS } from "../../scripts/scripted/responses.mjs";
import { APIS } from "../../src/formats/wire/apis.js";
import { record, score } from "../../src/index.js";
import { folder } from "../support/index.js";
import { refusal, vendor } from "../support/vendor.js";

const same = (value) => value;

/**
 * The scripted model behind all three APIs. A bug may change the `request` as a chat request, `refuse` it,
 * or change the `reply`, or what is `sent` for it.
 */
export function deployment(bug = {}) {
  return vendor(({ url, body }) => {
    if (url.endsWith("/models")) return JSON.stringify({ data: (bug.models ?? ["m"]).map((id) => ({ id })) });
    const api = url.endsWith("/messages") ? "anthropic" : url.endsWith("/responses") ? "responses" : "openai";
    const { request = same, refuse, reply = same, sent = same } = bug;
    const chat = APIS[api].toChat(body);
    const complaint = complaintAbout(chat);
    if (complaint) return bug.onBadRequest ?? refusal(400, complaint);
    const written = () => WRITERS[api](reply(soundReplyTo(request(chat)), chat), body.stream);
    return refuse?.(chat) || { headers: { "x-request-id": "req-7" }, body: bodyOf(sent(written(), chat)) };
  });
}

/** Records the contract from a deployment, and gives the path of its traces. */
export async function recorded(bug, options) {
  const { baseUrl } = await deployment(bug);
  return (
    await record("contract", { baseUrl, model: "m", vendor: "acme", out: folder(), retries: 0, ...options })
  ).path;
}

export async function verified(bug, { require, ...options } = {}) {
  const { report } = await score([await recorded(bug, options)], { require });
  const [result] = report.suites[0].vendors;
  const defects = Object.keys(result.faults).filter((id) => report.definitions.faults[id].kind === "defect");
  const statuses = Object.fromEntries(
    Object.entries(result.features).map(([name, { status }]) => [name, status]),
  );
  return { ...result, defects, statuses };
}
