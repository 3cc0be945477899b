import { unique } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { listed } from "../../base/format.js";
import { VERSION } from "../../base/package.js";
import { clip, clipStart, count } from "../../base/text.js";
import { readAgain } from "../../formats/import/read.js";
import { relatedCase } from "../../formats/labels/expectation.js";
import type { Trace } from "../../formats/trace/format.js";
import { decodeReply } from "../../formats/wire/decode.js";
import { code, codeBlock, inert, prose } from "../../report/markdown-text.js";
import type { FaultInfo } from "../../scorer/faults/fault.js";
import { FAULTS } from "../../scorer/faults/index.js";
import type { Detail, Sample } from "../../scorer/samples/sample.js";
import { curlScript } from "./curl.js";
import type { Wanted } from "./find.js";
import { candidates, openRecordings, requireOne, withoutBaseline } from "./find.js";

const BODY_LENGTH = 1500;
const REQUEST_ID = /request-?id$|^cf-ray$/i;

/** Markdown that a vendor can act on: each of its defects, with the smallest request that shows it. */
export async function bugReport(inputs: string[], wanted: Wanted): Promise<string> {
  const recordings = withoutBaseline(candidates(await openRecordings(inputs, wanted), wanted), wanted);
  requireOne(recordings, "vendor", "traces here");
  const [first] = recordings;
  if (!first) throw new InputError(`There are no traces of the suite "${wanted.suite}". Check --suite.`);
  const samples = recordings.flatMap((recording) => recording.samples);
  const defects = FAULTS.filter(({ id, kind }) => (wanted.fault ? id === wanted.fault : kind === "defect"))
    .map((fault) => ({ fault, affected: samples.filter(({ facts }) => facts.faults.includes(fault.id)) }))
    .filter(({ affected }) => affected.length > 0)
    .sort(
      (a, b) =>
        Number(a.fault.isFallback ?? 0) - Number(b.fault.isFallback ?? 0) ||
        b.affected.length - a.affected.length,
    );

  const models = unique(recordings.flatMap((recording) => recording.models)).map(code);
  const sections = [
    `# Defects of ${inert(first.vendor)}`,
    `vendortrace ${VERSION} found ${count(defects.length, "kind")} of defect in ${count(samples.length, "reply", "replies")}${models.length > 0 ? ` of ${listed(models)}` : ""}. The commands take your key from \`$OPENAI_API_KEY\`.`,
  ];
  for (const { fault, affected } of defects) {
    const { sample, trace } = await smallest(affected);
    const ofRecording = recordings.find((recording) => recording.samples.includes(sample))?.samples ?? [];
    sections.push(
      `## ${inert(fault.title)} (${code(fault.id)})`,
      factsOf(
        fault,
        sample,
        trace,
        `${affected.length} of ${count(samples.length, "reply", "replies")}, in ${count(unique(affected.map((each) => each.case)).length, "case")}`,
      ),
      codeBlock(curlScript(trace), "sh"),
      ...(trace.response
        ? [`The response, HTTP ${trace.response.status}:`, codeBlock(shortened(trace.response.body), "text")]
        : []),
      ...(await twinOf(sample, ofRecording)),
    );
  }
  return sections.join("\n\n");
}

async function smallest(samples: Sample[]): Promise<{ sample: Sample; trace: Trace }> {
  let best: { sample: Sample; trace: Trace; size: number } | undefined;
  for await (const [sample, trace] of readAgain(samples)) {
    const size = JSON.stringify(trace.request.body).length;
    if (!best || size < best.size) best = { sample, trace, size };
  }
  if (!best) throw new Error("no sample was given");
  return best;
}

function factsOf(fault: FaultInfo, sample: Sample, trace: Trace, howOften: string): string {
  const { faults }: Detail = JSON.parse(sample.detail);
  const { case: labels, response, started_at } = trace;
  const expected = labels.expect ? `, and ${code(clip(JSON.stringify(labels.expect), 400))}` : "";
  const ids = Object.entries(response?.headers ?? {}).filter(([name]) => REQUEST_ID.test(name));
  const { id } = decodeReply(trace);
  const named = [...ids.map(([name, value]) => `${name}: ${value}`), ...(id ? [`id: ${id}`] : [])];
  return Object.entries({
    "How often": howOften,
    Expected: `a reply without this fault${expected}`,
    Came: code(faults.find((each) => each.id === fault.id)?.evidence ?? ""),
    "Likely cause": prose(fault.cause),
    "What to change": prose(fault.advice),
    "Request id": named.map((text) => code(clip(text, 200))).join(", ") || "none came",
    "Sent at": inert(started_at ?? "an unknown time"),
  })
    .map(([label, text]) => `- **${label}:** ${text}`)
    .join("\n");
}

/** A stream shows how it ended at its end. */
const shortened = (body: string) =>
  body.length > BODY_LENGTH ? `${clip(body, BODY_LENGTH / 2)}\n${clipStart(body, BODY_LENGTH / 2)}` : body;

/** A count of tokens proves nothing without the request that it is held against. */
async function twinOf({ facts }: Sample, samples: Sample[]): Promise<string[]> {
  const name = facts.failed.includes("expect") ? relatedCase(facts.tokenRelation) : undefined;
  const twins = samples.filter((sample) => sample.case === name);
  if (twins.length === 0) return [];
  return [
    "Compare its prompt tokens with those of:",
    codeBlock(curlScript((await smallest(twins)).trace), "sh"),
  ];
}
