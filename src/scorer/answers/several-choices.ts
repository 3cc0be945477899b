import { unique } from "../../base/collections.js";
import { afterLastMarker, REACH } from "../../formats/labels/answer-markers.js";
import { withoutLatex } from "./notation.js";

const ONLY_LETTERS = /^(?:[A-J]|[\s,;、&/和及与()[\]*$"']|and\b)+(?=\.?$|\. |。)/;
const END_OF_CLAUSE = /\b(?:because|since|but|not|while)\b|因为|。|(?<![A-J])\. /;
/** Letters that are joined by signs or words of order, as in "C > A > B" or "C, then A, then B". */
const CHAIN =
  /^\W*[A-J](?:\)? ?(?:->|[→<>-]|\\to|\\rightarrow|,? (?:and )?then|before) ?\(?[A-J])+(?![\w'’])/;
const RUN_TOGETHER = /^[^\p{L}\d]*[A-J]{2,}(?![\w'’])(?!,? ?(?:and )?[A-J]\b)/u;
const LETTERS = /(?<![\w'’°])(?!I [a-z])[A-J]+(?![\w'’+#])/g;

/**
 * Reads a reference such as "AC" or "A, C" as "AC". Letters out of alphabetical order are an ordering,
 * which is compared as text.
 */
export function asSeveralChoices(reference: string): string | undefined {
  if (ONLY_LETTERS.exec(reference)?.[0] !== reference || /[/']/.test(reference)) return undefined;
  const letters = reference.replace(/[^A-J]/g, "");
  return letters.length > 1 && letters === asSet(letters) ? letters : undefined;
}

/**
 * The letters that a reply gives as its answer: an ordering as it is written, and a set in alphabetical order.
 * The reference "ABC" may be either, so "CAB" is read as an ordering. "AC" lacks a letter, and is always a set.
 */
export function finalChoices(reply: string, reference: string): string | undefined {
  const mayBeOrdering = "ABCDEFGHIJ".startsWith(reference);
  const orderingIn = (text: string) => {
    const found = CHAIN.exec(text) ?? (mayBeOrdering ? RUN_TOGETHER.exec(text) : null);
    return found?.[0].replace(/[^A-J]/g, "");
  };
  const stated = afterLastMarker(reply, (statement) => {
    const text = withoutLatex(statement.text).trim();
    return orderingIn(text) ?? statedChoices(text);
  });
  if (stated !== undefined) return stated ?? undefined;
  const [opening = ""] = reply
    .trim()
    .slice(0, REACH)
    .split(/\n\s*\n/, 1);
  return orderingIn(opening) ?? (asSet(ONLY_LETTERS.exec(opening)?.[0] ?? "") || undefined);
}

/** Reads "C and A", or "(A) 2 and (C) 5". */
function statedChoices(text: string): string | null | undefined {
  const bare = asSet(ONLY_LETTERS.exec(text)?.[0] ?? "");
  if (bare.length > 1) return bare;
  const [clause = ""] = text.split(END_OF_CLAUSE, 1);
  if (/(?:\bor|或者?) ?\(?[A-J]\b/.test(clause)) return null;
  return asSet(clause.match(LETTERS)?.join("") ?? "") || undefined;
}

const asSet = (text: string) =>
  unique(text.match(/[A-J]/g) ?? [])
    .sort()
    .join("");
