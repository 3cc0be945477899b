import type { Case } from "./case.js";

/** The cases of the feature `long_context`. They are made here, since a file could not hold every length. */

const USUAL_TOKENS = [2000, 8000, 32_000];
const CODE_WORDS = ["FALCON", "WALNUT", "HARBOUR", "VIOLET", "GLACIER", "LANTERN", "SADDLE", "THISTLE"];
// Short common words, which nearly every vocabulary holds as one token each.
const SUBJECTS = "farmer teacher driver doctor child captain writer guard cook student judge".split(" ");
const VERBS = "found sold moved painted opened cleaned carried".split(" ");
const THINGS = "table boat door wall clock box chair lamp gate book ring coat bell".split(" ");
const PLACES = "river market school bridge station".split(" ");
const WORDS_A_SENTENCE = 9;
const TOKENS_A_SENTENCE = 10;

/** A short base, then rungs of growing length, the last of `most` tokens if that is above the usual ones. */
export function rungs(most = 0): Case[] {
  const sizes = [0, ...USUAL_TOKENS];
  for (let last = sizes.at(-1) ?? 0; last < most; sizes.push(last)) last = Math.min(4 * last, most);
  return sizes.map((tokens, step) => {
    const word = CODE_WORDS[step % CODE_WORDS.length];
    const below = sizes[step - 1];
    // The code word comes first, so that no rung finds its start in a server's cache.
    const text = `${word} is the code word.\n\n${filler(sentencesIn(tokens))}\n\nWhat is the code word? Reply with it alone, in capitals.`;
    const by = Math.floor(0.75 * WORDS_A_SENTENCE * sentencesIn(tokens - (below ?? 0)));
    const prompt_tokens = below === undefined ? undefined : { above: idOf(below), by };
    return {
      labels: { id: idOf(tokens), feature: "long_context", expect: { contains: word, prompt_tokens } },
      body: JSON.stringify({ messages: [{ role: "user", content: text }] }),
    };
  });
}

const idOf = (tokens: number) => `long_context/${tokens || "base"}`;
const sentencesIn = (tokens: number) => Math.floor(tokens / TOKENS_A_SENTENCE);

/** The lists' lengths are distinct primes, so no sentence returns within 5,005. */
function filler(sentences: number): string {
  return Array.from({ length: sentences }, (_, i) => {
    const [who, did, what, where] = [SUBJECTS, VERBS, THINGS, PLACES].map((words) => words[i % words.length]);
    return `The ${who} ${did} the old ${what} near the ${where}.`;
  }).join(" ");
}
