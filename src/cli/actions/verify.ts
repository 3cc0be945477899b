import { score } from "../../api/score.js";
import { InputError } from "../../base/errors.js";
import type { Run } from "../../commands/catalog/runs.js";
import { findRuns } from "../../commands/catalog/runs.js";
import { onlyModel } from "../../commands/verify/models.js";
import { nextRun } from "../../commands/verify/next-run.js";
import { recordingFiles, runName, tracePath } from "../../formats/trace/paths.js";
import { openEndpoint } from "../../recorder/record/endpoint.js";
import { recordSuite } from "../../recorder/record/record.js";
import { select } from "../../recorder/record/select.js";
import { loadBuiltIn } from "../../recorder/suite/load.js";
import { evidenceIn } from "../../report/view/evidence.js";
import { requireFeatures } from "../../scorer/options.js";
import type { Scoring, SuiteResult, VendorResult } from "../../scorer/result.js";
import { changeLines } from "../feature-lines.js";
import { vendorSummary } from "../summary.js";
import { warn } from "../terminal.js";
import { scoreAndWrite } from "./score.js";
import { addressIn, credentialsIn, type SendFlags } from "./send-flags.js";
import type { Step } from "./sending.js";
import { sendInLanes } from "./sending.js";

interface Flags extends SendFlags {
  vendor?: string;
  loops: number;
  only?: string[];
  context?: number;
  require?: string[];
  baseline?: string;
  strict?: boolean;
  traces?: string;
  out: string;
}

export async function run(flags: Flags): Promise<void> {
  const { traces = "traces", baseline, require: required, only } = flags;
  const suite = await loadBuiltIn("contract", { context: flags.context });
  // Whatever would fail later fails now, before the first paid request.
  select(suite, flags);
  requireFeatures(required ?? []);
  const unsent = required?.find((name) => only && !only.includes(name));
  if (unsent) throw new InputError(`--require names ${unsent}, which --only leaves out. Add it there.`);
  const endpoint = { ...flags, ...credentialsIn(flags), baseUrl: addressIn(flags) };
  const model = flags.model ?? (await onlyModel(endpoint));
  const vendor = flags.vendor || (await openEndpoint({ ...endpoint, model })).url.host;
  const runs = await findRuns(traces, suite.name);
  const baselinePaths = baseline === undefined ? [] : filesOf(baseline, runs, traces);
  const { label, previous, redo = flags.redo } = await nextRun(runs, vendor, flags.run);

  const options = { ...endpoint, model, vendor, redo, run: label, out: traces };
  // A request that failed is a finding here, and nothing to send again.
  const send: Step["send"] = async (hooks) => ({
    ...(await recordSuite(suite, { ...options, ...hooks })),
    unanswered: 0,
  });
  await sendInLanes([[{ name: "verifying", send }]], warn);
  if (flags.dryRun || process.exitCode) return;

  const name = runName({ name: vendor, run: label });
  const scoreOptions = { baseline, require: required };
  const before = previous && (await score([...previous.files, ...baselinePaths], scoreOptions));
  const inputs = [...recordingFiles(tracePath(traces, name, suite.name)), ...baselinePaths];
  await scoreAndWrite(
    inputs,
    scoreOptions,
    { out: flags.out },
    { gate: true, strict: flags.strict },
    (scoring) => {
      const now = vendorIn(scoring, name);
      const changes = before ? ["", ...changeLines(vendorIn(before, previous.name).vendor, now.vendor)] : [];
      return [
        vendorSummary(now.vendor, now.suite, scoring.report, evidenceIn(scoring.verdicts)),
        ...changes,
      ].join("\n");
    },
  );
}

function filesOf(name: string, runs: Run[], traces: string): string[] {
  const files = runs.find((each) => each.name === name)?.files;
  if (files) return files;
  const advice =
    runs.length > 0 ? `Choose one of: ${runs.map((each) => each.name).join(", ")}` : "Verify it first";
  throw new InputError(`${traces} holds no recording of the contract by ${name}. ${advice}.`);
}

function vendorIn({ report }: Scoring, name: string): { suite: SuiteResult; vendor: VendorResult } {
  const [found] = report.suites.flatMap((suite) =>
    suite.vendors.flatMap((vendor) => (vendor.name === name ? { suite, vendor } : [])),
  );
  if (!found) throw new InputError(`The recording of ${name} holds no sample. Verify it again.`);
  return found;
}
