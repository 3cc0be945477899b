import { asObject, asString, type Json, tryParse } from "../../../base/json.js";
import {
  itemsOf,
  listText,
  type Members,
  membersOf,
  minify,
  objectText,
  textAt,
} from "../../../base/json-text.js";
import type { Payloads } from "../payloads.js";
import type { Call } from "../reply.js";

/** The reply's own blocks, then one user turn with the results of all its calls. */
export function sendBackBlocks(
  { streamed, values }: Payloads,
  calls: Call[],
  results: Record<string, string>,
): string[] {
  const blocks = streamed ? joinBlocks(values) : textAt(values[0]?.text ?? "", "content");
  const content = calls.map(({ id, name }) => ({
    type: "tool_result",
    tool_use_id: id,
    content: results[name],
  }));
  return [
    `{"role":"assistant","content":${blocks}}`,
    ...(calls.length > 0 ? [JSON.stringify({ role: "user", content })] : []),
  ];
}

function joinBlocks(events: Payloads["values"]): string {
  const blocks: { start: Members; deltas: Json[] }[] = [];
  const byIndex = new Map<Json | undefined, Json[]>();
  for (const { value, text } of events) {
    const { type, index, delta = null } = asObject(value);
    if (type === "content_block_start") {
      const deltas: Json[] = [];
      blocks.push({ start: membersOf(textAt(text, "content_block")), deltas });
      byIndex.set(index, deltas);
    } else if (type === "content_block_delta") byIndex.get(index)?.push(delta);
  }
  return listText(blocks.map(({ start, deltas }) => joinBlock(start, deltas)));
}

function joinBlock(block: Members, deltas: Json[]): string {
  const piecesOf = (key: string) => deltas.flatMap((delta) => asObject(delta)[key] ?? []);
  for (const key of ["text", "thinking", "signature"]) {
    const text = piecesOf(key).join("");
    if (text) block.set(key, JSON.stringify((asString(tryParse(block.get(key) ?? "")) ?? "") + text));
  }
  const citations = piecesOf("citation").map((citation) => JSON.stringify(citation));
  if (citations.length > 0)
    block.set("citations", listText([...itemsOf(block.get("citations") ?? ""), ...citations]));
  const input = piecesOf("partial_json").join("");
  return objectText(tryParse(input) === undefined ? block : block.set("input", minify(input)));
}
