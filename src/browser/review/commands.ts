import type { Change } from "../../commands/review/protocol.js";
import { api } from "./api.js";
import { isOpen, stillOpen } from "./case-list.js";
import { ringedIn } from "./case-pane.js";
import { byId, h, say } from "./dom.js";
import type { Workbench } from "./workbench.js";

export interface Command {
  keys: string[];
  /** How the keys are shown, if not one by one. */
  shown?: string[];
  does: string;
  /** It needs the server, and so takes its turn. The others act on the case on show, at once or not at all. */
  waits?: true;
  run(bench: Workbench, key: string): unknown;
}

export const SCORE_KEYS = [..."0123456789t"];

/** In the order of the help. */
export const COMMANDS: Command[] = [
  {
    keys: SCORE_KEYS,
    shown: ["0–9", "t"],
    does: "Score and move on; for 10, type 10 or t",
    run: (bench, key) => bench.input.key(key),
  },
  { keys: ["Backspace", "Delete"], does: "Clear the score", run: (bench) => bench.score(bench.cursor, null) },
  {
    keys: ["ArrowRight", "l"],
    does: "Next criterion or reply",
    run: (bench) => bench.moveTo(bench.cursor + 1),
  },
  {
    keys: ["ArrowLeft", "h"],
    does: "Previous criterion or reply",
    run: (bench) => bench.moveTo(bench.cursor - 1),
  },
  { keys: ["Enter"], does: "Next case that is still open", waits: true, run: nextOpen },
  { keys: ["j"], does: "Next case", waits: true, run: (bench) => step(bench, 0) },
  { keys: ["k"], does: "Previous case", waits: true, run: (bench) => step(bench, -1) },
  { keys: ["d"], does: "Mark the case as doubtful, or cancel that", run: (bench) => toggle(bench, "doubt") },
  { keys: ["x"], does: "Nullify the case, or cancel that", run: (bench) => toggle(bench, "nullify") },
  { keys: ["n"], does: "Write a note; Escape leaves it", run: (bench) => bench.note.box.focus() },
  { keys: ["m"], does: "Mark the selection as key content; inside a mark, remove it", run: mark },
  { keys: ["c"], does: "Second pass: confirm the scores that you have not changed", run: confirm },
  { keys: ["f"], does: "Unfold or fold the conversation", run: (bench) => bench.current.pane.toggleFolds() },
  { keys: ["r"], does: "Retry a failed save", run: (bench) => bench.outbox.send() },
  { keys: ["s"], does: "Submit, after seeing what is still open", waits: true, run: offerSubmission },
  { keys: ["?"], does: "Show these keys", run: () => byId<HTMLDialogElement>("help").showModal() },
];

async function step(bench: Workbench, index: 0 | -1): Promise<void> {
  await bench.open(bench.list.after(bench.id).at(index)?.id ?? bench.id);
}

async function nextOpen(bench: Workbench): Promise<void> {
  await bench.outbox.send();
  const next = bench.list.after(bench.id).find(isOpen);
  if (next) await bench.open(next.id);
  else if (bench.list.rows.some(isOpen)) say("notice", "This is the last open case.");
  else await offerSubmission(bench);
}

function toggle(bench: Workbench, type: "doubt" | "nullify"): void {
  const was = bench.current.state[type];
  bench.change({ type, value: !was, was });
}

function mark(bench: Workbench): void {
  const { pane, state } = bench.current;
  const changes = pane.passages.selected().flatMap((span): Change | [] => {
    const around = state.marks.find(
      ({ passage, start, end, isOwn }) =>
        isOwn && passage === span.passage && start <= span.start && span.end <= end,
    );
    if (around) return { type: "unmark", id: around.id };
    return span.start < span.end ? { type: "mark", ...span } : [];
  });
  if (changes.length === 0) say("notice", "Select some text of a reply or of the conversation first.");
  for (const change of changes) bench.change(change);
  getSelection()?.removeAllRanges();
}

function confirm(bench: Workbench): void {
  for (const cell of bench.current.state.cells) {
    const standing = ringedIn(cell);
    if (bench.seat.of && cell.value === null && standing !== undefined) bench.give(cell, standing);
  }
}

async function offerSubmission(bench: Workbench): Promise<void> {
  bench.note.flush();
  await bench.outbox.send();
  if (bench.outbox.failure) return say("notice", "Submit once every change is saved.");
  await bench.refresh();
  if (bench.stage !== "open") return;
  const lines = stillOpen(bench.list.rows, Boolean(bench.seat.of));
  const items = (lines.length > 0 ? lines : ["Nothing is open."]).map((line) => h("li", {}, line));
  byId("still-open").replaceChildren(...items);
  byId<HTMLDialogElement>("submission").showModal();
}

const STEPS = {
  submitted: { action: "submit", value: true },
  reopened: { action: "submit", value: false },
  withdrawn: { action: "withdraw", value: true },
  restored: { action: "withdraw", value: false },
} as const;

export async function markPass(bench: Workbench, as: keyof typeof STEPS): Promise<void> {
  bench.note.flush();
  await bench.outbox.send();
  const { action, value } = STEPS[as];
  const overview = await api.setStage(bench.seat, action, value).catch((error: Error) => {
    throw new Error(`The pass was not ${as}. ${error.message}`);
  });
  await bench.refresh(overview);
  byId("case").focus();
}
