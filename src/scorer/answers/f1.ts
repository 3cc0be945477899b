import { tally } from "../../base/collections.js";
import { best, fMeasure, overlap, splitTokens } from "./tokens.js";

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;
const ARTICLES = new Set(["a", "an", "the"]);

/** SQuAD's normalisation (Rajpurkar et al., 2016), extended to the punctuation of other scripts. */
function normalisedTokens(text: string): string[] {
  const plain = text.toLowerCase().replace(ASCII_PUNCTUATION, "").replace(/\p{P}/gu, " ");
  return splitTokens(plain).filter((token) => !ARTICLES.has(token));
}

/** Token F1 against the reference that fits best. */
export function tokenF1(answer: string, references: string[]): number {
  const given = normalisedTokens(answer);
  return best(
    references.map((reference) => {
      const wanted = normalisedTokens(reference);
      // The choice "A" normalises to nothing, and must still equal itself.
      if (wanted.length === 0) return Number(given.length === 0 && answer.trim() !== "");
      return fMeasure(overlap(given, tally(wanted)), given.length, wanted.length);
    }),
  );
}
