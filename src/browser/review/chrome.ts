/** The bars above and below the case. */
import type { Overview, Row, Seat } from "../../commands/review/protocol.js";
import { byId, count, say } from "./dom.js";
import type { Outbox } from "./outbox.js";

const LOCKED = {
  open: undefined,
  submitted: "Submitted. You can close this tab.",
  waiting: "The first pass has been reopened or withdrawn. Reload once it is submitted again.",
  withdrawn: "Withdrawn. This pass counts nowhere unless you restore it.",
};

const SAVING = { failed: "Not saved", saving: "Saving…", waiting: "Waiting…", saved: "All saved" };

export function paintSeat(
  { reviewer, of, blind }: Seat,
  { countsAsBlind }: Pick<Overview, "countsAsBlind">,
): void {
  const sight = countsAsBlind ? "blind" : blind ? "names seen earlier, so not blind" : "names shown";
  byId("seat").textContent = [reviewer, of && `second pass over ${of}`, sight].filter(Boolean).join(" · ");
  byId("confirm").hidden = !of;
}

export function paintSaving({ pending, failure }: Outbox, isTyping: boolean, isWaiting: boolean): void {
  const isSaving = pending.length > 0 || isTyping;
  const state = failure ? "failed" : isSaving ? "saving" : isWaiting ? "waiting" : "saved";
  byId("case").ariaBusy = String(isWaiting);
  byId("saving").dataset.state = state;
  byId("saving").textContent = SAVING[state];
  say("failure-text", failure && `${count(pending.length, "change")} not saved. ${failure}`, "failure");
}

export function paintStage(stage: Overview["stage"], rows: Row[], wantsNote: boolean): void {
  const corrected = stage === "submitted" ? rows.filter((row) => row.isCorrected).length : 0;
  const news = `Submitted. A second pass changed scores in ${count(corrected, "case")}, marked ± in the list.`;
  say("locked-text", corrected > 0 ? news : LOCKED[stage], "locked");
  byId("restore").hidden = stage !== "withdrawn";
  byId("withdraw").hidden = stage === "withdrawn" || stage === "submitted";
  byId("reopen").hidden = stage !== "submitted";
  for (const id of ["submit", "confirm", "mark", "doubt", "nullify", "note"])
    byId<HTMLButtonElement>(id).disabled = stage !== "open";
  byId("note").classList.toggle("wanted", wantsNote);
  byId<HTMLTextAreaElement>("note").placeholder = wantsNote
    ? "Say why you changed the score (n)"
    : "Note (n)";
}
