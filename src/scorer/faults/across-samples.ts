/** The faults that a recording shows within itself. `score` finds them, once it has all the samples. */

import type { FaultInfo } from "./fault.js";
import { ignored } from "./options.js";

export const SEED_IGNORED = ignored("seed_ignored", "seed");

export const REQUEST_FORM_REFUSED: FaultInfo = {
  id: "request_form_refused",
  kind: "defect",
  causedBy: "server",
  title: "A form of request that clients send is refused",
  cause:
    "The gateway or the chat template probably does not know this form. The same request without it works.",
  advice: "Upgrade the server or its chat template, or put a gateway in front that converts this form.",
};

export const PROMPT_PART_DROPPED: FaultInfo = {
  id: "prompt_part_dropped",
  kind: "defect",
  causedBy: "server",
  ignores: "prompt",
  title: "A part of the request does not reach the model",
  cause: "The gateway or the chat template probably leaves that part out.",
  advice: "Render the case with the server's chat template, and compare it with the model's own.",
};

export const MODEL_CHANGED: FaultInfo = {
  id: "model_changed",
  kind: "note",
  causedBy: "server",
  title: "Some replies name a different model",
  cause: "A router probably fell back to another model, or the model was upgraded during the recording.",
  advice: "Pin the model's version, and turn off the router's fallbacks.",
};
