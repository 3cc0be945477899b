import { sum, tally } from "../../base/collections.js";

const HAN_OR_KANA = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/gu;

/** Splits at white space. Chinese and Japanese have none, so there each character is a token. */
export function splitTokens(text: string): string[] {
  return text.replace(HAN_OR_KANA, " $& ").match(/\S+/g) ?? [];
}

export function countNgrams(tokens: string[], n: number): Map<string, number> {
  return tally(ngrams(tokens, n));
}

export function* ngrams(tokens: string[], n: number): Generator<string> {
  for (let at = 0; at + n <= tokens.length; at++) yield tokens.slice(at, at + n).join(" ");
}

export const ngramTotal = (tokens: string[], n: number) => Math.max(0, tokens.length - n + 1);

/** How many items match, each at most as often as it is wanted. Only the wanted are held, as an answer may be huge. */
export function overlap(given: Iterable<string>, wanted: Map<string, number>): number {
  const matched = new Map<string, number>();
  for (const item of given) if (wanted.has(item)) matched.set(item, (matched.get(item) ?? 0) + 1);
  return sum(Array.from(matched, ([item, times]) => Math.min(times, wanted.get(item) ?? 0)));
}

/** The harmonic mean of precision and recall. */
export function fMeasure(shared: number, answerTotal: number, referenceTotal: number): number {
  return shared === 0 ? 0 : (2 * shared) / (answerTotal + referenceTotal);
}

export const best = (scores: number[]) => scores.reduce((a, b) => Math.max(a, b), 0);
