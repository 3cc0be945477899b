import type { JsonObject } from "../../base/json.js";
import type { Trace } from "../trace/format.js";
import type { LogEntry } from "./logged.js";
import type { Source } from "./source.js";

/** Reads another tool's files. It has `exchangesIn` for a log, or `rows` for lines that stand alone. */
export interface Importer {
  name: string;
  /** Recognises its files by their first bytes, without leading white space. */
  recognises(head: string): boolean;
  /** The entries of the file, in order. */
  exchangesIn?(chunks: AsyncIterable<Buffer>, source: Source): AsyncIterable<LogEntry>;
  /** Set where the logger may have added fields to a request, which must not reach another vendor. */
  mayAddFields?: boolean;
  /** Sets `partners` among all the sources, where requests and replies lie in different files. */
  findPartners?(sources: Source[]): void;
  rows?: {
    recognises(line: JsonObject): boolean;
    toTrace(row: JsonObject, lineText: () => string, source: Source): Trace;
    /** Gives its files the vendor and loop that their lines do not state. */
    describe(sources: Source[]): void;
  };
}
