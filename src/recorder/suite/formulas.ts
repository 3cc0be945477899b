/** A script writes a formula without its result, and the workbook's reader would take the cell for empty. */
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { LIMITS } from "../../base/limits.js";

const CELL =
  /<((?:\w{1,9}:)?)c\s([^<>]*)>\s*<\1f(?:\s[^<>]*)?(?:\/>|>[^<]*<\/\1f>)\s*(<\1v\s*\/>|<\1v>([^<]*)<\/\1v>)?\s*<\/\1c>/g;

/** The workbook with `mark` as the text of each formula that has no stored value. */
export function markUncalculated(workbook: Buffer, mark: string): Buffer {
  // These sizes are the zip directory's, which need not agree with the entries that were weighed.
  let room: number = LIMITS.tableBytes;
  const files = unzipSync(workbook, {
    filter: ({ name, size, originalSize }) => {
      room -= Math.max(size, originalSize);
      if (room < 0) throw new Error("its directory lists more than it holds");
      return /\.(xml|rels)$/.test(name);
    },
  });
  const textOf = (name: string) => strFromU8(files[name] ?? new Uint8Array());
  // XlsxWriter stores 0 for every formula, and asks for all to be calculated on opening.
  const zeroIsPlaceholder = /fullCalcOnLoad="(1|true)"/.test(textOf("xl/workbook.xml"));
  let isMarked = false;
  for (const name of Object.keys(files)) {
    const text = textOf(name).replace(CELL, (cell, prefix, attributes: string, stored, value) => {
      const isEmptyText = stored && /\bt=["']str["']/.test(attributes);
      if (value ? value !== "0" || !zeroIsPlaceholder : isEmptyText) return cell;
      isMarked = true;
      return `<${prefix}c ${attributes.replace(/\bt=["']\w+["']/, "")} t="str"><${prefix}v>${mark}</${prefix}v></${prefix}c>`;
    });
    if (isMarked) files[name] = strToU8(text);
  }
  return isMarked ? Buffer.from(zipSync(files, { level: 0 })) : workbook;
}
