import { clip } from "../../base/text.js";
import { type Check, failed, PASSED } from "./check.js";

export const CYRILLIC = /[\u0400-\u04ff]+/;

export const languageFollowing: Check = {
  id: "language_following",
  checkType: "contains_russian_characters_unicode",
  metrics: [{ id: "language_following_success_rate", title: "Keeps to the language", threshold: 0.4 }],
  judge({ reply }) {
    const [word] = CYRILLIC.exec(reply.answer) ?? [];
    return word ? failed(`expected no Cyrillic in the answer, got "${clip(word, 40)}"`) : PASSED;
  },
};
