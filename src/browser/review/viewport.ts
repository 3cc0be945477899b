import { byId } from "./dom.js";

/** How much of a reply's text must be visible before it can be scored, in pixels. */
const LEAST_IN_VIEW = 16;
/** The share of the pane that pinned scores may cover. */
const MOST_COVERED = 0.4;

/** Which of a case's replies and score slots are on the screen. */
export class Viewport {
  readonly #seen = new Set<unknown>();

  constructor(private readonly slots: { element: HTMLElement }[]) {
    window.onresize = () => this.placeScores();
    byId("case").onscroll = () => this.#watch();
  }

  /** Scores are pinned above their reply where there is room, and otherwise follow it. */
  placeScores(): void {
    const replies = byId("replies");
    replies.classList.remove("unpinned");
    const heights = Array.from(replies.querySelectorAll(".scores"), (scores) => scores.clientHeight);
    replies.classList.toggle("unpinned", Math.max(...heights) > byId("case").clientHeight * MOST_COVERED);
    this.#watch();
  }

  /** Whether a slot's reply has been on the screen. */
  wasSeen(index: number): boolean {
    this.#watch();
    return this.#seen.has(this.#replyOf(index));
  }

  /** Brings a slot into view, and for a reply's first slot the start of that reply. */
  reveal(index: number): void {
    this.slots[index]?.element.scrollIntoView({ block: "nearest" });
    const reply = this.#replyOf(index);
    if (!reply || reply === this.#replyOf(index - 1)) return;
    const { top } = reply.getBoundingClientRect();
    const pane = byId("case").getBoundingClientRect();
    if (top < pane.top || top > pane.top + pane.height / 2) reply.scrollIntoView();
  }

  revealReply(index: number): void {
    this.#replyOf(index)?.scrollIntoView();
  }

  #replyOf(index: number): Element | null | undefined {
    return this.slots[index]?.element.closest(".reply");
  }

  #watch(): void {
    const pane = byId("case").getBoundingClientRect();
    for (const reply of byId("replies").children) {
      const { top = 0, bottom = 0 } = reply.lastElementChild?.getBoundingClientRect() ?? {};
      if (Math.min(bottom, pane.bottom) - Math.max(top, pane.top) >= LEAST_IN_VIEW) this.#seen.add(reply);
    }
  }
}
