import { oneLine } from "../base/text.js";
import { changeSentences, historySummary } from "../report/view/history.js";
import type { History } from "../scorer/result.js";

const LISTED_CHANGES = 8;

export function historyLines(history: History): string {
  const changes = changeSentences(history, LISTED_CHANGES).map(
    ({ id, text }) => `\n  ${id} ${oneLine(text)}`,
  );
  return (
    oneLine(`History of ${history.vendor}: ${historySummary(history, LISTED_CHANGES)}`) + changes.join("")
  );
}
