import { gradedPart } from "./answer.js";
import { type Check, failed, PASSED } from "./check.js";

const LENGTH = 3;
const TIMES = 4;

export const repeatNgram: Check = {
  id: "repeat_ngram",
  checkType: "repeat_n_gram",
  // Most prose of some length fails it, so it has no threshold.
  metrics: [{ id: "repeat_ngram_pass_rate", title: "Free of repetition" }],
  judge({ reply }) {
    const run = repeatedRun(reply.answer);
    if (run === undefined) return PASSED;
    return failed(
      `expected no ${LENGTH} characters in a row to occur ${TIMES} times, got ${JSON.stringify(run)}`,
    );
  },
};

/** Counts without overlap, as Python's `str.count` does. */
export function repeatedRun(text: string): string | undefined {
  const points = Array.from(gradedPart(text));
  const seen = new Map<string, { times: number; end: number }>();
  for (let end = LENGTH; end <= points.length; end++) {
    const run = points.slice(end - LENGTH, end).join("");
    const last = seen.get(run) ?? { times: 0, end: 0 };
    if (end - LENGTH < last.end) continue;
    if (last.times + 1 === TIMES) return run;
    seen.set(run, { times: last.times + 1, end });
  }
  return undefined;
}
