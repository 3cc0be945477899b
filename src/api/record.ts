import { locateSuite } from "../commands/catalog/locate.js";
import type { Recorded } from "../recorder/record/options.js";
import { recordSuite, type SuiteOptions } from "../recorder/record/record.js";
import { type LoadOptions, loadSuite } from "../recorder/suite/load.js";

export interface RecordOptions extends SuiteOptions, Omit<LoadOptions, "onWarning"> {}

/** Sends a suite (a file or folder, a recording, or a built-in or fetched name) to a vendor, and appends the traces. */
export async function record(suite: string, options: RecordOptions): Promise<Recorded> {
  return recordSuite(await loadSuite(locateSuite(suite), options), options);
}
