import { unique } from "../../base/collections.js";
import { afterLastMarker, REACH } from "../../formats/labels/answer-markers.js";
import { withoutLatex } from "./notation.js";

const ONLY_LETTERS = /^(?:[A-J]|[\s,;、&/和及与()[\]*$"']|and\b)+(?=\.?$|\. |。)/;
const END_OF_CLAUSE = /\b(?:because|since|but|not|while)\b|因为|。|(?<![A-J])\. /;
const LETTERS = /(?<![\w'’°])(?!I [a-z])[A-J]+(?![\w'’+#])/g;

/**
 * A reference such as "AC" or "A, C", as "AC". Letters out of alphabetical order are a sequence,
 * and no set.
 */
export function asSeveralChoices(reference: string): string | undefined {
  if (ONLY_LETTERS.exec(reference)?.[0] !== reference || /[/']/.test(reference)) return undefined;
  const letters = reference.replace(/[^A-J]/g, "");
  return letters.length > 1 && letters === asSet(letters) ? letters : undefined;
}

/** All the letters that a reply settles on, in alphabetical order. */
export function finalChoices(reply: string): string | undefined {
  const stated = afterLastMarker(reply, ({ text }) => statedChoices(text));
  if (stated !== undefined) return stated ?? undefined;
  const [opening = ""] = reply
    .trim()
    .slice(0, REACH)
    .split(/\n\s*\n/, 1);
  return asSet(ONLY_LETTERS.exec(opening)?.[0] ?? "") || undefined;
}

/** "C and A", or "(A) 2 and (C) 5". */
function statedChoices(statement: string): string | null | undefined {
  const text = withoutLatex(statement).trim();
  // Arrows make a sequence, whose order counts.
  if (/^\W*[A-J](?: ?(?:->|→|\\to|\\rightarrow) ?[A-J])+\W*$/.test(text)) return text.replace(/[^A-J]/g, "");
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
