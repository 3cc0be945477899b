import { Assembler } from "stream-json/core/assembler.js";
import { codeOf, InputError } from "../../base/errors.js";
import { NOT_UTF8 } from "../../base/files.js";
import type { JsonObject } from "../../base/json.js";
import { asObject } from "../../base/json.js";
import { isEntryTooLarge } from "./entry-size.js";
import { createTokeniser, stepOf } from "./streamed-tokens.js";

interface HarEntry {
  /** If the entry is too large, this holds the part that was read before the limit. */
  entry: JsonObject;
  isTooLarge: boolean;
}

/** The depth between two entries: inside the file's object, its `log`, and the list of `entries`. */
const BETWEEN_ENTRIES = 3;

const damaged = (flaw: string, line: number) =>
  new InputError(`the HAR file is cut or damaged in line ${line} (${flaw}). Export it again`);
const nothingHeld = () => ({ assembler: new Assembler(), length: 0, tokens: 0 });

/** Gives the items of `log.entries`. It holds one at a time, and no more of it than the limit. */
export async function* entriesIn(chunks: AsyncIterable<Buffer>): AsyncGenerator<HarEntry> {
  const tokensIn = createTokeniser();
  const keyAt: string[] = [];
  let held = nothingHeld();
  let depth = 0;
  let line = 1;
  // A syntax error discards the tokens that were parsed with it, so lines are parsed one by one.
  function* tokensOfLines(text: string) {
    for (const part of text.split(/(?<=\n)/)) {
      yield* tokensIn(part);
      if (part.endsWith("\n")) line++;
    }
  }

  for await (const text of decoded(chunks)) {
    for (const token of tokensOfLines(text)) {
      if ("flaw" in token) throw damaged(token.flaw, line);
      const before = depth;
      depth += stepOf(token);
      if (token.name === "keyValue") keyAt[depth] = token.value;
      if (Math.max(before, depth) <= BETWEEN_ENTRIES || keyAt[1] !== "log" || keyAt[2] !== "entries")
        continue;

      const { assembler } = held;
      if ("value" in token) held.length += String(token.value).length;
      const isTooLarge = isEntryTooLarge(held.length, ++held.tokens);
      if (isTooLarge) while (assembler.depth > 1) assembler.endObject();
      else assembler.consume(token);

      if (depth > BETWEEN_ENTRIES) continue;
      yield { entry: asObject(assembler.current), isTooLarge };
      held = nothingHeld();
    }
  }
  if (depth > 0) throw damaged("it ends too early", line);
}

async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  } catch (error) {
    throw codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA"
      ? new InputError(`the HAR file is ${NOT_UTF8}`)
      : error;
  }
}
