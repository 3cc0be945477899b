import { groupBy, memoized, unique } from "../../base/collections.js";
import { causerOf, type FoundFault, faultInfo, isDefect } from "../faults/index.js";
import { type Detail, isBlocked, type Sample } from "../samples/sample.js";
import { kindOf } from "./features/kinds.js";

/** A defect together with what tells it from others of its kind, and the samples that have it. */
export interface FoundProblem {
  /** As the first of its samples shows it. */
  fault: FoundFault;
  samples: [Sample, ...Sample[]];
  isServers: boolean;
}

export function findProblems(samples: Sample[]): FoundProblem[] {
  const faultsIn = memoized(10_000, (detail) => (JSON.parse(detail) as Detail).faults);
  const found = samples.flatMap((sample) =>
    isBlocked(sample) || !sample.facts.faults.some(isDefect)
      ? []
      : faultsIn(sample.detail).flatMap((fault) =>
          isProblem(fault, sample) ? { fault: asProblem(fault, sample), sample } : [],
        ),
  );
  return [...groupBy(found, ({ fault }) => `${fault.id} ${fault.variant}`).values()].map((group) => {
    // The best example shows the server's fault, and is no stream, whose tokens many servers do not give.
    const example =
      group.find((each) => isServers(each) && !each.sample.facts.isStreamed) ??
      group.find(isServers) ??
      (group[0] as (typeof group)[number]);
    const others = group.filter((each) => each !== example).map(({ sample }) => sample);
    return {
      fault: example.fault,
      samples: [example.sample, ...unique(others)],
      isServers: isServers(example),
    };
  });
}

const isServers = ({ fault, sample }: { fault: FoundFault; sample: Sample }) =>
  causerOf(fault) === "server" && sample.facts.blame !== "client";

/** In a case with a feature, what the model could have caused is a problem only as the cause of a miss that counts. */
function isProblem(fault: FoundFault, { facts: { feature, cause, blame } }: Sample): boolean {
  if (!isDefect(fault.id)) return false;
  if (!feature || faultInfo(fault.id).isOwnFinding) return true;
  return causerOf(fault) === "server" || (fault.id === cause && blame !== "model");
}

/** A feature that works in no dialect has one problem, and not one for each dialect. */
const asProblem = (fault: FoundFault, { facts }: Sample) =>
  kindOf(facts.feature).hasDialects && faultInfo(fault.id).ignores ? { ...fault, variant: undefined } : fault;
