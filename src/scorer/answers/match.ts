import { clip, oneLine } from "../../base/text.js";
import { boxedOrWhole } from "../../formats/labels/answer-markers.js";
import { finalChoice } from "./choice.js";
import { isFormula } from "./formula.js";
import { foldWidth, withoutLatex } from "./notation.js";
import { finalNumber } from "./number.js";
import { asQuantity, type Quantity, sameQuantity } from "./quantity.js";
import { asSeveralChoices, finalChoices } from "./several-choices.js";
import { matchText, polarityOf } from "./text.js";
import { sameUnit } from "./units.js";
import { words } from "./words.js";

interface Match {
  correct: boolean;
  /** What was compared, so that a bad extraction can be told from a wrong answer. Undefined for no answer. */
  extracted: string | undefined;
}

const SHOWN = 200;

/** Whether the answer is one of the references. `isCut` says that it ran into the cap on tokens. */
export function matchAnswer(answer: string, references: string[], isCut = false): Match {
  // GLM's vision models box their answer with tokens of their own.
  const folded = foldWidth(answer).replace(/<\|begin_of_box\|>([^|]*)<\|end_of_box\|>/g, "\\boxed{$1}");
  const matches = references.map((reference) => matchOne(folded, keyOf(reference), isCut));
  const shown = matches.find(({ correct }) => correct) ?? matches.find(({ extracted }) => extracted);
  const extracted = shown?.extracted && clip(oneLine(shown.extracted), SHOWN);
  return { correct: shown?.correct ?? false, extracted };
}

/** How exactly a right answer repeats the reference: from always (`exact`) to never (`prose`). */
export type ReferenceKind = "exact" | "phrase" | "sentence" | "prose";

export function referenceKind(reference: string): ReferenceKind {
  const key = keyOf(reference);
  const { length } = words(key).filter((word) => /\p{L}/u.test(word));
  const isYesOrNo = length <= 2 && polarityOf(key) !== undefined;
  if (
    length === 0 ||
    isYesOrNo ||
    asChoice(key) ||
    asSeveralChoices(key) ||
    asQuantity(key) ||
    isFormula(key)
  )
    return "exact";
  const isPunctuated = /[.!?。]/.test(key);
  if (length > (isPunctuated ? 12 : 40)) return "prose";
  const size = key.match(/\p{sc=Hangul}/gu)?.length ?? length;
  return size >= (isPunctuated ? 3 : 5) ? "sentence" : "phrase";
}

const keyOf = (reference: string) => boxedOrWhole(foldWidth(reference).trim());

/** The reference decides how the answer is read. */
function matchOne(answer: string, reference: string, isCut: boolean): Match {
  const letter = asChoice(reference);
  if (letter) {
    const extracted = finalChoice(answer, isCut);
    return { correct: extracted === letter, extracted };
  }
  const quantity = asQuantity(reference);
  if (quantity) return matchNumber(answer, quantity, isCut);

  const asText = matchText(answer, reference, isCut);
  const several = asSeveralChoices(reference);
  if (!several || asText.correct) return asText;
  const extracted = finalChoices(answer, several);
  return { correct: extracted === several.letters, extracted: extracted ?? asText.extracted };
}

function asChoice(reference: string): string | undefined {
  const [, bare, bracketed] = /^(?:([A-Ja-j])|\(([A-Ra-j])\))$/.exec(withoutLatex(reference).trim()) ?? [];
  return (bare ?? bracketed)?.toUpperCase();
}

function matchNumber(answer: string, wanted: Quantity, isCut: boolean): Match {
  const given = finalNumber(answer, isCut);
  if (typeof given !== "object") return { correct: false, extracted: given };
  const unit = sameUnit(given.unit, wanted.unit) ? "" : ` ${given.unit?.name}`;
  return { correct: sameQuantity(given, wanted), extracted: given.text + (given.isPercent ? "%" : unit) };
}
