/** Verdicts in other forms than valid JSON: MT-Bench's `[[8]]` and `[[A]]`, labelled lines, and broken JSON. */
import type { Json } from "../../../base/json.js";
import { regExpSource } from "../../../base/text.js";

export type Winner = "A" | "B" | "tie";

const WRAP = String.raw`["'“”‘’*_\x60 ]{0,6}`;
/** From a label to its value. */
const COLON = String.raw`${WRAP}[:：=]${WRAP}\[{0,2} ?`;
/** What shows that a value is whole, and no start of `7-8`, `4,5`, `3 errors` or `"A" or "B"`. */
const END = String.raw`(?=(?<=\d\/\d+) (?!or\b|to\b|-)| ?\]{0,2}${WRAP}(?:$|[\r\n};。]|[.,](?!\d| ?${WRAP}or\b)|\/\/|[-–—(] ?\p{L}{3}(?<!\bor.)))`;
const WINNER =
  "(?:(?:reply|response|assistant|answer|model)[ _])?(?<value>A ?>>? ?B|B ?>>? ?A|A ?= ?B|[ABC]|tie|draw)";
const SCORE = String.raw`(?<value>-?\d{1,9}(?:\.\d{1,9})?)(?:\]{0,2}\*{0,2} ?(?:\/|out of) ?(?<outOf>\d{1,9}(?:\.0)?))?`;
const OVERALL = "(?:\\b(?:rating|score|grade)|评分|得分|評価)";
const pattern = (source: string) => new RegExp(source, "giu");

const BRACKETED_WINNER = pattern(String.raw`\[\[ ?${WINNER} ?\]\]`);
const LABELLED_WINNER = pattern(String.raw`\b(?:winner|verdict)${COLON}${WINNER}${END}`);
/** `[[8]]`, `[[8/10]]` or `[[8]]/10`. */
const BRACKETED_SCORE = String.raw`\[\[ ?(?=[\d./]{1,20} ?\]\])${SCORE}`;

/** A JSON value as a winner. MT-Bench calls a tie C, and Arena-Hard writes `A>B`. */
export function winnerIn(value: Json | undefined): Winner | undefined {
  const text = pattern(String.raw`^\[{0,2}${WINNER}\]{0,2}$`).exec(String(value).trim())?.groups?.value;
  if (text === undefined) return undefined;
  return /^(?:c|tie|draw)$|=/i.test(text) ? "tie" : (text.charAt(0).toUpperCase() as Winner);
}

/** A JSON value as a score: 8, "8" or "8/10". NaN, which is on no scale, if it is out of another maximum. */
export function scoreIn(value: Json | undefined, max: number): number | undefined {
  if (typeof value === "number") return value;
  const match = typeof value === "string" ? pattern(`^${SCORE}$`).exec(value.trim()) : null;
  return match ? scoreOf(match, max) : undefined;
}

export function winnersIn(text: string): Winner[] {
  const mentions = [BRACKETED_WINNER, LABELLED_WINNER].flatMap((each) => [...text.matchAll(each)]);
  return standing(mentions).flatMap(({ groups }) => winnerIn(groups?.value) ?? []);
}

/** An overall rating counts only for a rubric of one metric. */
export function scoresIn(text: string, metric: string, isOnlyMetric: boolean, max: number): number[] {
  const all = (source: string) => [...text.matchAll(pattern(source))];
  const name = regExpSource(metric).replace(/[_-]/g, "[-_ ]");
  const nested = String.raw`(?: score|${WRAP}: ?\{[^{}]{0,600}?\bscore)?`;
  const firm = [
    ...all(String.raw`(?<![\p{L}\d_])${name}${nested}${COLON}${SCORE}${END}`),
    ...(isOnlyMetric ? all(String.raw`${OVERALL}${WRAP}[:：]\s{0,3}${WRAP}${BRACKETED_SCORE}`) : []),
  ];
  // These may be quoted from the reply, as code or data, so a firmer form after them overrules them.
  const loose = isOnlyMetric ? [...all(BRACKETED_SCORE), ...all(OVERALL + COLON + SCORE + END)] : [];
  const lastFirm = firm.reduce((last, { index }) => Math.max(last, index), -1);
  return standing([...firm, ...loose.filter(({ index }) => index > lastFirm)]).map((each) =>
    scoreOf(each, max),
  );
}

/** All the mentions, or only those on the last line if the referee calls that final. */
function standing(mentions: RegExpExecArray[]): RegExpExecArray[] {
  const text = mentions[0]?.input.trimEnd() ?? "";
  const start = text.lastIndexOf("\n") + 1;
  const final = text.slice(start).search(/\bfinal (?:verdict|rating|score)\b/i);
  const closing = final < 0 ? [] : mentions.filter(({ index }) => index >= start + final);
  return closing.length > 0 ? closing : mentions;
}

function scoreOf({ groups }: RegExpExecArray, max: number): number {
  return Number(groups?.outOf ?? max) === max ? Number(groups?.value) : Number.NaN;
}
