import type { CaseState, Cell, Change, Outcome, Overview, Seat } from "../../commands/review/protocol.js";
import { api, messageOf, seatParameters } from "./api.js";
import { CaseList } from "./case-list.js";
import { CasePane } from "./case-pane.js";
import { paintSaving, paintSeat, paintStage } from "./chrome.js";
import { byId, say } from "./dom.js";
import { Note } from "./note.js";
import { Outbox, type PendingChange, withChange } from "./outbox.js";
import { ScoreInput } from "./score-input.js";

/** The page's state: the case on show, the cursor in it, and what is on its way to the disk. */
export class Workbench {
  readonly list: CaseList;
  readonly outbox: Outbox;
  readonly note: Note;
  readonly input = new ScoreInput(this);
  stage: Overview["stage"];
  id = "";
  cursor = 0;
  #shown: { pane: CasePane; saved: CaseState } | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #failures = 0;
  #waiting = 0;

  constructor(
    readonly seat: Seat,
    overview: Overview,
  ) {
    const paint = () => this.paint();
    this.stage = overview.stage;
    this.list = new CaseList(overview.rows, (id) => this.inTurn(() => this.open(id)));
    this.outbox = new Outbox(seat, { onOutcome: (...told) => this.#takeOutcome(...told), onProgress: paint });
    this.note = new Note((change) => this.change(change), paint);
    paintSeat(seat, overview);
  }

  get current(): { pane: CasePane; state: CaseState } {
    if (!this.#shown) throw new Error("No case is open. Reload the page.");
    return {
      pane: this.#shown.pane,
      state: this.outbox.changesTo(this.id).reduce(withChange, this.#shown.saved),
    };
  }

  /** False while the page waits for the server, when a key could be meant for a case that is yet to be shown. */
  get isReady(): boolean {
    return this.#waiting === 0 && this.#shown !== undefined;
  }

  /** Runs what needs the server, one after the other. A failure drops those that wait behind it. */
  inTurn(command: () => unknown): void {
    const failures = this.#failures;
    this.#waiting++;
    this.paint();
    this.#turn = this.#turn
      .then(() => failures === this.#failures && command())
      .catch((error) => {
        this.#failures++;
        say("notice", messageOf(error));
      })
      .finally(() => {
        this.#waiting--;
        this.paint();
      });
  }

  async open(id: string): Promise<void> {
    this.note.flush();
    await this.outbox.send();
    const view = await api.view(this.seat, id);
    const pane = new CasePane(view, {
      onScore: (...clicked) => this.input.click(...clicked),
      onUnmark: (mark) => this.change({ type: "unmark", id: mark }),
    });
    this.note.flush();
    [this.id, this.#shown] = [id, { pane, saved: view.state }];
    const { state } = this.current;
    this.cursor = Math.max(
      0,
      pane.slots.findIndex((_, i) => pane.cellAt(i, state)?.value === null),
    );
    this.note.fill(state.note);
    this.input.reset();
    this.list.show(id);
    this.paint();
    pane.viewport.placeScores();
    if (this.cursor > 0) pane.viewport.reveal(this.cursor);
    byId("case").focus();
    history.replaceState(null, "", `#${new URLSearchParams({ ...seatParameters(this.seat), case: id })}`);
  }

  /** Takes in what other tabs have done. */
  async refresh(overview?: Overview): Promise<void> {
    const { rows, stage, countsAsBlind } = overview ?? (await api.overview(this.seat));
    this.stage = stage;
    this.list.update(rows);
    paintSeat(this.seat, { countsAsBlind });
    this.paint();
  }

  change(change: Change): void {
    if (this.stage === "open" || change.type === "note") this.outbox.add({ id: this.id, change });
  }

  give({ content, criterion, value: was, correction }: Cell, value: number | null): void {
    this.change({ type: "score", content, criterion, value, was, saw: correction?.value });
  }

  /** Moves the cursor on, and scrolls nothing. */
  score(index: number, value: number | null): void {
    const { pane, state } = this.current;
    const cell = pane.cellAt(index, state);
    if (cell) this.give(cell, value);
    this.cursor = Math.min(value === null ? index : index + 1, pane.slots.length - 1);
    this.paint();
  }

  moveTo(index: number): void {
    const { pane } = this.current;
    this.cursor = Math.min(Math.max(index, 0), pane.slots.length - 1);
    this.paint();
    pane.viewport.reveal(this.cursor);
  }

  paint(): void {
    paintSaving(this.outbox, this.note.isDirty, this.#waiting > 0);
    paintStage(this.stage, this.list.rows, this.list.row(this.id)?.lacksNote ?? false);
    if (!this.#shown) return;
    const { pane, state } = this.current;
    pane.paint({ saved: this.#shown.saved, state, cursor: this.cursor, isLocked: this.stage !== "open" });
    if (!this.note.isInUse) this.note.fill(state.note);
  }

  #takeOutcome(
    { id, change }: PendingChange,
    { refused, stage = this.stage, state, rows = [] }: Partial<Outcome>,
  ): void {
    this.stage = stage;
    this.list.update(rows);
    if (state && this.#shown && id === this.id) this.#shown.saved = state;
    if (refused) {
      const isShownNote = change.type === "note" && id === this.id;
      const typed = isShownNote ? this.note.box.value : change.type === "note" && change.value;
      const what = `Your ${change.type} in case ${this.list.row(id)?.title} was not saved.`;
      say("notice", `${what} ${refused}${typed ? `\nYou wrote: ${typed}` : ""}`);
      if (isShownNote && state) this.note.fill(state.note);
    }
    this.paint();
  }
}
