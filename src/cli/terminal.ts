/** All output goes through here, so that no control character from a vendor reaches the terminal. */
import { printable } from "../base/text.js";

export const EXIT = { done: 0, failed: 1, badInput: 2 } as const;

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Progress and warnings go to standard error. */
export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export const caution = (text: string) => warn(`warning: ${text}`);

export function exitWith(code: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code);
}

/** Rows of cells in aligned columns. */
export function table(rows: string[][], indent = "  "): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/\s/g, " ")));
  const widthOf = (column: number) =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = (cells[0] ?? []).map((_, column) => widthOf(column));
  return cells
    .map((row) => (indent + row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("  ")).trimEnd())
    .join("\n");
}

/** Breaks a text into lines that fit the terminal. Those after the first get `hanging` in place of `indent`. */
export function wrapped(text: string, indent = "  ", hanging = `${indent}  `): string[] {
  const width = Math.max(40, process.stdout.columns || Number(process.env.COLUMNS) || 100);
  const lines: string[] = [];
  // Runs of spaces are kept, since they may be the very difference that a line shows.
  for (let rest = printable(text).replace(/\s/g, " ").trim(), start = indent; rest; start = hanging) {
    const room = width - start.length;
    const space = rest.length <= room ? rest.length : rest.slice(0, room + 1).search(/(?<! ) (?! )\S*$/);
    const end =
      space > room / 2 || space === rest.length
        ? space
        : room - Number(/[\ud800-\udbff]/.test(rest.charAt(room - 1)));
    lines.push(start + rest.slice(0, end));
    rest = rest.slice(end === space ? end + 1 : end);
  }
  return lines;
}
