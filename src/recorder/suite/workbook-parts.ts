/** Unpacks a workbook's XML files, within a limit on the memory that reading them will take. */
import { Unzip, UnzipInflate } from "fflate";

/** The zip is unpacked in steps of this many bytes, as a step can grow a thousandfold before it is counted. */
const STEP = 16_384;
/** An empty row costs the reader as much memory as this many bytes of XML, and an empty cell as one byte. */
const BYTES_PER_ROW = 16;
const ADDRESS = /<(?:\w{1,9}:)?(?:c|row)\s(?:[^<>]{0,200}\s)?r=["']([A-Z]{0,9})(\d{1,20})["'][^<>]{0,200}>/g;

/** Each XML file by its name, or undefined if together they weigh more than `limit` bytes. */
export function unpackParts(zip: Buffer, limit: number): Map<string, Buffer> | undefined {
  const parts = new Map<string, Buffer>();
  let room = limit;
  const unzip = new Unzip((file) => {
    if (!/\.(xml|rels)$/.test(file.name)) return;
    const chunks: Uint8Array[] = [];
    // The declared size may be missing or wrong, so the bytes are counted too.
    if ((file.originalSize ?? 0) > room) room = -1;
    file.ondata = (error, chunk, isLast) => {
      if (error) throw error;
      room -= chunk.length;
      chunks.push(chunk);
      if (!isLast) return;
      const xml = Buffer.concat(chunks.splice(0));
      room -= Math.max(0, gridBytes(xml.toString("latin1")) - xml.length);
      parts.set(file.name, xml);
    };
    if (room >= 0) file.start();
  });
  unzip.register(UnzipInflate);
  for (let at = 0; at < zip.length && room >= 0; at += STEP)
    unzip.push(zip.subarray(at, at + STEP), at + STEP >= zip.length);
  return room >= 0 ? parts : undefined;
}

/** The reader fills in every cell up to the last one, so one value in a far corner costs gigabytes. */
function gridBytes(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [tag, letters = "", row] of xml.matchAll(ADDRESS)) {
    rows = Math.max(rows, Number(row));
    const column = [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
    if (!tag.endsWith("/>")) columns = Math.max(columns, column);
  }
  return rows * (BYTES_PER_ROW + columns);
}
