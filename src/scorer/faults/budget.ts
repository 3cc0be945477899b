import { asObject } from "../../base/json.js";
import { clip } from "../../base/text.js";
import { isCutByCap, isCutByStop } from "../checks/budget.js";
import { findCall } from "./call-markup.js";
import type { Fault } from "./fault.js";
import { longRun } from "./long-run.js";

export const BUDGET: Fault[] = [
  {
    id: "hidden_token_cap",
    kind: "defect",
    causedBy: "server",
    title: "Cut short by a cap that was not asked for",
    cause: "The provider probably applies a default or clamps max_tokens.",
    advice: "Send max_tokens with --extra-body. If it was sent, ask the vendor for its real limit.",
    detect(exchange) {
      if (exchange.reply.ending !== "length" || isCutByCap(exchange)) return undefined;
      const used = exchange.reply.usage.completion ?? "an unknown number of";
      return `finish "${exchange.reply.finish}" after ${used} tokens; the request's cap is ${exchange.prompt.cap ?? "not set"}`;
    },
  },
  {
    id: "budget_spent",
    kind: "note",
    causedBy: "request",
    title: "The request's own cap or stop ended the reply",
    cause:
      "The cap is too small for this model's reasoning, or the stop string came up in it. That is not the vendor's fault.",
    advice: "Raise max_tokens or change stop, and record again under a new --run label.",
    detect(exchange, checks) {
      // No cap explains why a request that should be refused was answered.
      if (asObject(exchange.case.expect).refused) return undefined;
      const { prompt, reply } = exchange;
      const { finish, answer, calls } = reply;
      if (isCutByStop(exchange) && !findCall(reply.reasoning, prompt))
        return `the request's stop ${clip(JSON.stringify(prompt.stop), 60)} probably ended the reasoning`;
      if (!isCutByCap(exchange)) return undefined;
      // Markup that repeats until the cap is not half a call.
      const isInCall = calls.length > 0 || (findCall(answer, prompt) && !longRun(answer));
      if (answer && !isInCall && checks.expect?.passed !== false) return undefined;
      const outsideCall = answer ? "inside the answer" : "before any answer";
      return `finish "${finish}" at the cap of ${prompt.cap} tokens, ${isInCall ? "inside a call" : outsideCall}`;
    },
  },
];
