/** The contract for a slow engine: whole, or only its short cases. */
import { membersOf } from "../../dist/base/json-text.js";
import { recordWithFollowUps } from "../../dist/commands/verify/follow-ups.js";
import { recordSuite } from "../../dist/recorder/record/record.js";
import { loadSuite } from "../../dist/recorder/suite/load.js";

const toolsOf = ({ body }) => membersOf(body).get("tools") ?? "";
const CONTRACT = await loadSuite("contract");
// Neighbours with the same tools share most of their prompt, which the engine has cached.
CONTRACT.cases.sort((a, b) => toolsOf(b).localeCompare(toolsOf(a), "en"));

export const recordWholeContract = (options) => recordWithFollowUps(CONTRACT, options);

export const recordImages = (api) => (options) =>
  recordWithFollowUps(CONTRACT, { ...options, api, only: ["images"] });

/** The other features need a model that thinks or sees, or mostly count the tokens of long prompts. */
const SHORT_FEATURES =
  `chat streaming tool_calls tool_arguments tool_results max_tokens tool_choice parallel_calls
  response_format stop schema_forms n seed logprobs bad_requests agent_loop client_requests`.split(/\s+/);
/** Long replies, twins, other APIs than chat completions, and reasoning, which this model has no use for. */
const LEFT_OUT = /long-answer|twin-base|behind-|empty-content|\/messages-(?!no-list)|\/responses-|-reasoned/;
const LONGEST_REQUEST = 2000;
/** The next step of `agent_loop` is a result of 2,000 lines. */
const MOST_STEPS = 5;

const SHORT_CASES = CONTRACT.cases
  .filter(({ labels: { id, feature } }) => SHORT_FEATURES.includes(feature) && !LEFT_OUT.test(id))
  .filter(({ body }) => body.length <= LONGEST_REQUEST)
  .map((each) => ({ ...each, steps: each.steps?.slice(0, MOST_STEPS) }));

export const recordShortContract = (options) =>
  recordWithFollowUps({ ...CONTRACT, cases: SHORT_CASES }, options);

/** Sends the controls that dictate a call's arguments as text, to compare their difficulty with the calls'. */
export function recordControls(options) {
  const cases = SHORT_CASES.filter(({ labels }) => labels.id.endsWith("~text")).map(
    ({ labels: { id, expect }, body }) => ({ labels: { id, expect }, body }),
  );
  return recordSuite({ name: "controls", cases }, options);
}
