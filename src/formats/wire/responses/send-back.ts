import { asObject } from "../../../base/json.js";
import { itemsOf, textAt } from "../../../base/json-text.js";
import type { Payloads } from "../payloads.js";
import type { Call } from "../reply.js";
import { callIn } from "./items.js";

/** The response's own items, then an output item for each of its calls. */
export function sendBackItems(
  { streamed, values }: Payloads,
  _calls: Call[],
  results: Record<string, string>,
): string[] {
  const items = streamed ? finishedItems(values) : itemsOf(textAt(values[0]?.text ?? "", "output"));
  const outputs = items.flatMap((text) => {
    const item = asObject(JSON.parse(text));
    const call = callIn(item);
    return call
      ? JSON.stringify({ type: `${item.type}_output`, call_id: call.id, output: results[call.name] })
      : [];
  });
  return [...items, ...outputs];
}

/** The official SDK takes the items of the final response. One real back end leaves them out there. */
function finishedItems(events: Payloads["values"]): string[] {
  const done = events.flatMap(({ value, text }) =>
    asObject(value).type === "response.output_item.done" ? textAt(text, "item") : [],
  );
  const last = events.findLast(({ value }) => asObject(value).response);
  const final = itemsOf(textAt(last?.text ?? "", "response", "output"));
  return final.length >= done.length ? final : done;
}
