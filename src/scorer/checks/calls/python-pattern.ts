/** A schema's `pattern`, with the meaning that Python's `re.search` gives it. */
import { createRequire } from "node:module";
import { backtrackingTest } from "./backtrack.js";
import { spend } from "./steps.js";

export function pythonPattern(pattern: string): { test(text: string): boolean; toString(): string } {
  // Ajv tells patterns apart by `toString()`.
  return { test: testFor(pattern), toString: () => pattern };
}

function testFor(pattern: string): (text: string) => boolean {
  const [prefix = "", flags = ""] = /^\(\?([aimsu]+)\)/.exec(pattern) ?? [];
  const body = pattern.slice(prefix.length);
  const kept = flags.replace(/[au]/g, "");
  const { RE2JS }: typeof import("re2js") = createRequire(import.meta.url)("re2js");
  try {
    const linear = RE2JS.compile((kept && `(?${kept})`) + translate(body, flags, { A: "\\A", Z: "\\z" }));
    return (text) => {
      // At worst, every instruction is run on every character.
      spend(1 + (text.length * linear.programSize()) / 4);
      return linear.matcher(text).find();
    };
  } catch {
    // RE2 has no look-around and no back-references.
    return backtrackingTest(translate(body, flags, { A: "(?<![^])", Z: "(?![^])" }), `${kept}u`);
  }
}

const WORD = "\\p{L}\\p{N}_";
/** As members of a character class. In Python they cover every script. */
const CLASSES: Record<string, string> = {
  d: "\\p{Nd}",
  D: "\\P{Nd}",
  w: WORD,
  W: "\\p{M}\\p{S}\\p{Z}\\p{C}\\p{Pd}\\p{Ps}\\p{Pe}\\p{Pi}\\p{Pf}\\p{Po}",
  s: "\t-\r\x1c-\x1f\x85\\p{Z}",
  S: "\0-\b\x0e-\x1b!-\x84\x86-\x9f\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff\u3001-\u{10ffff}",
};
const BOUNDARY = `(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}])`;

const ESCAPE = /\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|[pP]\{\w+\}|.)/gsu;
const TOKEN = new RegExp(
  String.raw`${ESCAPE.source}|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=\w+\)|\{\d*,\d*\}|\{\d+\}|[$.{}\]]`,
  "gsu",
);

function translate(pattern: string, flags: string, anchors: Record<string, string>): string {
  const classes = flags.includes("a") ? {} : CLASSES;
  const escaped = (token: string) => classes[token.slice(1)] ?? plainEscape(token);
  return pattern.replace(TOKEN, (token) => {
    if (token.startsWith("[")) {
      const [, negation, members = ""] = /^\[(\^?)(.*)\]$/s.exec(token) ?? [];
      // Beside a class such as \w, a dash is itself.
      const plain = members.replace(/^\]|(?<=\\[dws])-|(?<!\\)\[/gi, "\\$&");
      return `[${negation}${plain.replace(ESCAPE, escaped)}]`;
    }
    if (token === "\\b") return `(?:${BOUNDARY})`;
    if (token === "\\B") return `(?!${BOUNDARY})`;
    if (token.startsWith("\\"))
      return anchors[token.slice(1)] ?? (token.slice(1) in classes ? `[${escaped(token)}]` : escaped(token));
    if (token.startsWith("(?P")) return token === "(?P<" ? "(?<" : `\\k<${token.slice(4, -1)}>`;
    if (token === "$") return flags.includes("m") ? "$" : "(?:\\n?$)";
    if (token === ".") return flags.includes("s") ? "." : "[^\\n]";
    return token.length > 1 ? token.replace("{,", "{0,") : `\\${token}`;
  });
}

/** Python lets any punctuation be escaped, and spells code points in ways of its own. */
function plainEscape(token: string): string {
  const rest = token.slice(1);
  const isCodePoint = /^u[\da-f]+$/i.test(rest);
  if (!isCodePoint && /^[a-z\d]/i.test(rest)) return token;
  const code = isCodePoint ? Number.parseInt(rest.slice(1), 16) : (rest.codePointAt(0) as number);
  return code < 128 ? `\\x${code.toString(16).padStart(2, "0")}` : String.fromCodePoint(code);
}
