/** `lines` is JSONL that may hold traces or reviews; `other` is a JSON document that holds neither. */
export type Content =
  "lines" | "imported" | "summary" | "verdicts" | "suite" | "other" | "binary" | "zip" | "lfs";

/** A file to read. */
export interface Source {
  path: string;
  /** What reports call it: never an absolute path. */
  name: string;
  content: Content;
  /** The name of the importer that reads it. */
  importer?: string;
  /** Its lines, if they are held in memory and not at `path`. */
  bytes?: Uint8Array;
  /** The vendor's name, if the user or the name of a file of result rows gives it. */
  vendor?: string;
  /** Result rows do not say which loop they are. */
  loop?: number;
  /** The paths of the files that hold the other half of its exchanges. */
  partners?: string[];
}
