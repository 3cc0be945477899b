import { groupBy, own } from "../base/collections.js";
import { listed } from "../base/format.js";
import { oneLine } from "../base/text.js";
import { GRAVEST_FIRST } from "../base/verdicts.js";
import { brief } from "../report/view/evidence.js";
import type { FaultId } from "../scorer/faults/ids.js";
import { isNamedDefect } from "../scorer/faults/index.js";
import type { FeatureResult, Report, VendorResult, Verdict } from "../scorer/result.js";
import { table } from "./terminal.js";

const QUOTE_LENGTH = 100;

/** A line for each feature: its status and, where it falls short, the cause and what to change. */
export function featureLines({ features = {} }: VendorResult, samples: Verdict[], report: Report): string {
  const explained = new Set<string>();
  const rows = Object.entries(features).map(([name, { status, note, form, cause = "", example }]) => {
    const fault = own(report.definitions.faults, cause);

    const ofFeature = samples.filter(({ feature }) => feature === name);
    const [found] = ofFeature.flatMap((sample) =>
      sample.faults
        .filter(({ id }) => id === cause)
        .map(({ evidence }) => `${brief(evidence, QUOTE_LENGTH)}, in ${sample.case}`),
    );
    const refusal = ofFeature.find((sample) => sample.case === example)?.shown?.excerpt?.problem;
    // A fallback's title says less than its evidence.
    const what =
      found && fault && !isNamedDefect(cause as FaultId)
        ? `${found} (${cause})`
        : `${fault?.title} (${cause}), in ${example}`;
    const why = fault
      ? `${what}. ${explained.has(cause) ? "As above." : fault.advice}`
      : [status !== "refused" && note, brief(refusal, QUOTE_LENGTH)].filter(Boolean).join(": ");
    explained.add(cause);
    return [name, status, [form && `as ${form}`, why].filter(Boolean).join("; ")];
  });
  return table(rows);
}

/** What was mended and what broke, from one run of a vendor to the next. */
export function changeLines(before: VendorResult, after: VendorResult): string[] {
  const changes = Object.entries(after.features ?? {}).flatMap(([name, now]) => {
    const old = own(before.features ?? {}, name);
    if (!old || (old.status === now.status && old.verdict === now.verdict)) return [];
    const gravityOf = ({ verdict, status }: FeatureResult) =>
      Number(status !== "works") - 2 * GRAVEST_FIRST.indexOf(verdict);
    const isKnown = old.status !== "unknown" && now.status !== "unknown";
    const step = isKnown ? Math.sign(gravityOf(now) - gravityOf(old)) : 0;
    return [{ how: ["mended", "changed", "broke"][step + 1], text: `${name} (was ${old.status})` }];
  });
  const lines = [...groupBy(changes, ({ how }) => how)].map(
    ([how, some]) => `  ${how}: ${some.map(({ text }) => text).join(", ")}`,
  );
  const isComparable = Object.keys(after.features ?? {}).some((name) => own(before.features ?? {}, name));
  if (!isComparable) return [`The last run, ${oneLine(before.name)}, tested other features.`];
  const model =
    listed(before.models) === listed(after.models) ? "" : ` with the model ${listed(before.models)}`;
  const heading = oneLine(`Since the last run, ${before.name}${model}`);
  return lines.length > 0 ? [`${heading}:`, ...lines] : [`${heading}, no feature has changed.`];
}
