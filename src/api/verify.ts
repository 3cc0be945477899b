import { planVerification, type VerifyOptions } from "../commands/verify/verify.js";
import type { Recorded } from "../recorder/record/options.js";
import type { Scoring, VendorResult } from "../scorer/result.js";
import { score } from "./score.js";

export interface Verified {
  recorded: Recorded;
  /** Both are absent after a dry run, and if the recording could not finish. */
  scoring?: Scoring;
  /** This run's entry in the report. */
  vendor?: VendorResult;
}

/** Sends the contract and its follow-ups to a deployment, and scores the run as `score` would. */
export async function verify(options: VerifyOptions): Promise<Verified> {
  const { name, record, inputs, scoreOptions } = await planVerification(options);
  const recorded = await record();
  if (options.dryRun || recorded.stopped) return { recorded };
  const scoring = await score(inputs(), scoreOptions);
  return { recorded, scoring, vendor: scoring.report.suites[0]?.vendors.find((each) => each.name === name) };
}
