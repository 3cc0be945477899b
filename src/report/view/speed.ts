import { amount, duration, listed, minute, whole } from "../../base/format.js";
import { count, naturalOrder } from "../../base/text.js";
import type { Performance, Spread } from "../../scorer/result.js";
import type { Context } from "./context.js";
import { type Cell, heads, notes, quiet, type Table } from "./table.js";

const UNKNOWN = quiet("unknown");
const HEAD: Cell[] = [
  { text: "First token", notes: notes("median") },
  { text: "Total time", notes: notes("median") },
  { text: "Tokens a second", notes: notes("output, median") },
  ...heads("Prompt tokens", "Output tokens", "Retries", "Attempts by status"),
];

export function speedView({ suite }: Context): Table {
  const isPriced = suite.vendors.some(({ performance }) => performance.cost !== undefined);
  const rows = suite.vendors.map(({ name, recorded_at, performance }) => [
    {
      text: name,
      notes: notes(
        recorded_at && minute(recorded_at),
        performance.concurrency && `concurrency ${listed(performance.concurrency.map(String))}`,
      ),
    },
    ...(isPriced ? costCells(performance.cost) : []),
    spreadCell(performance.first_token_ms, duration),
    spreadCell(performance.total_ms, duration),
    spreadCell(performance.tokens_per_second, (rate) => (rate < 100 ? rate.toFixed(1) : whole(rate))),
    tokensCell(performance.prompt_tokens),
    tokensCell(performance.completion_tokens),
    performance.retries === null ? UNKNOWN : { text: whole(performance.retries) },
    statusesCell(performance.statuses),
  ]);
  const costHeads = isPriced ? heads("Cost of the run", "Cost of 1,000 sound samples") : [];
  return { head: [...heads("Vendor"), ...costHeads, ...HEAD], rows };
}

function costCells(cost: Performance["cost"]): Cell[] {
  if (!cost) return Array(2).fill(cost === null ? UNKNOWN : quiet("no price"));
  const { run, per_thousand_sound: perThousand, uncounted } = cost;
  return [
    {
      text: amount(run),
      notes: notes(uncounted > 0 && `without ${count(uncounted, "reply", "replies")} that gave no usage`),
    },
    perThousand === null ? quiet("none is sound") : { text: amount(perThousand) },
  ];
}

const spreadCell = (spread: Spread | null, format: (value: number) => string): Cell =>
  spread ? { text: format(spread.median), notes: notes(`p95 ${format(spread.p95)}`) } : UNKNOWN;

const tokensCell = (tokens: Performance["prompt_tokens"]): Cell =>
  tokens ? { text: whole(tokens.total), notes: notes(count(tokens.num, "sample")) } : UNKNOWN;

function statusesCell(statuses: Performance["statuses"]): Cell {
  const [first, ...others] = Object.entries(statuses)
    .sort(([a], [b]) => naturalOrder(a, b))
    .map(([status, attempts]) => `${status === "none" ? "no response" : status}: ${whole(attempts)}`);
  return first ? { text: first, notes: notes(others.join(", ")) } : UNKNOWN;
}
