import { own } from "../../../base/collections.js";
import type { FaultId } from "../../faults/ids.js";
import type { Tier } from "../../result.js";
import type { Sample } from "../../samples/sample.js";

/** How a feature is judged. */
interface FeatureKind {
  tier: Tier;
  /** Its cases grow in length, so any refusal means that a prompt was too long. */
  testsLength?: true;
  /** The fault of a case that costs no more tokens than its twin, if that is not `prompt_part_dropped`. */
  loss?: FaultId;
  /** A case must report usage if its twin does. */
  needsUsage?: true;
  /** A model that never reasons has no use for it. */
  needsReasoning?: true;
  /** A deployment speaks one of its forms, and may well ignore the others. */
  hasDialects?: true;
  /** A case must give one answer in all its loops, so it takes two. */
  repeats?: true;
  /** A correct server does it only when it can, so one right try is enough. */
  isBestEffort?: true;
}

/** The features of the suite `contract`, in the order of the report. */
const KINDS: Record<string, FeatureKind> = {
  chat: { tier: "core" },
  streaming: { tier: "core", needsUsage: true },
  tool_calls: { tier: "core" },
  tool_arguments: { tier: "core" },
  tool_results: { tier: "core" },
  agent_loop: { tier: "core", loss: "prompt_truncated" },
  prompt_parts: { tier: "core" },
  long_context: { tier: "core", testsLength: true, loss: "prompt_truncated" },
  max_tokens: { tier: "core" },
  tool_choice: { tier: "expected" },
  parallel_calls: { tier: "expected" },
  response_format: { tier: "expected" },
  stop: { tier: "expected" },
  schema_forms: { tier: "expected" },
  reasoning_history: {
    tier: "expected",
    needsReasoning: true,
    hasDialects: true,
    loss: "history_reasoning_dropped",
  },
  client_requests: { tier: "expected" },
  n: { tier: "extra" },
  seed: { tier: "extra", repeats: true },
  logprobs: { tier: "extra" },
  thinking_switch: { tier: "extra", needsReasoning: true, hasDialects: true },
  images: { tier: "extra" },
  prompt_cache: { tier: "extra", isBestEffort: true },
  prompt_details: { tier: "extra" },
  message_tools: { tier: "extra" },
  bad_requests: { tier: "extra" },
};

export const FEATURES = Object.keys(KINDS);

const USERS_OWN: FeatureKind = { tier: "core" };

export const kindOf = (feature = ""): FeatureKind => own(KINDS, feature) ?? USERS_OWN;

/** `required` are the features that the user needs, which are core whatever their own tier. */
export const tierOf = (feature: string, required: string[]): Tier =>
  required.includes(feature) ? "core" : kindOf(feature).tier;

/** The features that mean nothing for this model. */
export const uselessFeatures = (samples: Sample[]) =>
  samples.some(({ facts }) => facts.hasReasoned)
    ? []
    : FEATURES.filter((name) => kindOf(name).needsReasoning);
