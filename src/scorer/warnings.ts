/** What is doubtful about the inputs, each as a clause without a full stop. */

import { groupBy, unique } from "../base/collections.js";
import { listed } from "../base/format.js";
import { count } from "../base/text.js";
import type { Check } from "./checks/check.js";
import { CHECKS } from "./checks/index.js";
import { NOT_JUDGED } from "./faults/index.js";
import { byCase } from "./samples/pairs.js";
import type { Detail, Recording, Sample } from "./samples/sample.js";
import { isOk } from "./samples/sample.js";

/** One warning for each `check_type` that no check answers to. */
export function unknownCheckTypes(recordings: Recording[], checks: Check[]): string[] {
  const known = new Set([...CHECKS, ...checks].map(({ checkType }) => checkType));
  const unknown = new Map<string, number>();
  for (const { samples } of recordings) {
    for (const { facts } of samples) {
      for (const name of facts.checkTypes)
        if (!known.has(name)) unknown.set(name, (unknown.get(name) ?? 0) + 1);
    }
  }
  return [...unknown]
    .sort()
    .map(
      ([name, samples]) =>
        `the check_type ${JSON.stringify(name)} of ${count(samples, "sample")} is unknown and was not run. Correct it, or add it with --plugin`,
    );
}

/** Behind one gateway, two models look like two loops of one. */
export function pooledModels({ vendor, samples, models }: Recording): string[] {
  if (models.length < 2) return [];
  const modelsOf = (loops: Sample[]) =>
    unique(loops.filter(isOk).flatMap(({ facts }) => facts.askedModel ?? []));
  const pooled = [...byCase(samples)].map(modelsOf).filter(({ length }) => length > 1);
  if (!pooled[0]) return [];
  return [
    `${vendor} answered ${count(pooled.length, "case")} with several models, such as ${listed(pooled[0].slice(0, 3))}. ` +
      "Record each under a --vendor of its own, or split the file by model and name each part with name=path",
  ];
}

export function unjudgedSamples({ vendor, samples }: Recording, withText: boolean): string[] {
  const unjudged = samples.filter(({ facts }) => facts.faults.includes(NOT_JUDGED.id));
  const [first] = unjudged;
  if (!first) return [];
  const { faults }: Detail = JSON.parse(first.detail);
  const why = withText ? `: ${faults.find(({ id }) => id === NOT_JUDGED.id)?.evidence}` : "";
  return [
    `${count(unjudged.length, "sample")} of ${vendor} could not be judged, such as case ${first.case} at ${first.source.name}:${first.line}${why}`,
  ];
}

/** A server answers each request more slowly when it has many. */
export function mixedConcurrencies(recordings: Recording[]): string[] {
  return [...groupBy(recordings, ({ suite }) => suite)].flatMap(([suite, group]) => {
    const known = group.filter(({ concurrencies }) => concurrencies.length > 0);
    if (unique(known.flatMap(({ concurrencies }) => concurrencies)).length < 2) return [];
    const each = known.map(({ vendor, concurrencies }) => `${vendor} at ${concurrencies.join(" and ")}`);
    return `the speeds in ${suite} were recorded at different concurrency (${each.slice(0, 8).join(", ")}), and cannot be compared. Record them with one --concurrency`;
  });
}
