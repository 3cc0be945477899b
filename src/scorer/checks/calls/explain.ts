import type { ErrorObject } from "ajv";
import { unique } from "../../../base/collections.js";
import type { Json } from "../../../base/json.js";
import { clip } from "../../../base/text.js";
import { firstDifference, shown } from "../difference.js";

const depthOf = ({ instancePath }: ErrorObject) => instancePath.split("/").length;

/** The error to report, and the types that its value may have. */
export function mainError(errors: ErrorObject[]): ErrorObject & { types: string[] } {
  // Under a union, the branch that got furthest is the one that the model meant.
  const error = errors.reduce((best, each) => (depthOf(each) > depthOf(best) ? each : best));
  const here = errors.filter(({ instancePath }) => instancePath === error.instancePath);
  const types = unique(here.flatMap(({ keyword, params }) => (keyword === "type" ? params.type : [])));
  const specific = here.find(({ keyword }) => !["type", "anyOf", "oneOf", "if"].includes(keyword));
  return { ...(specific ?? error), types };
}

/** One of Ajv's errors in words: the path, what was expected, and what came. */
export function explainErrors(errors: ErrorObject[], whole = "the arguments"): string {
  const { instancePath, keyword, params, message, data, schema, types } = mainError(errors);
  const path = clip(instancePath, 100) || whole;
  if (keyword === "required") return `${path} must have ${shown(params.missingProperty)}, got ${shown(data)}`;
  if (keyword === "additionalProperties") return `${path} must not have ${shown(params.additionalProperty)}`;
  if (keyword === "const" || keyword === "enum") {
    const allowed = (keyword === "const" ? [schema] : schema) as Json[];
    if (allowed.length !== 1) return `${path} must be one of ${shown(schema)}, got ${shown(data)}`;
    const difference = firstDifference(allowed[0], data as Json, clip(instancePath, 100));
    return `${difference.path || whole} must be ${difference.expected}, got ${difference.got}`;
  }
  return `${path} ${keyword === "type" ? `must be ${types.join(" or ")}` : message}, got ${shown(data)}`;
}
