import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { ErrorObject, ValidateFunction } from "ajv";
import { memoized } from "./collections.js";
import { packageFile } from "./package.js";

/** Compiles `schemas/<name>.schema.json` when it is first needed. */
const validatorOf = memoized(16, (name): ValidateFunction => {
  const { Ajv2020 }: typeof import("ajv/dist/2020.js") = createRequire(import.meta.url)("ajv/dist/2020.js");
  const ajv = new Ajv2020({
    allErrors: true,
    verbose: true,
    strict: false,
    meta: false,
    validateSchema: false,
  });
  return ajv.compile(JSON.parse(readFileSync(packageFile(`schemas/${name}.schema.json`), "utf8")));
});

/** How a value departs from one of the schemas that ship with the package. */
export function schemaErrors(name: string, value: unknown): ErrorObject[] {
  const validate = validatorOf(name);
  return validate(value) ? [] : (validate.errors ?? []).filter(({ keyword }) => keyword !== "if");
}

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

/** It names the kind of a wrong value and never quotes it, as it may be a prompt, a reply or a key. */
export function explainError(
  { instancePath, keyword, params, message, data, parentSchema }: ErrorObject,
  prefix = "",
): string {
  const field =
    `${prefix}${instancePath}/${keyword === "required" ? params.missingProperty : (params.additionalProperty ?? "")}`
      .split("/")
      .filter(Boolean)
      .join(".");
  if (keyword === "additionalProperties")
    return `"${field}" is not a known key. Use one of: ${Object.keys(parentSchema?.properties).join(", ")}`;
  if (keyword === "required") return `"${field}" is missing`;
  if (keyword === "enum") return `"${field}" must be one of ${params.allowedValues.join(", ")}`;
  if (keyword === "const") return `"${field}" must be exactly ${params.allowedValue}`;
  if (keyword !== "type") return `"${field}" ${message}`;
  const wanted = [params.type].flat().map((type) => TYPE_NAMES[type]);
  return `"${field}" must be ${wanted.join(" or ")}, but is ${TYPE_NAMES[Array.isArray(data) ? "array" : typeof data] ?? "null"}`;
}
