import { canonical } from "../../base/json.js";
import { digest } from "../../base/text.js";
import { readYaml } from "../../base/yaml-file.js";
import type { Scale } from "../../scorer/opinions/referee/result.js";
import type { Criterion } from "../../scorer/opinions/review/events.js";

type Written = { name: string; standard?: string; scale?: Scale };

const DEFAULT_SCALE: Scale = { min: 1, max: 5 };

function toCriterion({ name, standard = "", scale = DEFAULT_SCALE }: Written): Criterion {
  const tidy = (text: string) => text.trim().normalize();
  const criterion = { name: tidy(name), standard: tidy(standard), scale: { min: scale.min, max: scale.max } };
  return { id: digest(canonical(criterion)), ...criterion };
}

export const DEFAULT_CRITERIA = [
  toCriterion({
    name: "quality",
    standard: "5: right, complete and as asked. 3: usable, with flaws. 1: wrong or of no use.",
  }),
];

export async function readCriteria(path: string): Promise<Criterion[]> {
  const { value, errorAt } = await readYaml<Written[] | { scale?: Scale; criteria: Written[] }>(
    path,
    "criteria",
  );
  const { scale, criteria: written } = Array.isArray(value) ? { scale: undefined, criteria: value } : value;
  const criteria = written.map((each) => toCriterion({ scale, ...each }));

  for (const [i, { name, scale }] of criteria.entries()) {
    const keys = Array.isArray(value) ? [i] : ["criteria", i];
    if (scale.min >= scale.max)
      throw errorAt(
        written[i]?.scale ? [...keys, "scale"] : ["scale"],
        "must have a min below its max. Change one of them.",
      );
    if (criteria.findIndex((other) => other.name === name) < i)
      throw errorAt([...keys, "name"], "repeats an earlier name. Give each criterion a different name.");
  }
  return criteria;
}
