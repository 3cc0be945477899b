import { lcsLength } from "./lcs.js";
import { best, countNgrams, fMeasure, ngrams, ngramTotal, overlap, splitTokens } from "./tokens.js";

interface Rouge {
  rouge1: number;
  rouge2: number;
  rougeL: number;
}

// A combining mark belongs to its word, as Hindi's vowels do, but is no word after an emoji or a digit.
const NOT_A_WORD = /[^\p{L}\p{N}\p{M}]|(?<![\p{L}\p{M}])\p{M}+/gu;
const tokenise = (text: string) => splitTokens(text.toLowerCase().replace(NOT_A_WORD, " "));

/** F-measures of ROUGE (Lin, 2004) without stemming, each against the reference that fits it best. */
export function rouge(answer: string, references: string[]): Rouge {
  const given = tokenise(answer);
  const wanted = references.map(tokenise);
  const rougeN = (n: number) => {
    const total = ngramTotal(given, n);
    return best(
      wanted.map((tokens) =>
        fMeasure(overlap(ngrams(given, n), countNgrams(tokens, n)), total, ngramTotal(tokens, n)),
      ),
    );
  };
  return {
    rouge1: rougeN(1),
    rouge2: rougeN(2),
    rougeL: best(wanted.map((tokens) => fMeasure(lcsLength(given, tokens), given.length, tokens.length))),
  };
}
