/**
 * Weighs a workbook before its reader holds all of it in memory. A zip's own sizes and directory may
 * lie, so whatever looks like an entry is unpacked, counted and thrown away.
 */
import { createInflateRaw } from "node:zlib";

const ENTRY = Buffer.from("PK\x03\x04", "latin1");
const HEADER_BYTES = 30;
const DEFLATED = 8;
const IN_ZIP64 = 0xffffffff;
/** Charged for every entry, which bounds their number too. */
const LEAST_BYTES = 16_384;
/** An empty cell or row costs the reader as much memory as this much XML. */
const BYTES_PER_CELL = 1;
const BYTES_PER_ROW = 16;
const ADDRESS = /<(?:\w{1,9}:)?(?:c|row)\s(?:[^<>]{0,200}\s)?r=["']([A-Z]{0,9})(\d{1,20})["'][^<>]{0,200}>/g;

export async function unpacksWithin(zip: Buffer, limit: number): Promise<boolean> {
  let room = limit;
  for (let at = zip.indexOf(ENTRY); at >= 0 && room >= 0; at = zip.indexOf(ENTRY, at + 1)) {
    if (at + HEADER_BYTES <= zip.length) room -= await weigh(zip.subarray(at), room);
  }
  return room >= 0;
}

async function weigh(entry: Buffer, room: number): Promise<number> {
  const nameEnd = HEADER_BYTES + entry.readUInt16LE(26);
  const start = nameEnd + entry.readUInt16LE(28);
  const declared = declaredSize(entry, entry.subarray(nameEnd, start));
  const data = entry.subarray(start);
  const isDeflated = entry.readUInt16LE(8) === DEFLATED;
  const inflate = isDeflated ? createInflateRaw({ chunkSize: 1 << 18 }).end(data) : undefined;

  const grid = new Grid();
  let unpacked = 0;
  const weight = () => Math.max(LEAST_BYTES, declared, unpacked, grid.bytes, inflate?.bytesWritten ?? 0);
  try {
    for await (const chunk of inflate ?? [data.subarray(0, declared || nextEntry(data))]) {
      unpacked += chunk.length;
      if (weight() > room) break;
      grid.read(chunk);
    }
  } catch {
    // Damage ends the entry for the reader too, which reports it.
  }
  return weight();
}

const nextEntry = (data: Buffer) => (data.includes(ENTRY) ? data.indexOf(ENTRY) : data.length);

/** The reader allocates this much before it unpacks anything. */
function declaredSize(entry: Buffer, extra: Buffer): number {
  const size = entry.readUInt32LE(22);
  for (let at = 0; size === IN_ZIP64 && at + 12 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) === 1) return Number(extra.readBigUInt64LE(at + 4));
  }
  return size;
}

/** The reader fills in every cell up to the last, so one value in a far corner costs gigabytes. */
class Grid {
  private rows = 0;
  private columns = 0;
  private tail = "";

  get bytes(): number {
    return this.rows * (BYTES_PER_ROW + this.columns * BYTES_PER_CELL);
  }

  read(chunk: Buffer): void {
    const text = this.tail + chunk.toString("latin1");
    for (const [tag, letters = "", row] of text.matchAll(ADDRESS)) {
      this.rows = Math.max(this.rows, Number(row));
      const column = [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
      if (!tag.endsWith("/>")) this.columns = Math.max(this.columns, column);
    }
    this.tail = text.slice(-512);
  }
}
