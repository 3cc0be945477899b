/** The faults that a contract puts down to the model, once it has looked at all tries of its cases. */

import type { FaultInfo } from "./fault.js";

export const MODEL_UNUSABLE: FaultInfo = {
  id: "model_unusable",
  kind: "defect",
  causedBy: "server or model",
  title: "The model cannot repeat a short text",
  cause: "The weights, the quantisation or the kernels are broken, or the model is too small for this suite.",
  advice: "Check the model's files, try them without quantisation, or verify the server with a larger model.",
};

export const MODEL_MISTAKE: FaultInfo = {
  id: "model_mistake",
  kind: "note",
  causedBy: "server or model",
  title: "The model's own mistake",
  cause: "The model's tokens, a control or another try show that the server did not cause this miss.",
  advice: "Nothing needs to change in the server.",
};
