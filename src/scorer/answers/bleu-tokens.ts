/** Three of sacreBLEU's tokenisers. Scores compare with published ones only if every quirk is kept. */

// sacreBLEU means to name Extension B, but its bounds select U+2001 to U+2A6D: dashes, quotes, arrows.
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;
const ENTITIES = Object.entries({ "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">" });

/** Punctuation stands alone, except an apostrophe, a hyphen in a word, and a point or comma in a number. */
function splitPunctuation(text: string): string[] {
  const spaced = text
    .replace(/[!-&(-+/:-@[-`{-~]/g, " $& ")
    .replace(/(\D)([.,])/g, "$1 $2 ")
    .replace(/([.,])(\D)/g, " $1 $2")
    .replace(/(\d)-/g, "$1 - ");
  return spaced.match(/\P{White_Space}+/gu) ?? [];
}

export const TOKENISERS = {
  char: (text: string): string[] => text.match(/\P{White_Space}/gu) ?? [],
  zh: (text: string) => splitPunctuation(text.trim().replace(CHINESE, " $& ")),
  "13a": (text: string) => {
    const joined = text.trimEnd().replaceAll("<skipped>", "").replaceAll("-\n", "");
    const plain = ENTITIES.reduce((so, [entity, char]) => so.replaceAll(entity, char), joined);
    return splitPunctuation(` ${plain} `);
  },
};
