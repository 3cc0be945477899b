import { splitIntoPieces } from "../vocabulary.mjs";

/** Turns the texts of one reply into tokens. It uses no token twice, because a token has only one successor. */
export function speller({ idsByPiece, copies }) {
  const unusedPieces = new Map(idsByPiece);
  const unusedCopies = copies.map((list) => [...list]);

  function takeByte(byte) {
    if (unusedCopies[byte].length === 0)
      throw new Error(`A reply has byte ${byte} too often. Raise copiesOf.`);
    return unusedCopies[byte].pop();
  }

  function takePiece(piece) {
    const token = unusedPieces.get(piece);
    return unusedPieces.delete(piece) ? token : Array.from(Buffer.from(piece), takeByte);
  }

  /** Spells texts byte by byte. Texts that start alike share the tokens of that start. */
  function inSharedBytes(texts) {
    const tokensByStart = new Map();
    return texts.map((text) =>
      Array.from(Buffer.from(text), (byte, index) => {
        const start = Buffer.from(text).toString("latin1", 0, index + 1);
        if (!tokensByStart.has(start)) tokensByStart.set(start, takeByte(byte));
        return tokensByStart.get(start);
      }),
    );
  }

  return { inPieces: (text) => splitIntoPieces(text).flatMap(takePiece), inSharedBytes };
}
