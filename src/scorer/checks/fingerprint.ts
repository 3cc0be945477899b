import { isRefusal } from "../../base/http-status.js";
import type { BuiltInCheck } from "./check.js";
import { PASSED } from "./check.js";

/** It only gathers first tokens, which `output_distance` compares. A vendor may refuse to give them. */
export const fingerprint: BuiltInCheck = {
  id: "fingerprint",
  checkType: "fingerprint",
  outcomes: ["rejected", "error"],
  metrics: [],
  judge: ({ reply }) => (isRefusal(reply.status) ? PASSED : undefined),
};
