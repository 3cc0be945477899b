import { own } from "../../../base/collections.js";
import type { FaultId } from "../../faults/ids.js";

/** How a feature is judged, where that departs from the rule. */
interface FeatureKind {
  isOptional?: true;
  /** Though it is core, an honest refusal passes. */
  mayBeRefused?: true;
  /** It asks only whether a part of the request costs tokens, so the model may answer what it likes. */
  countsTokensOnly?: true;
  /** The fault of a case that costs no more tokens than its twin. It comes before any fault of the text. */
  loss?: FaultId;
  /** A case must bring the usage that its twin has. */
  needsUsage?: true;
  /** A model that never reasons has no use for it. */
  needsReasoning?: true;
  /** A deployment speaks one of its forms, and may well ignore the others. */
  hasDialects?: true;
  /** A case must give one answer in all its loops, so it takes two. */
  repeats?: true;
}

/** The features of the suite `contract`, in the order of the report. */
const KINDS: Record<string, FeatureKind> = {
  chat: {},
  streaming: { needsUsage: true },
  tool_calls: {},
  tool_arguments: {},
  tool_results: {},
  prompt_parts: { countsTokensOnly: true, loss: "prompt_part_dropped" },
  long_context: { mayBeRefused: true, loss: "prompt_truncated" },
  max_tokens: {},
  tool_choice: { isOptional: true },
  parallel_calls: { isOptional: true },
  response_format: { isOptional: true },
  stop: { isOptional: true },
  n: { isOptional: true },
  seed: { isOptional: true, repeats: true },
  logprobs: { isOptional: true },
  thinking_switch: { isOptional: true, needsReasoning: true, hasDialects: true },
  schema_forms: { isOptional: true },
  prompt_details: { isOptional: true, countsTokensOnly: true, loss: "prompt_part_dropped" },
  reasoning_history: {
    isOptional: true,
    countsTokensOnly: true,
    needsReasoning: true,
    loss: "history_reasoning_dropped",
  },
  message_tools: { isOptional: true, loss: "prompt_part_dropped" },
  bad_requests: { isOptional: true },
};

export const FEATURES = Object.keys(KINDS);

/** Of a user's own feature, which is core. */
const ORDINARY: FeatureKind = {};

export const kindOf = (feature = ""): FeatureKind => own(KINDS, feature) ?? ORDINARY;
