import { clip } from "../../base/text.js";
import type { Call } from "../../formats/wire/reply.js";
import type { Exchange } from "../checks/check.js";
import type { Fault } from "./fault.js";
import { inCall } from "./place.js";

const withQuirk = (quirk: NonNullable<Call["quirks"]>[number], what: string) => (exchange: Exchange) => {
  const call = exchange.reply.calls.find(({ quirks }) => quirks?.includes(quirk));
  return call && { evidence: `${clip(call.name, 80)}: ${what}`, at: inCall(exchange.reply, call, "name") };
};

export const STREAMED_CALLS: Fault[] = [
  {
    id: "delta_index_missing",
    kind: "defect",
    causedBy: "server",
    title: "A streamed call has no index",
    cause: "A compatibility layer probably builds the deltas.",
    advice: "Put index on every call delta: clients join fragments by it.",
    detect: withQuirk("index_missing", "a delta has no index"),
  },
  {
    id: "delta_index_reused",
    kind: "defect",
    causedBy: "server",
    title: "Several streamed calls share an index",
    cause: "The index is probably constant, or reset for each chunk.",
    advice: "Number the calls through the whole reply: clients merge those that share an index.",
    detect: withQuirk("index_reused", "the call has the index of an earlier one"),
  },
  {
    id: "delta_name_repeated",
    kind: "note",
    causedBy: "server",
    title: "A call's name is streamed more than once",
    cause: "The server probably fills in the name on every delta.",
    advice: "Send the name once: clients that append get it doubled.",
    detect: withQuirk("name_repeated", "the name stands in several deltas"),
  },
  {
    id: "delta_id_churn",
    kind: "note",
    causedBy: "server",
    title: "A call's id changes while it streams",
    cause: "The id is probably made anew for each chunk.",
    advice: "Send the id once, with the name.",
    detect: withQuirk("id_churn", "its fragments have different ids"),
  },
  {
    id: "delta_args_resent",
    kind: "defect",
    causedBy: "server",
    title: "Streamed arguments are sent again and again",
    cause: "Snapshots are probably sent as deltas.",
    advice: "Send only the new part of the arguments in each delta.",
    detect: withQuirk("args_resent", "each fragment of the arguments repeats the one before"),
  },
];
