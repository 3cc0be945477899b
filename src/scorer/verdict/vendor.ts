/** A vendor's verdict is its worst finding. All else in its result that judges is derived from the findings too. */

import { mapValues, unique } from "../../base/collections.js";
import { GRAVEST_FIRST, isRefusedRequest } from "../../base/verdicts.js";
import { adviceOn, faultInfo, isDefect, isNamedDefect } from "../faults/index.js";
import { exampleOf, type Finding, mainCause } from "../measure/finding.js";
import type { FoundProblem } from "../measure/problems.js";
import type { MeasuredVendor } from "../measure/vendor.js";
import type { Metrics } from "../metrics/result.js";
import type { FeatureResult, Problem, RatedFinding, VendorResult, VendorVerdict } from "../result.js";
import type { Sample } from "../samples/sample.js";
import { type Rating, rate } from "./rules.js";

const LISTED_PROBLEMS = 50;
const LISTED_CASES = 20;

type Rated = Rating & { finding: Finding; faults: string[] };

export interface DecidedVendor {
  result: Omit<VendorResult, "evidence">;
  /** All its problems, worst first, with their samples. */
  problems: (FoundProblem & { described: Problem })[];
}

const gravityOf = (severity: VendorVerdict) => GRAVEST_FIRST.indexOf(severity);
const placeOf = ({ case: id, loop }: Sample) => ({ case: id, loop });

export function decideVendor(measured: MeasuredVendor, found: Finding[], withText: boolean): DecidedVendor {
  const { name, features, metrics, subsets, ...figures } = measured.result;
  const rated = rateAll(found);
  const findings = rated
    .filter(({ severity }) => severity !== "pass")
    .map((each) => describe(each, withText));
  const problems = rankProblems(measured, rated, withText);
  const result: DecidedVendor["result"] = {
    name,
    verdict: findings[0]?.severity ?? "pass",
    findings,
    reasons: findings.map(({ text, faults: [cause] }) => (cause ? `${text}; main cause: ${cause}` : text)),
    causes: unique(findings.flatMap(({ faults }) => faults.slice(0, 1))),
    problems: problems.slice(0, LISTED_PROBLEMS).map(({ described }) => described),
    ...figures,
    features:
      features &&
      mapValues(features, (feature, id) => ({
        ...withRating(feature, id, rated),
        broken_clients: clientsBrokenBy(id, problems),
      })),
    metrics: withAllowances(metrics, rated),
    subsets: mapValues(subsets, (subset) => ({ metrics: withAllowances(subset.metrics, rated) })),
  };
  return { result, problems };
}

/** The worst first. Of equals, an unusable model explains the others, and a named defect explains a fallback. */
function rateAll(findings: Finding[]): Rated[] {
  const rated = findings.map((finding) => {
    const { severity, allowance, misses: all } = rate(finding, findings);
    // A note is harmless, so it is never the cause of a failure.
    const misses = all.map((miss) =>
      severity === "fail" && miss.cause && !isDefect(miss.cause) ? { ...miss, cause: undefined } : miss,
    );
    const faults = unique([mainCause(misses), ...misses.map(({ cause }) => cause)]).flatMap((id) => id ?? []);
    const rank = finding.situation === "unusable model" ? 0 : faults[0] && isNamedDefect(faults[0]) ? 1 : 2;
    return { finding, severity, allowance, misses, faults, rank };
  });
  return rated.sort((a, b) => gravityOf(a.severity) - gravityOf(b.severity) || a.rank - b.rank);
}

function describe({ finding, severity, allowance, misses, faults }: Rated, withText: boolean): RatedFinding {
  const { kind, subject, against, hits, num } = finding;
  const example = exampleOf(misses);
  const refusal = withText && example && isRefusedRequest(example.facts) && example.facts.message;
  const said = refusal ? `. The server said: ${refusal.replace(/\.$/, "")}` : "";
  const text = `${finding.text}${allowance ? ` (${allowance})` : ""}${said}`;
  return { severity, kind, subject, against, text, faults, hits, num, example: example && placeOf(example) };
}

function withRating(feature: Omit<FeatureResult, "verdict">, name: string, rated: Rated[]): FeatureResult {
  const worst = rated.find(({ finding }) => finding.kind === "feature" && finding.subject === name);
  if (!worst) return { ...feature, verdict: "pass" };
  const { severity: verdict, finding, allowance, faults, misses } = worst;
  const note = allowance ? `${finding.note} (${allowance})` : finding.note;
  return { ...feature, verdict, note, cause: faults[0], example: exampleOf(misses)?.case };
}

function clientsBrokenBy(feature: string, problems: DecidedVendor["problems"]): string[] | undefined {
  const clients = problems.flatMap(
    ({ described }) => (described.features.includes(feature) && described.clients) || [],
  );
  return clients.length > 0 ? unique(clients).sort() : undefined;
}

/** A metric whose finding only warns must not be shown as failing, overall or in a subset. */
function withAllowances(metrics: Metrics, rated: Rated[]): Metrics {
  return mapValues(metrics, (metric, id) => {
    const note = rated.find(
      ({ finding }) => finding.against === "threshold" && finding.subject === id,
    )?.allowance;
    return note && metric.status === "fail" ? { ...metric, status: "warn", note } : metric;
  });
}

/** A problem is as severe as the worst finding that rests on it. Those that only a server can cause come first. */
function rankProblems({ problems, result }: MeasuredVendor, rated: Rated[], withText: boolean) {
  const severities = new Map<Sample, VendorVerdict>();
  for (const { severity, misses } of rated.toReversed())
    for (const { sample } of misses) severities.set(sample, severity);
  const all = problems.map((problem) => {
    const { fault, samples, isServers } = problem;
    const cases = unique(samples.map((sample) => sample.case));
    const clients = unique(samples.flatMap(({ facts }) => facts.inquiry?.clients ?? []));
    const described: Problem = {
      severity:
        GRAVEST_FIRST.find((each) => samples.some((sample) => severities.get(sample) === each)) ?? "pass",
      fault: fault.id,
      title: faultInfo(fault.id).title,
      ...(withText && { variant: fault.variant, evidence: fault.evidence }),
      caused_by: isServers ? "server" : "server or model",
      advice: adviceOn(fault, result.engine),
      features: unique(samples.flatMap(({ facts }) => facts.feature ?? [])),
      // The client's form is not the cause if other requests have the problem too, or if the model may have slipped.
      clients: isServers && samples.every(({ facts }) => facts.inquiry?.clients) ? clients.sort() : undefined,
      samples: samples.length,
      case_count: cases.length,
      cases: cases.slice(0, LISTED_CASES),
      example: placeOf(samples[0]),
    };
    return { ...problem, described };
  });
  const ranksOf = ({ fault, described, isServers, samples }: (typeof all)[number]) => [
    Number(fault.id !== "model_unusable"),
    gravityOf(described.severity),
    Number(!isServers),
    Number(!isNamedDefect(fault.id)),
    -samples.length,
  ];
  return all.sort((a, b) => {
    const [ours, theirs] = [ranksOf(a), ranksOf(b)];
    return ours.map((rank, i) => rank - (theirs[i] ?? 0)).find((difference) => difference !== 0) ?? 0;
  });
}
