import { asNumber, asObject, asString, type JsonObject, tryParse } from "../../../base/json.js";
import { LIMITS } from "../../../base/limits.js";
import type { Call } from "../reply.js";

type Quirk = NonNullable<Call["quirks"]>[number];
interface PartialCall {
  id?: string;
  name: string;
  fragments: string[];
  /** Arguments that came as a JSON value and not as text. */
  value?: Call["arguments"];
  quirks: Set<Quirk>;
  isFreeForm?: true;
}

/** Joins the deltas of a stream into calls. It repairs nothing, and notes what would make a client fail. */
export function joinCalls(deltas: JsonObject[]): Call[] {
  const calls: PartialCall[] = [];
  const byIndex = new Map<number, PartialCall>();
  let latest: PartialCall | undefined;

  for (const delta of deltas) {
    if (calls.length > LIMITS.calls) break;
    const { name: rawName, arguments: fragment } = asObject(delta.function);
    const index = asNumber(delta.index);
    const id = asString(delta.id) || undefined;
    const name = asString(rawName);
    const known = index === undefined ? latest : byIndex.get(index);
    const isNewId = id !== undefined && known?.id !== undefined && id !== known.id;
    const call: PartialCall =
      known && !(name && isNewId) ? known : { name: "", fragments: [], quirks: new Set() };
    if (call !== known) calls.push(call);

    if (index === undefined) call.quirks.add("index_missing");
    else if (known && call !== known) call.quirks.add("index_reused");
    if (call === known && isNewId) call.quirks.add("id_churn");
    if (name && name === call.name) call.quirks.add("name_repeated");
    else if (name) {
      // Without ids, a second name after arguments is another call that clients will merge into this one.
      if (call.name && call.fragments.length > 0 && index !== undefined) call.quirks.add("index_reused");
      call.name += name;
    }

    call.id ??= id;
    if (delta.custom) call.isFreeForm = true;
    if (typeof fragment !== "string") call.value = fragment ?? call.value;
    else if (fragment) call.fragments.push(fragment);
    if (index !== undefined) byIndex.set(index, call);
    latest = call;
  }
  return calls.map(finish);
}

function finish({ id, name, fragments, value, quirks, isFreeForm }: PartialCall): Call {
  const text = fragments.join("");
  const repeats =
    fragments.length > 1 && fragments.every((each, i) => each.startsWith(fragments[i - 1] ?? ""));
  if (repeats && !isFreeForm && tryParse(text) === undefined) quirks.add("args_resent");
  return { id, name, arguments: text || (value ?? ""), quirks: [...quirks], isFreeForm };
}
