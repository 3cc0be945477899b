/** Sets V8 up for scoring. Only the command does: the library leaves that to its host program. */
import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { MiB } from "../../base/limits.js";

/** On a large machine V8 lets garbage grow to three times the samples that are held before it collects. */
const COLLECT_EARLY = "--heap-growing-percent=50";
const COLLECT_AS_USUAL = "--heap-growing-percent=0";
const LITTLE = 128 * MiB;
const LONG_READ = 32;
const LONG_LINE = 4 * MiB;

let mayRetune = false;
let blocks = 0;

export function tuneEngine(): void {
  // A scoring lasts seconds, and V8 would spend a third of them optimising code that is hardly run again.
  setFlagsFromString(`--no-turbo-inlining ${COLLECT_EARLY}`);
  mayRetune = true;
}

/** For each block read. Blocks count as garbage, so a small heap would be collected after every few. */
export function retuneCollector(blockBytes: number): void {
  if (!mayRetune) return;
  // One long line can fill the heap at once, both now and when it is read again for its excerpt.
  mayRetune = blockBytes < LONG_LINE;
  const { used_heap_size: heap, external_memory: buffers } = getHeapStatistics();
  const isLight = mayRetune && ++blocks > LONG_READ && heap + buffers < LITTLE;
  setFlagsFromString(isLight ? COLLECT_AS_USUAL : COLLECT_EARLY);
}
