import { withoutLatex, withoutMarkdown } from "./notation.js";

export function sameWords(given: string, reference: string): boolean {
  // Text such as "?" has no words, and is then compared as it is.
  const key = (text: string) => words(text).join(" ") || text.trim().toLowerCase();
  return key(given) === key(reference);
}

const WORD_OR_SYMBOL =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:[.:]\d+)*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}])+|[^\s.,;:!?"'“”‘’«»。、「」『』《》…—¿¡]/gu;

/** Words, numbers and the symbols that carry meaning, without case, articles and sentence punctuation. */
export function words(text: string): string[] {
  const plain = withoutMarkdown(withoutLatex(text))
    .normalize()
    .toLowerCase()
    .trim()
    .replace(/^([$*_])(.+)\1\.?$/s, "$2")
    .replace(/\\(?=[{}])|(?<=\p{L})['’](?=\p{L})|(?<=\b[a-z])\.(?=[a-z]\b)|(?<=\d),(?=\d{3}\b)/gu, "")
    .replace(/(?<=\p{L}{2})-(?=[\p{L}\d])|(?<=\p{L})-(?=\p{L}{2})/gu, " ")
    // "A" is an article only at the start: "vitamin A" is no "vitamin".
    .replace(/(?:^["“]?a|\b(?:an|the)) (?=[\p{L}\d]{2})/gu, "");
  return plain.match(WORD_OR_SYMBOL) ?? [];
}
