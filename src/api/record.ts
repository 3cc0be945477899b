import { openSuite } from "../commands/catalog/open-suite.js";
import type { Recorded } from "../recorder/record/options.js";
import { recordSuite, type SuiteOptions } from "../recorder/record/record.js";
import type { LoadOptions } from "../recorder/suite/load.js";

export interface RecordOptions extends SuiteOptions, Omit<LoadOptions, "onWarning" | "addedColumns"> {}

/** Sends a suite (a file or folder, a recording, or a built-in or fetched name) to a vendor, and appends the traces. */
export async function record(suite: string, options: RecordOptions): Promise<Recorded> {
  return recordSuite(await openSuite(suite, options), options);
}
