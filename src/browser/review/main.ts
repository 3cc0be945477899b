import type { Overview, Seat } from "../../commands/review/protocol.js";
import { api, messageOf } from "./api.js";
import { isOpen } from "./case-list.js";
import { connect } from "./controls.js";
import { byId, h } from "./dom.js";
import { chooseSeat } from "./lobby.js";
import { Workbench } from "./workbench.js";

/** The address keeps the seat and the case, so that a reload comes back to them. */
const kept = new URLSearchParams(location.hash.slice(1));

async function takeSeat(): Promise<{ seat: Seat; overview: Overview }> {
  const reviewer = kept.get("reviewer");
  if (!reviewer) return chooseSeat(await api.lobby());
  const seat = { reviewer, of: kept.get("of") || undefined, blind: kept.get("blind") !== "false" };
  return { seat, overview: await api.overview(seat) };
}

async function main(): Promise<void> {
  const { seat, overview } = await takeSeat();
  byId("work").hidden = false;
  const bench = new Workbench(seat, overview);
  connect(bench);
  const { rows } = overview;
  const corrected = overview.stage === "submitted" ? rows.find((row) => row.isCorrected) : undefined;
  const start = rows.find(({ id }) => id === kept.get("case")) ?? corrected ?? rows.find(isOpen) ?? rows[0];
  if (start) await bench.open(start.id);
}

main().catch((error) =>
  document.body.append(h("p", { className: "banner bad", role: "alert" }, messageOf(error))),
);
