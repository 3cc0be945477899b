import { isUtf8 } from "node:buffer";

/** Bytes 0x80 to 0x9f in Windows-1252, which is what browsers mean by Latin-1. */
const HIGH_BYTES = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
const HIGH_CHARACTER = new RegExp(`[${HIGH_BYTES}]`, "g");

/** Browsers and proxies read a body that names no charset as Latin-1, which turns UTF-8's "é" into "Ã©". */
export function undoLatin1(text: string): string {
  const narrow = text.replace(HIGH_CHARACTER, (char) => String.fromCharCode(0x80 + HIGH_BYTES.indexOf(char)));
  if (/[\u0100-\uffff]/.test(narrow)) return text;
  const bytes = Buffer.from(narrow, "latin1");
  return isUtf8(bytes) ? bytes.toString() : text;
}
