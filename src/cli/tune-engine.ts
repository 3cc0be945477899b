/** Sets V8 up for scoring. The library leaves that to its host program. */
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { MiB } from "../base/limits.js";

/** On a large machine V8 lets garbage grow to three times the samples that are held before it collects. */
const COLLECT_EARLY = "--heap-growing-percent=50";
const COLLECT_AS_USUAL = "--heap-growing-percent=0";
const LITTLE = 128 * MiB;
const LONG_READ = 32;

export function tuneEngine(): void {
  // A scoring lasts seconds, and V8 would spend a third of them optimising code that is hardly run again.
  setFlagsFromString(`--no-turbo-inlining ${COLLECT_EARLY}`);
}

let chunks = 0;

/** For each chunk read. Chunks count as garbage, so a small heap would be collected after every few. */
export function retuneCollector(): void {
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  setFlagsFromString(++chunks > LONG_READ && heap + buffers < LITTLE ? COLLECT_AS_USUAL : COLLECT_EARLY);
}
