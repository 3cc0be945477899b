import { MASK } from "../../scorer/opinions/mask.js";
import { type Rewrite, ShownText } from "./shown-text.js";

/** Where a blind reviewer reads `MASK`: what the text has there, and what stands on either side. */
interface Gap {
  name: string;
  before: string;
  after: string;
  start: number;
  end: number;
}

/** An edit of a masked note, with the stored note's names back in the places that the reviewer kept. */
export function withNamesOf(stored: string, edited: string, mask: Rewrite): string {
  const [known, gaps] = [gapsOf(stored, mask), gapsOf(edited, mask)];
  const pairs = gaps.flatMap((gap, i) =>
    known.map((old, j) => ({ gap, old, likeness: likenessOf(gap, old), distance: Math.abs(i - j) })),
  );
  const names = new Map<Gap, string>();
  const taken = new Set<Gap>();
  for (const { gap, old, likeness } of pairs.sort(
    (a, b) => b.likeness - a.likeness || a.distance - b.distance,
  )) {
    if (likeness === 0 || names.has(gap) || taken.has(old)) continue;
    names.set(gap, gap.name === MASK ? old.name : gap.name);
    taken.add(old);
  }
  return gaps.reduceRight(
    (text, gap) => text.slice(0, gap.start) + (names.get(gap) ?? gap.name) + text.slice(gap.end),
    edited,
  );
}

function gapsOf(text: string, mask: Rewrite): Gap[] {
  const shown = new ShownText(text, [mask]);
  const pieces = shown.text.split(MASK);
  let at = 0;
  return pieces.slice(1).map((after, i) => {
    const before = pieces[i] ?? "";
    at += before.length + MASK.length;
    const [start, end] = shown.toSource([at - MASK.length, at]);
    return { name: text.slice(start, end), before, after, start, end };
  });
}

/** How many characters around two gaps are the same. An edge that they share counts as one. */
function likenessOf(a: Gap, b: Gap): number {
  let [left, right] = [0, 0];
  while (left <= a.before.length && a.before.at(-1 - left) === b.before.at(-1 - left)) left++;
  while (right <= a.after.length && a.after[right] === b.after[right]) right++;
  return left + right;
}
