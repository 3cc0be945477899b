/** The cases of `long_context`. They are generated, since a file could not hold every length. */

import type { Case } from "../case.js";
import { ASK_FOR_CODE_WORD, fillerSentences } from "./prompt-text.js";

const [SMALL_WINDOW, MIDDLE_WINDOW, LARGE_WINDOW] = [2048, 8192, 32_768];
/** How much of a window a prompt fills. The rest is room for the model to think. */
const FILLED = 0.75;
/** How much of the expected rise in tokens must show, as tokenizers differ. */
const LEAST_RISE = 2 / 3;
const ROUNDS = 12;
const CODE_WORDS = ["FALCON", "WALNUT", "HARBOUR", "VIOLET", "GLACIER", "LANTERN", "SADDLE", "THISTLE"];

/** A short base, then a prompt for each usual window, and for larger ones up to `largestWindow`. */
export function longPromptCases(largestWindow = 0): Case[] {
  const windows = [0, SMALL_WINDOW, MIDDLE_WINDOW, LARGE_WINDOW];
  for (let last = LARGE_WINDOW; last < largestWindow; windows.push(last))
    last = Math.min(4 * last, largestWindow);
  return windows.flatMap((window, step) => [
    asOneTurn(window, windows[step - 1], CODE_WORDS[step % CODE_WORDS.length] ?? ""),
    ...(window === MIDDLE_WINDOW ? [asConversation(window, SMALL_WINDOW, "PEBBLE")] : []),
  ]);
}

const idOf = (window: number) => `long_context/${window ? `window-${window}` : "base"}`;

/** The code word comes first, so that no prompt finds its start in a server's cache. */
const opening = (word: string) => `${word} is the code word.`;

function labelsOf(id: string, window: number, smallerWindow: number | undefined, word: string) {
  const prompt_tokens =
    smallerWindow === undefined
      ? undefined
      : { above: idOf(smallerWindow), by: Math.floor(LEAST_RISE * FILLED * (window - smallerWindow)) };
  return { id, feature: "long_context", expect: { contains: word, prompt_tokens }, model_may_miss: true };
}

function asOneTurn(window: number, smallerWindow: number | undefined, word: string): Case {
  const content = [opening(word), fillerSentences(FILLED * window).join(" "), ASK_FOR_CODE_WORD].join("\n\n");
  return {
    labels: labelsOf(idOf(window), window, smallerWindow, word),
    body: JSON.stringify({ messages: [{ role: "user", content }] }),
  };
}

/** Ollama drops the oldest turns of a conversation that does not fit, and still answers 200. */
function asConversation(window: number, smallerWindow: number, word: string): Case {
  const sentences = [opening(word), ...fillerSentences(FILLED * window)];
  const size = Math.ceil(sentences.length / ROUNDS);
  const rounds = Array.from({ length: ROUNDS }, (_, round) => [
    { role: "user", content: sentences.slice(round * size, (round + 1) * size).join(" ") },
    { role: "assistant", content: `I have read part ${round + 1}.` },
  ]);
  return {
    labels: labelsOf(`${idOf(window)}-in-turns`, window, smallerWindow, word),
    body: JSON.stringify({ messages: [...rounds.flat(), { role: "user", content: ASK_FOR_CODE_WORD }] }),
  };
}
