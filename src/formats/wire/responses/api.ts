import { objectText } from "../../../base/json-text.js";
import type { Api } from "../api.js";
import { withOptions } from "../api.js";
import { chatToResponses } from "./from-chat.js";
import { decodeResponse } from "./reply.js";
import { sendBackItems } from "./send-back.js";
import { responsesToChat } from "./to-chat.js";

/** OpenAI's Responses API. */
export const responses: Api = {
  isChat: true,
  turnsKey: "input",
  needs: ["model"],
  route: "/responses",
  loggedPath: /\/responses\/?$/,
  fromChat: chatToResponses,
  writeBody: (fields, options) => objectText(withOptions(fields, options)),
  toChat: responsesToChat,
  schemaPath: ["tools", 0, "parameters"],
  readReply: decodeResponse,
  sendBack: sendBackItems,
};
