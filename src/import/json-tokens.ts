import type { jsonParser, Token } from "stream-json/core/parser.js";
import { messageOf } from "../base/errors.js";

const PIECE = 65536;

/** In small pieces, so that tokens are taken before a fault further on discards them. A flaw comes last. */
export function* tokensIn(
  source: string,
  tokenise: ReturnType<typeof jsonParser>,
): Generator<Token | { flaw: string }> {
  try {
    for (let at = 0; at < source.length; at += PIECE) {
      const found = tokenise(source.slice(at, at + PIECE));
      if (typeof found === "object") yield* found.values;
    }
  } catch (error) {
    yield { flaw: messageOf(error).replace(/^Parser cannot parse input: /, "") };
  }
}

export const BRACKETS: Partial<Record<Token["name"], string>> = {
  startObject: "{",
  endObject: "}",
  startArray: "[",
  endArray: "]",
};

/** How a token changes the depth. */
export const stepOf = ({ name }: Token) => (name in BRACKETS ? (name.startsWith("start") ? 1 : -1) : 0);
