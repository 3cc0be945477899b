import { basename, dirname, resolve } from "node:path";

const ENDING = /(\.(jsonl?|ndjson|har|ya?ml|log|txt))?(\.gz)?$/i;
const HALF = /(^|[_.-])(in|out|(input|output|request|response|result|error)s?)(?=$|[_.-])/gi;

/** What the files of one batch have in common: "run" for `run_input.jsonl` and `run_errors.jsonl`. */
export const batchNameOf = (path: string) =>
  basename(path)
    .replace(ENDING, "")
    .replace(HALF, "")
    .replace(/^[_.-]/, "");

/** Names the vendor of a log that has no host. A file called only `output.jsonl` takes its folder's name. */
export const vendorOfFile = (path: string) =>
  batchNameOf(path) || basename(dirname(resolve(path))) || "vendor";
