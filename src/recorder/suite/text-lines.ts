import { isUtf8 } from "node:buffer";
import { InputError } from "../../base/errors.js";
import { NOT_UTF8 } from "../../base/files.js";
import type { TextLine } from "../../formats/import/json-document.js";
import { readChunks } from "../../formats/trace/chunks.js";
import { blocksOf, linesOf } from "../../formats/trace/lines.js";

/** A file's lines that are not blank. */
export async function* textLines(path: string): AsyncGenerator<TextLine> {
  for await (const block of blocksOf(readChunks(path))) {
    if ("problem" in block) throw new InputError(`${path}:${block.line}: ${block.problem}.`);
    for (const { bytes, line } of linesOf(block)) {
      if (!isUtf8(bytes)) throw new InputError(`${path}:${line}: the line is ${NOT_UTF8}.`);
      yield { text: bytes.toString(), line };
    }
  }
}
