import type { Row } from "../../commands/review/protocol.js";
import { byId, count, h } from "./dom.js";

export const isOpen = (row: Row) => row.open > 0 && !row.nullify;

/** The list of cases and the progress. Both show only what is saved. */
export class CaseList {
  readonly #entries = new Map<string, { row: Row; button: HTMLButtonElement }>();

  constructor(rows: Row[], open: (id: string) => void) {
    for (const row of rows) {
      const button = h("button", { tabIndex: -1, title: row.title, onclick: () => open(row.id) });
      this.#entries.set(row.id, { row, button });
      byId("cases").append(button);
    }
    this.update(rows);
  }

  get rows(): Row[] {
    return Array.from(this.#entries.values(), ({ row }) => row);
  }

  row(id: string): Row | undefined {
    return this.#entries.get(id)?.row;
  }

  update(rows: Row[]): void {
    for (const row of rows) {
      const entry = this.#entries.get(row.id);
      if (!entry) continue;
      entry.row = row;
      const signs = [
        row.doubt && h("span", { className: "doubt", title: "Doubtful" }, "?"),
        row.isCorrected && h("span", { className: "corrected", title: "Changed by a second pass" }, "±"),
      ].filter((sign) => sign !== false);
      entry.button.replaceChildren(h("span", {}, row.title), ...signs, badgeOf(row));
    }
    const all = this.#entries.size;
    const done = this.rows.filter((row) => !isOpen(row)).length;
    Object.assign(byId("progress"), { max: all, value: done });
    byId("done").textContent = `${done} of ${count(all, "case")} done`;
  }

  show(id: string): void {
    byId("cases").querySelector("[aria-current]")?.removeAttribute("aria-current");
    const { row, button } = this.#entries.get(id) ?? {};
    button?.setAttribute("aria-current", "true");
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
    byId("title").textContent = `Case ${row?.title}`;
  }

  /** The other cases, from the one after this round to the one before it. */
  after(id: string): Row[] {
    const { rows } = this;
    const index = rows.findIndex((row) => row.id === id);
    return [...rows.slice(index + 1), ...rows.slice(0, index)];
  }
}

function badgeOf({ cells, open, nullify }: Row): HTMLElement {
  if (nullify) return h("span", { className: "nullified" }, "nullified");
  return open === 0 ? h("span", { className: "done" }, "✓") : h("small", {}, `${cells - open}/${cells}`);
}

/** What a reviewer should know before submitting. */
export function stillOpen(rows: Row[], isSecondPass: boolean): string[] {
  const line = (test: (row: Row) => boolean, what: string) => {
    const titles = rows.filter(test).map(({ title }) => title);
    const listed = `${titles.slice(0, 8).join(", ")}${titles.length > 8 ? ", …" : ""}`;
    return titles.length > 0 ? [`${count(titles.length, "case")} ${what}: ${listed}`] : [];
  };
  return [
    ...line(isOpen, isSecondPass ? "not confirmed or changed in full" : "not fully scored"),
    ...line((row) => row.lacksNote, "changed without a note"),
    ...line((row) => row.doubt, "marked as doubtful"),
    ...line((row) => row.nullify, "nullified, and so left out"),
  ];
}
