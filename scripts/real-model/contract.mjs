/** The parts of the contract that one core can answer in about a quarter of an hour. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { membersOf, objectText } from "../../dist/base/json-text.js";
import { recordWithFollowUps } from "../../dist/commands/verify/follow-ups.js";
import { tracePath } from "../../dist/formats/trace/paths.js";
import { recordSuite } from "../../dist/recorder/record/record.js";
import { loadSuite } from "../../dist/recorder/suite/load.js";

/** The others need a model that thinks or sees, or mostly count the tokens of long prompts. */
const FEATURES = `chat streaming tool_calls tool_arguments tool_results max_tokens tool_choice parallel_calls
  response_format stop schema_forms n seed logprobs bad_requests agent_loop client_requests`.split(/\s+/);
/** Long replies, twins, other APIs than chat completions, and reasoning, which this model has no use for. */
const LEFT_OUT = /long-answer|twin-base|behind-|empty-content|\/messages-(?!no-list)|\/responses-|-reasoned/;
const LONGEST_REQUEST = 2000;
/** The next step of `agent_loop` is a result of 2,000 lines. */
const MOST_STEPS = 5;

const toolsOf = ({ body }) => membersOf(body).get("tools") ?? "";

async function loadShortContract() {
  const { name, cases } = await loadSuite("contract");
  const short = cases.filter(
    ({ labels, body }) =>
      FEATURES.includes(labels.feature) && !LEFT_OUT.test(labels.id) && body.length <= LONGEST_REQUEST,
  );
  // Neighbours with the same tools share most of their prompt, which the engine has cached.
  short.sort((a, b) => toolsOf(b).localeCompare(toolsOf(a), "en"));
  return { name, cases: short.map((each) => ({ ...each, steps: each.steps?.slice(0, MOST_STEPS) })) };
}

/** Answers are slow to get, so those to unchanged requests are kept, and take the contract's current labels. */
function refreshLabels(path, cases) {
  if (!existsSync(path)) return;
  const labelsById = new Map(cases.map(({ labels }) => [labels.id, labels]));
  const lines = readFileSync(path, "utf8").match(/.+\n/g) ?? [];
  const kept = lines.flatMap((line) => {
    const trace = membersOf(line);
    const { id, follow_up } = JSON.parse(trace.get("case"));
    const labels = labelsById.get(id.replace(/(#\d+)?(~\d+)?$/, ""));
    if (!labels) return [];
    // A later step of a conversation has labels of its own.
    if (!id.includes("#")) trace.set("case", JSON.stringify({ ...labels, id, follow_up }));
    return `${objectText(trace)}\n`;
  });
  writeFileSync(path, kept.join(""));
}

export async function recordContract(options) {
  const suite = await loadShortContract();
  refreshLabels(tracePath(options.out, options.vendor, suite.name), suite.cases);
  return recordWithFollowUps(suite, options);
}

/** Sends every control that dictates a call's arguments as text, to compare its difficulty with the call's. */
export async function recordControls(options) {
  const cases = (await loadShortContract()).cases
    .filter(({ labels }) => labels.id.endsWith("~text"))
    .map(({ labels: { id, expect }, body }) => ({ labels: { id, expect }, body }));
  return recordSuite({ name: "controls", cases }, options);
}
