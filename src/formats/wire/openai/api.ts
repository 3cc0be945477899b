import { objectText } from "../../../base/json-text.js";
import type { Api } from "../api.js";
import { withOptions } from "../api.js";
import { chunkParser } from "./chunk-parser.js";
import { decodeOpenAi } from "./reply.js";
import { sendBackMessage } from "./send-back.js";

/** OpenAI's chat completions, which is also the form that suites are written in. */
export const openai: Api = {
  isChat: true,
  turnsKey: "messages",
  needs: ["model"],
  route: "/chat/completions",
  loggedPath: /chat\/?completion/i,
  writeBody(own, options) {
    const fields = withOptions(own, options);
    const stream =
      options.keepsOwnFields && own.has("stream") ? own.get("stream") === "true" : options.stream;
    // Some servers refuse the field, so an extra body's null leaves it out.
    const isUnwanted =
      options.extra.get("stream_options") === "null" && fields.get("stream_options") === "null";
    if (stream === false || isUnwanted) fields.delete("stream_options");
    else if (stream && !fields.has("stream_options")) fields.set("stream_options", '{"include_usage":true}');
    return objectText(fields);
  },
  toChat: (body) => body,
  schemaPath: ["tools", 0, "function", "parameters"],
  eventParser: chunkParser,
  readReply: decodeOpenAi,
  sendBack: sendBackMessage,
};
