import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { packageFile } from "../../base/package.js";

export interface HostedFile {
  /** The path of the file under the origin. */
  path: string;
  /** Its git blob id. */
  blob: string;
  published?: Record<string, number>;
}

/** A user's own list of files to fetch, by the name of their set. A baseline's files are its loops, in order. */
export interface Catalog {
  origin: string;
  sets: Record<string, HostedFile[]>;
}

/** A set of files that `fetch` knows, and where it is published. */
export interface HostedSet {
  about: string;
  /** The repository on GitHub, as `owner/name`. */
  repository: string;
  commit: string;
  licence: string;
  files: HostedFile[];
}

export const BENCHMARKS = readdirSync(packageFile("presets/benchmarks"))
  .map((file) => basename(file, ".yaml"))
  .sort();
export const BASELINES = ["minimax-m2.5", "minimax-m2.7", "minimax-m3"];
export const SUITE = "minimax-suite";

/** Downloads are kept in the working folder, so that they can be copied together with the traces. */
export const folderOf = (name: string) => join("baselines", name);

export const loopFolder = (loop: number) => `loop_${String(loop).padStart(2, "0")}`;

export const SUITE_FILE = `${SUITE}.jsonl`;

/** Where a set's file is kept within its folder. The name of a baseline's file gives the vendor its name. */
export function localFile(name: string, { path }: HostedFile, loop: number): string {
  // Resolving against the root keeps a path with ".." inside the folder.
  if (BENCHMARKS.includes(name)) return join("/", path).slice(1);
  return name === SUITE ? SUITE_FILE : join(loopFolder(loop), `${name}_results.jsonl`);
}

/** MiniMax ran each baseline this many times. */
export const HOSTED_LOOPS = 10;
