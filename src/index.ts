/** The library. Whatever is exported here keeps working in later releases, so it is little. */
export { type RecordOptions, record } from "./api/record.js";
export { score, scoreTraces } from "./api/score.js";
export { type Verified, verify } from "./api/verify.js";
export { InputError } from "./base/errors.js";
export { type Diff, diff } from "./commands/audit/diff.js";
export type { Flip } from "./commands/audit/flips.js";
export type { VerifyOptions } from "./commands/verify/verify.js";
export type { Prompt } from "./formats/wire/prompt.js";
export type { Reply } from "./formats/wire/reply.js";
export type { Recorded } from "./recorder/record/options.js";
export { type FileContent, type RenderOptions, renderReport } from "./report/render.js";
export { writeReport } from "./report/write.js";
export type { Check, CheckResult, Exchange } from "./scorer/checks/check.js";
export type { Difference, Metric } from "./scorer/metrics/result.js";
export type { RefereePanel } from "./scorer/opinions/referee/result.js";
export type { ReviewResult } from "./scorer/opinions/review/result.js";
export type { ScoreOptions } from "./scorer/options.js";
export type { Comparison, Report, Scoring, SuiteResult, VendorResult, Verdict } from "./scorer/result.js";
