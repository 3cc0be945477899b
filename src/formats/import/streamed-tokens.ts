import { jsonParser, type Token } from "stream-json/core/parser.js";
import { messageOf } from "../../base/errors.js";
import { isEntryTooLarge } from "./entry-size.js";

const PIECE = 65536;

/** Takes JSON text part by part. A string is cut once it is too large for an entry. A syntax error ends the tokens. */
export function createTokeniser(options: { maxDepth?: number } = {}) {
  // Strings are joined here. The library's own joining needs over 1 GB for an entry that is full of escapes.
  const tokenise = jsonParser({
    packKeys: false,
    packStrings: false,
    streamNumbers: false,
    jsonStreaming: true,
    ...options,
  });
  let text = { chunks: [] as string[], length: 0 };

  return function* tokensIn(source: string): Generator<Token | { flaw: string }> {
    try {
      // The text is parsed in small pieces, since a syntax error discards all the tokens of its piece.
      for (let at = 0; at < source.length; at += PIECE) {
        const found = tokenise(source.slice(at, at + PIECE));
        for (const token of typeof found === "object" ? found.values : []) {
          if (token.name === "startKey" || token.name === "startString") text = { chunks: [], length: 0 };
          else if (token.name === "endKey") yield { name: "keyValue", value: text.chunks.join("") };
          else if (token.name === "endString") yield { name: "stringValue", value: text.chunks.join("") };
          else if (token.name !== "stringChunk") yield token;
          else if (!isEntryTooLarge(text.length)) {
            text.chunks.push(token.value);
            text.length += token.value.length;
          }
        }
      }
    } catch (error) {
      yield { flaw: messageOf(error).replace(/^Parser cannot parse input: /, "") };
    }
  };
}

export const BRACKETS: Partial<Record<Token["name"], string>> = {
  startObject: "{",
  endObject: "}",
  startArray: "[",
  endArray: "]",
};

/** How a token changes the depth. */
export const stepOf = ({ name }: Token) => (name in BRACKETS ? (name.startsWith("start") ? 1 : -1) : 0);
