import type { Change } from "../../commands/review/protocol.js";
import { byId } from "./dom.js";

const PAUSE_MS = 800;

/** The note's box. What is typed is saved after a pause, and on leaving it. */
export class Note {
  readonly box = byId<HTMLTextAreaElement>("note");
  /** What the box held when it was last filled or saved. */
  #base = "";
  #timer: number | undefined;

  constructor(
    private readonly save: (change: Change) => void,
    onTyping: () => void,
  ) {
    this.box.onblur = () => this.flush();
    this.box.oninput = () => {
      clearTimeout(this.#timer);
      this.#timer = window.setTimeout(() => this.flush(), PAUSE_MS);
      onTyping();
    };
  }

  get isDirty(): boolean {
    return this.box.value !== this.#base;
  }

  get isInUse(): boolean {
    return this.isDirty || document.activeElement === this.box;
  }

  fill(text: string): void {
    this.box.value = this.#base = text;
  }

  flush(): void {
    const was = this.#base;
    const { value } = this.box;
    this.#base = value;
    if (value !== was) this.save({ type: "note", value, was });
  }
}
