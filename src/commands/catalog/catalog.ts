import { join } from "node:path";

export interface HostedFile {
  /** Under the origin. */
  path: string;
  /** Its git blob id. */
  blob: string;
  published?: Record<string, number>;
}

/** Files to fetch, by the name of their set. A baseline's files are its loops, in order. */
export interface Catalog {
  origin: string;
  sets: Record<string, HostedFile[]>;
}

export const BASELINES = ["minimax-m2.5", "minimax-m2.7", "minimax-m3"];
export const SUITE = "minimax-suite";

/** In the working folder, so that baselines travel with the traces. */
export const folderOf = (name: string) => join("baselines", name);

export const loopFolder = (loop: number) => `loop_${String(loop).padStart(2, "0")}`;

/** Where a set's file is kept within its folder. A baseline's file name makes its name the vendor's. */
export const localFile = (name: string, loop: number) =>
  name === SUITE ? `${SUITE}.jsonl` : join(loopFolder(loop), `${name}_results.jsonl`);

/** MiniMax ran each baseline this many times. */
export const HOSTED_LOOPS = 10;
