/** Tells the failed requests that are the server's from those that the account, an outage or a client caused. */

import { isRefusal, isRetryable, isSuccess } from "../../../base/http-status.js";
import { isAccountError } from "../../../base/verdicts.js";
import { isError, isImported, isOk, type Recording, type Sample } from "../../samples/sample.js";
import { setBlame } from "./amend.js";

/** This many requests that fail in a row are an outage. */
export const OUTAGE_LENGTH = 10;

/** The suite of `proxy`, which a replay of its capture has too. */
const CAPTURE = "traffic";

/** Whether sending the same request again could succeed. */
const isTemporary = ({ facts: { isFailedRequest, status = 500 } }: Sample) =>
  isFailedRequest && (isRetryable(status) || isSuccess(status));

export function blameFailedRequests(recording: Recording, baseline?: Recording): void {
  const { samples, followUps, plan, suite } = recording;
  const failed = [...samples, ...followUps].filter((sample) => isError(sample) || sample.earlier);
  if (failed.length === 0) return;
  const inOutage = plan ? findOutages(recording) : new Set<Sample>();
  const lastAttempts = new Set(failed);
  const accepted = new Set(baseline?.samples.filter(isOk).map((sample) => sample.case));
  const isCaptured = (sample: Sample) => suite === CAPTURE || (!plan && !isImported(sample));

  for (const attempt of failed.flatMap((sample) => [...(sample.earlier ?? []), sample]).filter(isError)) {
    const { status, faults, feature } = attempt.facts;
    const isPlainRefusal = (isRefusal(status) || status === 404) && faults[0] === "request_failed";
    // The recorder never retries an error inside a 200. Only --redo replaces it, as after a wrong key was fixed.
    if (plan && faults.includes("error_in_200") && !lastAttempts.has(attempt)) continue;
    if (isAccountError(status)) setBlame(attempt, "account");
    else if (inOutage.has(attempt)) setBlame(attempt, "outage");
    else if (isTemporary(attempt)) setBlame(attempt, "server");
    else if (isPlainRefusal && !feature && isCaptured(attempt) && !accepted.has(attempt.case))
      setBlame(attempt, "client");
  }
}

/**
 * The attempts of an outage that the recording ends in, or that was sent again later.
 * Requests that still fail while later ones were answered are the server's failures.
 */
function findOutages({ samples, concurrencies }: Recording): Set<Sample> {
  const attempts = samples
    .flatMap((sample) => [...(sample.earlier ?? []), sample])
    .sort((a, b) => a.startedAt - b.startedAt || a.line - b.line);
  const lastAttempts = new Set(samples);
  // Requests that are sent at the same time fail together without any outage.
  const least = Math.max(OUTAGE_LENGTH, ...concurrencies.map((each) => each + 1));
  const found = new Set<Sample>();
  for (let start = 0, end = 0; start < attempts.length; start = ++end) {
    while (attempts[end] && isTemporary(attempts[end] as Sample)) end++;
    const streak = attempts.slice(start, end);
    if (streak.filter(({ attempt }) => attempt === 1).length < least) continue;
    for (const each of streak) if (end === attempts.length || !lastAttempts.has(each)) found.add(each);
  }
  return found;
}
