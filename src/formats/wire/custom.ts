import { unique } from "../../base/collections.js";
import { messageOf } from "../../base/errors.js";
import { asObject, asString } from "../../base/json.js";
import { membersOf, objectText } from "../../base/json-text.js";
import { compileAnswerPath } from "./answer-path.js";
import type { Api } from "./api.js";
import { innerError, type Payloads, shapeOf } from "./payloads.js";
import { type Decoded, nothingDecoded } from "./reply.js";
import { messagesIn } from "./turns.js";

/** Any JSON API, by a template for its requests and a JSONPath for its answers. */
export const custom: Api = {
  isChat: false,
  needs: ["bodyTemplate", "answerPath"],
  route: "",
  pathOf: (path) => path,
  writeBody(chat, { template, extra }) {
    const text = template?.(messagesIn(chat)) ?? "";
    return extra.size > 0 ? objectText(new Map([...membersOf(text), ...extra])) : text;
  },
  toChat: (body) =>
    asString(body.inputs) ? { ...body, messages: [{ role: "user", content: body.inputs }] } : body,
  readReply,
};

/** The answer is what the path matches, joined over the events of a stream. */
function readReply({ values }: Payloads, path: string | undefined): Decoded {
  const unreadable = (what: string) => nothingDecoded({ kind: "unreadable", message: what });
  const shapes = () => unique(values.slice(0, 3).map(({ value }) => shapeOf(value))).join(", then ");
  const advice = () => `Fix it with score --answer-path. The body's shape is ${shapes() || "empty"}`;
  if (!path) return unreadable(`the trace has no answer path. ${advice()}`);

  const decoded = nothingDecoded();
  let isMatched = false;
  try {
    const find = compileAnswerPath(path);
    for (const { value, text } of values) {
      const matches = find(value).filter((match) => match !== null);
      // Many home-made APIs always send `"error": ""` or `false`.
      if (asObject(value).error && matches.every((match) => !match))
        decoded.problem ??= innerError(asObject(value));
      decoded.content += matches.map((match) => asString(match) ?? JSON.stringify(match)).join("");
      if (decoded.content) decoded.firstOutput ??= text;
      isMatched ||= matches.length > 0;
    }
  } catch (error) {
    return unreadable(messageOf(error));
  }
  return isMatched || decoded.problem
    ? decoded
    : unreadable(`the answer path ${path} matches nothing. ${advice()}`);
}
