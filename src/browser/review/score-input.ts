import type { CaseState } from "../../commands/review/protocol.js";
import type { CasePane } from "./case-pane.js";
import { say } from "./dom.js";

/** What scoring needs of the workbench. */
interface Bench {
  cursor: number;
  current: { pane: CasePane; state: CaseState };
  score(index: number, value: number | null): void;
}

interface Key {
  key: string;
  at: number;
  /** Of the slot that it scored. */
  index: number;
}

/** Within this, the same key or button again is a slip of the finger. */
const DOUBLE_MS = 500;
/** Within this, "1" and "0" are one number. */
const NUMBER_MS = 1000;

/** Turns keys and clicks into the scores that were meant. */
export class ScoreInput {
  #key: Key | undefined;
  #click: { target: unknown; at: number } | undefined;

  constructor(private readonly bench: Bench) {}

  /** Another command came between, so the next key stands alone. */
  reset(): void {
    this.#key = undefined;
  }

  key(key: string): void {
    const { bench } = this;
    const { pane } = bench.current;
    const [last, at, index] = [this.#key, performance.now(), bench.cursor];
    const [before, slot] = [last && pane.slots[last.index], pane.slots[index]];
    this.#key = undefined;
    if (last?.key === "1" && key === "0" && at - last.at < NUMBER_MS && before?.criterion.scale.max === 10) {
      this.#enter({ key, at, index: last.index }, 10);
    } else if (last?.key === key && at - last.at < DOUBLE_MS && before?.content !== slot?.content) {
      this.#key = { ...last, at };
      say("notice", `The second ${key} came too soon to be for the next reply, and was not entered.`);
    } else if (!pane.viewport.wasSeen(index)) {
      pane.viewport.reveal(index);
      say("notice", "This reply was out of sight, so nothing was entered. Score it now.");
    } else {
      const { min = 0, max = 0 } = slot?.criterion.scale ?? {};
      const value = key === "t" || (key === "0" && min > 0) ? 10 : Number(key);
      if (value >= min && value <= max) this.#enter({ key, at, index }, value);
      else say("notice", `Give a score from ${min} to ${max}.`);
    }
  }

  /** A click scrolls nothing, or a second tap would meet another reply. On the given score, it clears it. */
  click(index: number, value: number, click: MouseEvent): void {
    const [last, at] = [this.#click, performance.now()];
    [this.#click, this.#key] = [{ target: click.target, at }, undefined];
    if (last?.target === click.target && (click.detail > 1 || at - last.at < DOUBLE_MS)) return;
    const { pane, state } = this.bench.current;
    this.bench.score(index, pane.cellAt(index, state)?.value === value ? null : value);
  }

  #enter(key: Key, value: number): void {
    this.#key = key;
    this.bench.score(key.index, value);
    this.bench.current.pane.viewport.reveal(this.bench.cursor);
  }
}
