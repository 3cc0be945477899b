import { groupBy } from "../../base/collections.js";
import type { Verdict } from "../../scorer/result.js";
import type { HostedFile } from "./catalog.js";

const wanted = (verdict: Verdict) => verdict.expected_tool_call === true;
const unwanted = (verdict: Verdict) => verdict.expected_tool_call === false;
const passes = (check: string) => (verdict: Verdict) => verdict.checks[check]?.passed === true;
const fails = (check: string) => (verdict: Verdict) => verdict.checks[check]?.passed === false;
const judged = (check: string) => (verdict: Verdict) => check in verdict.checks;

/** The counts in MiniMax's summaries, as verdicts under its rules give them. */
const COUNTS: Record<string, (verdict: Verdict) => boolean> = {
  success_count: ({ outcome }) => outcome === "ok",
  tool_calls_finish_tool_calls: (v) => wanted(v) && passes("tool_calls_match")(v),
  tool_calls_finish_stop: (v) => wanted(v) && v.finish === "stop",
  stop_finish_tool_calls: (v) => unwanted(v) && judged("tool_calls_schema")(v),
  stop_finish_stop: (v) => unwanted(v) && passes("tool_calls_match")(v),
  expected_tool_call_total_count: judged("tool_calls_match"),
  tool_calls_successful_count: (v) => wanted(v) && passes("tool_calls_schema")(v),
  error_only_reasoning_count: fails("error_only_reasoning"),
  error_only_reasoning_checked_count: judged("error_only_reasoning"),
  language_following_valid_count: passes("language_following"),
  language_following_checked_count: judged("language_following"),
  scenario_check_valid_count: passes("scenario_check"),
  scenario_check_checked_count: judged("scenario_check"),
};

interface PublishedCount {
  loop: number;
  name: string;
  published: number;
  ours: number;
}

/** Each published count of each loop, beside our own. */
export function compareWithPublished(files: HostedFile[], verdicts: Iterable<Verdict>): PublishedCount[] {
  const loops = groupBy(verdicts, ({ loop }) => loop);
  return files.flatMap((file, i) =>
    Object.entries(COUNTS).flatMap(([name, counts]) => {
      const published = file.published?.[name];
      return published === undefined
        ? []
        : [{ loop: i + 1, name, published, ours: (loops.get(i + 1) ?? []).filter(counts).length }];
    }),
  );
}
