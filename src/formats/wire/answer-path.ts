import { createRequire } from "node:module";
import type { JSONValue } from "json-p3";
import { memoized } from "../../base/collections.js";
import { InputError, messageOf } from "../../base/errors.js";
import type { Json } from "../../base/json.js";

// Loaded on first use: most traces need no path, and each worker would pay for it.
const library = (): typeof import("json-p3") => createRequire(import.meta.url)("json-p3");

/** Jayway's JsonPath is what many users know. These are its forms that RFC 9535 lacks. */
const JAYWAY: [RegExp, (path: string) => string][] = [
  [/^[^$]/, (path) => `Begin it with $: ${/^[.[]/.test(path) ? "$" : "$."}${path}`],
  [/[^.]\.\[/, (path) => `Drop the dot before the bracket: ${path.replace(/(?<!\.)\.\[/g, "[")}`],
  [/\.(length|size)\(\)/, () => "For the last item write [-1]; in a filter, write length(@.items)"],
  [/@\.length\s*-/, () => "For the last item write [-1]"],
  [/\.(first|last)\(\)/, (path) => `Write ${path.replace(".first()", "[0]").replace(".last()", "[-1]")}`],
  [/=~/, () => "For =~ write [?match(@.key, 'pattern')], or search() to match a part"],
  [/\sn?in\s/, () => "For `in` write [?@.key == 'a' || @.key == 'b'], and for `nin` != with &&"],
];

/** A function that finds the path's values. Throws an `InputError` if the path is not valid. */
export const compileAnswerPath = memoized(64, (path) => {
  try {
    const query = library().compile(path);
    return (value: Json) => query.query(value as JSONValue).values() as Json[];
  } catch (error) {
    const advice = JAYWAY.find(([form]) => form.test(path))?.[1](path) ?? "An example is $.choices[0].text";
    throw new InputError(`The answer path ${path} is not standard JSONPath (${messageOf(error)}). ${advice}`);
  }
});
