import type { Report, SuiteResult } from "../../scorer/result.js";
import type { Evidence } from "./evidence.js";
import type { Detail } from "./table.js";

/** What each section of a suite is made from. */
export interface Context {
  report: Report;
  suite: SuiteResult;
  evidence: Evidence;
  detail: Detail;
}
