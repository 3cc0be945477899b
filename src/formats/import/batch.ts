/** The files of OpenAI's Batch API and of vLLM's `run-batch`, which are joined by `custom_id`. */

import { dirname, resolve } from "node:path";
import { asObject, asString, isObject } from "../../base/json.js";
import { membersOf } from "../../base/json-text.js";
import { readChunks } from "../trace/chunks.js";
import { batchNameOf } from "./file-names.js";
import type { Importer } from "./importer.js";
import { firstFields, type LogRow, readJsonLog, rowsIn } from "./json-log.js";
import type { LoggedExchange, LoggedReply } from "./logged.js";
import { rewrittenReply, statusOf } from "./rewritten-reply.js";
import type { Source } from "./source.js";

const NO_ID = { problem: 'the line has no "custom_id". Fix or remove the line' };

/** Gives only the requests that have no reply. The output file's importer gives the others. */
export const batchInput: Importer = {
  name: "batch input",
  recognises: (head) =>
    firstFields(head).has("custom_id") && /^(\{|$)/.test(firstFields(head).get("body") ?? "none"),
  async *exchangesIn(chunks, { partners = [] }) {
    const answered = new Set<string>();
    await visitRows(partners, (id) => answered.add(id));
    const unjudged =
      partners.length > 0
        ? "no output file has this custom_id"
        : "the file has a batch's requests, but not their replies. Name its output file too";
    yield* readJsonLog(chunks, (row) => {
      const id = idOf(row);
      if (id === undefined) return NO_ID;
      return answered.has(id) ? undefined : { ...requestOf(row), unjudged };
    });
  },
};

export const batchOutput: Importer = {
  name: "batch output",
  recognises(head) {
    const fields = firstFields(head);
    const outcome = fields.get("response") ?? fields.get("error") ?? "none";
    return fields.has("custom_id") && !fields.has("messages") && /^(\{|null|$)/.test(outcome);
  },
  findPartners(sources) {
    const inputs = sources.filter(({ importer }) => importer === batchInput.name);
    for (const output of sources.filter(({ importer }) => importer === batchOutput.name)) {
      const nearest = nearestTo(output, inputs);
      output.partners = nearest.map(({ path }) => path);
      for (const input of nearest) input.partners = [...(input.partners ?? []), output.path];
    }
  },
  async *exchangesIn(chunks, { partners = [] }) {
    if (partners.length === 0) {
      const problem =
        "the file has a batch's replies, but not their requests. Name its input file too, or a folder with both";
      return yield { line: 1, problem };
    }
    const requests = new Map<string, LoggedExchange>();
    const ambiguous = new Set<string>();
    await visitRows(partners, (id, row) => {
      const request = requestOf(row);
      if ((requests.get(id) ?? request).text !== request.text) ambiguous.add(id);
      requests.set(id, request);
    });
    yield* readJsonLog(chunks, (row) => {
      const id = idOf(row);
      if (id === undefined) return NO_ID;
      if (ambiguous.has(id))
        return {
          problem:
            "different requests have this custom_id. Give each batch a folder, and each request its own id",
        };
      const request = requests.get(id);
      return request ? { ...request, ...replyOf(row) } : { skipped: "no input file has this custom_id" };
    });
  },
};

/** Batches reuse ids such as "request-1", so an input of the same name, and then of the same folder, comes first. */
function nearestTo(output: Source, inputs: Source[]): Source[] {
  const folderOf = ({ path }: Source) => dirname(resolve(path));
  const namesakes = inputs.filter(({ path }) => batchNameOf(path) === batchNameOf(output.path));
  const isBeside = (input: Source) => folderOf(input) === folderOf(output);
  const choices = [namesakes.filter(isBeside), inputs.filter(isBeside), namesakes];
  return choices.find((choice) => choice.length > 0) ?? inputs;
}

/** A broken line is left to be reported when its own file is read. */
async function visitRows(paths: string[], visit: (id: string, row: LogRow) => void): Promise<void> {
  for (const path of new Set(paths)) {
    for await (const row of rowsIn(readChunks(path))) {
      const id = "row" in row ? idOf(row) : undefined;
      if ("row" in row && id !== undefined) visit(id, row);
    }
  }
}

const idOf = ({ row: { custom_id: id } }: LogRow) => (typeof id === "number" ? String(id) : asString(id));

function requestOf({ row, text }: LogRow): LoggedExchange {
  // The text is copied, since V8 would keep the whole line alive behind the slices.
  const body = Buffer.from(membersOf(text).get("body") ?? "").toString();
  return { url: asString(row.url), text: body, isRewritten: true };
}

function replyOf({ row, text }: LogRow): LoggedReply {
  const fields = membersOf(text);
  const { status_code, body } = asObject(row.response);
  if (body) return rewrittenReply(membersOf(fields.get("response") ?? "").get("body"), statusOf(status_code));
  if (/^batch_(expired|cancelled)$/.test(asString(asObject(row.error).code) ?? ""))
    return { unjudged: "the batch ended before the request ran" };
  // vLLM puts an error's message beside the response. In its early versions, the response is the body itself.
  if (!row.error)
    return rewrittenReply(status_code ? undefined : fields.get("response"), statusOf(status_code));
  const isWrapped = isObject(row.error) && "error" in row.error;
  return rewrittenReply(
    isWrapped ? fields.get("error") : `{"error":${fields.get("error")}}`,
    statusOf(status_code),
  );
}
