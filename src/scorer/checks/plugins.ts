import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, messageOf } from "../../base/errors.js";
import type { Check } from "./check.js";

const NAME = /^(?!constructor$)[a-z][a-z0-9_]*$/;
const EXAMPLE = 'Export as default { id: "my_check", metrics: [{ id, title }], judge(exchange) }';

/** The checks that a module exports as default: one, or a list. `taken` holds the ids already in use. */
export async function loadPlugin(path: string, taken: Set<string>): Promise<Check[]> {
  const module = await import(pathToFileURL(resolve(path)).href).catch((error) => {
    throw new InputError(
      `${path}: the plugin cannot be loaded (${messageOf(error)}). Check its path and syntax.`,
    );
  });
  return [module.default].flat().map((check: Partial<Check> | undefined) => {
    if (typeof check?.judge !== "function") throw new InputError(`${path}: no check found. ${EXAMPLE}.`);
    const { id = "", metrics = [{ id: `${id}_rate`, title: id }] } = check;
    if (!Array.isArray(metrics)) throw new InputError(`${path}: "metrics" must be a list. ${EXAMPLE}.`);
    for (const name of new Set([id, ...metrics.map((metric) => metric?.id ?? "")])) {
      if (!NAME.test(name))
        throw new InputError(`${path}: "${name}" is not a valid id. Use lower-case letters, digits and _.`);
      if (taken.has(name)) throw new InputError(`${path}: the id "${name}" is taken. Choose another.`);
      taken.add(name);
    }
    const titled = metrics.map((metric) => ({ ...metric, title: metric.title ?? metric.id }));
    return { ...check, id, metrics: titled, judge: guarded(check as Check, path) };
  });
}

function guarded(check: Check, path: string): Check["judge"] {
  return (exchange) => {
    try {
      const result = check.judge(exchange) ?? undefined;
      if (result === undefined) return undefined;
      if (typeof result.passed !== "boolean")
        throw new Error("it must return { passed } or nothing, not await");
      return {
        passed: result.passed,
        reason: result.reason?.toString(),
        extracted: result.extracted?.toString(),
      };
    } catch (error) {
      throw new Error(
        `the check ${check.id} of ${basename(path)} threw an error (${messageOf(error)}). Fix the plugin`,
      );
    }
  };
}
