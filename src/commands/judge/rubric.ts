import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../base/errors.js";
import { readText } from "../../base/files.js";
import { canonical } from "../../base/json.js";
import { packageFile } from "../../base/package.js";
import { digest } from "../../base/text.js";
import { readYaml } from "../../base/yaml-file.js";
import { readBenchmark } from "../catalog/benchmark.js";
import { BENCHMARKS } from "../catalog/catalog.js";

export const RUBRICS = ["quality", "correctness", "dialogue", "tool-use", "mt-bench"];
export const DEFAULT_RUBRIC = "quality";

/** The rubric for a suite when the user names none. A preset benchmark may have its own. */
export const defaultRubricOf = (suite: string) =>
  (BENCHMARKS.includes(suite) && readBenchmark(suite).rubric) || DEFAULT_RUBRIC;

/** See schemas/rubric.schema.json. */
interface RubricFile {
  name: string;
  persona?: string;
  task: string;
  include_question?: boolean;
  include_reference?: boolean;
  scale: { min: number; max: number; levels?: Record<string, string> };
  metrics: { name: string; description?: string }[];
  notes?: string;
  template?: string;
}

export interface Rubric extends Omit<RubricFile, "template"> {
  template: { path: string; text: string };
  /** A hash of the rubric and the template, so that a change to either is judged again. */
  digest: string;
}

/** `templatePath` replaces the rubric's own prompt. */
export async function loadRubric(nameOrPath: string, templatePath?: string): Promise<Rubric> {
  const isPreset = RUBRICS.includes(nameOrPath) && !existsSync(nameOrPath);
  if (!isPreset && !existsSync(nameOrPath)) {
    throw new InputError(
      `${nameOrPath}: no such file. Name a rubric's file, or one of: ${RUBRICS.join(", ")}.`,
    );
  }
  const file = isPreset ? packageFile(`presets/rubrics/${nameOrPath}.yaml`) : nameOrPath;
  const { value, errorAt } = await readYaml<RubricFile>(file, "rubric");
  const { template: own, ...rubric } = value;
  if (rubric.scale.min >= rubric.scale.max) throw errorAt(["scale", "max"], "must be above min. Raise it.");
  const names = rubric.metrics.map(({ name }) => name);
  const clash = names.findIndex((name, i) => names.indexOf(name) < i || name === "win_rate");
  if (clash >= 0) throw errorAt(["metrics", clash, "name"], "is already in use. Choose another name.");

  const path =
    templatePath ?? (own ? resolve(dirname(file), own) : packageFile("templates/referee/prompt.hbs"));
  const text = await readText(path);
  return { ...rubric, template: { path, text }, digest: digest(canonical([rubric, text])) };
}
