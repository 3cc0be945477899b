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
    isIncidental: true,
    title: "A streamed call has no index",
    cause: "A layer that translates from another API probably builds the deltas.",
    advice: "Put index on every call delta. Clients use it to join the fragments.",
    detect: withQuirk("index_missing", "a delta has no index"),
  },
  {
    id: "delta_index_reused",
    kind: "defect",
    causedBy: "server",
    title: "Several streamed calls share an index",
    cause: "The index is probably always the same, or starts again in each chunk.",
    advice: "Number the calls through the whole reply. Clients merge calls that share an index.",
    detect: withQuirk("index_reused", "the call has the index of an earlier one"),
  },
  {
    id: "delta_name_repeated",
    kind: "note",
    causedBy: "server",
    title: "A call's name is streamed more than once",
    cause: "The server probably fills in the name on every delta.",
    advice: "Send the name once. Clients that join the deltas get it twice.",
    detect: withQuirk("name_repeated", "several deltas carry the name"),
  },
  {
    id: "delta_id_churn",
    kind: "note",
    causedBy: "server",
    title: "A call's id changes while it streams",
    cause: "The server probably makes a new id for each chunk.",
    advice: "Send the id once, with the name.",
    detect: withQuirk("id_churn", "its fragments have different ids"),
  },
  {
    id: "delta_args_resent",
    kind: "defect",
    causedBy: "server",
    title: "Each delta repeats all the arguments so far",
    cause: "The server probably sends the whole arguments in place of the new part.",
    advice: "Send only the new part of the arguments in each delta.",
    detect: withQuirk("args_resent", "each fragment of the arguments repeats the one before"),
  },
];
