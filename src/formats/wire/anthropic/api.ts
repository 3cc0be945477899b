import { objectText } from "../../../base/json-text.js";
import type { Api } from "../api.js";
import { withOptions, withRoute } from "../api.js";
import { chatToMessages } from "./from-chat.js";
import { decodeMessage } from "./reply.js";
import { messagesToChat } from "./to-chat.js";

/** Messages needs a cap. This leaves a thinking model room, and is within what vendors allow. */
const DEFAULT_CAP = "8192";

/** Anthropic's Messages API. */
export const anthropic: Api = {
  isChat: true,
  turnsKey: "messages",
  needs: ["model"],
  route: "/messages",
  // Anthropic's own clients take a base URL without the version.
  pathOf: (path) => withRoute(path === "/" ? "/v1" : path, "/messages"),
  loggedPath: /\/messages\/?$/,
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
  fromChat: chatToMessages,
  writeBody(own, options) {
    const fields = withOptions(own, options);
    return objectText(fields.has("max_tokens") ? fields : fields.set("max_tokens", DEFAULT_CAP));
  },
  toChat: messagesToChat,
  schemaPath: ["tools", 0, "input_schema"],
  readReply: decodeMessage,
};
