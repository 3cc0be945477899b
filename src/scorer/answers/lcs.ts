const WORD = 32;

/** The length of the longest common subsequence of two lists of tokens. */
export function lcsLength(a: string[], b: string[]): number {
  // A shared start and end are part of it, which makes a long echo of the reference cheap.
  const shortest = Math.min(a.length, b.length);
  let start = 0;
  let end = 0;
  while (start < shortest && a[start] === b[start]) start++;
  while (start + end < shortest && a.at(-1 - end) === b.at(-1 - end)) end++;
  const left = a.slice(start, a.length - end);
  const right = b.slice(start, b.length - end);

  // A token that only one side has cannot be part of it.
  const inRight = new Set(right);
  const ids = new Map<string, number>();
  for (const token of left) if (inRight.has(token) && !ids.has(token)) ids.set(token, ids.size);
  const encode = (tokens: string[]) => Int32Array.from(tokens.flatMap((token) => ids.get(token) ?? []));
  return start + end + bitParallel(encode(left), encode(right), ids.size);
}

/**
 * Hyyrö's recurrence, V = (V + (V & M)) | (V & ~M), whose zero bits count the subsequence. It is run on
 * one word of `columns` at a time, with the carries kept for the next, so that memory stays linear.
 */
function bitParallel(rows: Int32Array, columns: Int32Array, alphabet: number): number {
  const masks = new Int32Array(alphabet);
  const carries = new Uint8Array(rows.length);
  let length = 0;
  for (let from = 0; from < columns.length; from += WORD) {
    const word = columns.subarray(from, from + WORD);
    for (const [bit, id] of word.entries()) masks[id] = (masks[id] as number) | (1 << bit);
    for (let zeros = ~sweep(rows, masks, carries); zeros !== 0; zeros &= zeros - 1) length++;
    for (const id of word) masks[id] = 0;
  }
  return length;
}

function sweep(rows: Int32Array, masks: Int32Array, carries: Uint8Array): number {
  let vector = -1;
  for (let row = 0; row < rows.length; row++) {
    const matches = vector & (masks[rows[row] as number] as number);
    const total = (vector + matches + (carries[row] as number)) | 0;
    carries[row] = (matches | (vector & ~total)) >>> (WORD - 1);
    vector = total | (vector & ~matches);
  }
  return vector;
}
