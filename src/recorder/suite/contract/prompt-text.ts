/** The text that generated cases are made of. A change here changes the requests of released cases. */

import type { JsonObject } from "../../../base/json.js";

export const dictateText = (text: string) => `Reply with exactly this text and nothing else: ${text}`;

export const dictateCall = (name: string, args: JsonObject) =>
  `Call ${name} with exactly these arguments, which are given as JSON: ${JSON.stringify(args)}`;

export const ASK_FOR_CODE_WORD = "What is the code word? Reply with it alone, in capitals.";

// Short common words, which nearly every vocabulary holds as one token each.
const SUBJECTS = "farmer teacher driver doctor child captain writer guard cook student judge".split(" ");
const VERBS = "found sold moved painted opened cleaned carried".split(" ");
export const THINGS = "table boat door wall clock box chair lamp gate book ring coat bell".split(" ");
const PLACES = "river market school bridge station".split(" ");
const TOKENS_A_SENTENCE = 10;

/** Sentences of about this many tokens in all. The lists' lengths are primes, so none repeats within 5,005. */
export function fillerSentences(tokens: number): string[] {
  return Array.from({ length: Math.floor(tokens / TOKENS_A_SENTENCE) }, (_, i) => {
    const [who, did, what, where] = [SUBJECTS, VERBS, THINGS, PLACES].map((words) => words[i % words.length]);
    return `The ${who} ${did} the old ${what} near the ${where}.`;
  });
}
