import { isEqual, type Json } from "../../base/json.js";
import { around, clip } from "../../base/text.js";

const SHOWN_LENGTH = 80;

export const shown = (value: unknown, length = 120) => clip(JSON.stringify(value) ?? "nothing", length);

/** The first place where two unequal values differ: its JSON pointer, and both values there, ready to print. */
export function firstDifference(
  expected: Json | undefined,
  got: Json | undefined,
  path = "",
): { path: string; expected: string; got: string } {
  if (typeof expected === "string" && typeof got === "string") {
    let at = 0;
    while (at < expected.length && expected[at] === got[at]) at++;
    const from = Math.max(expected.length, got.length) > SHOWN_LENGTH ? at : 0;
    const excerpt = (text: string) => JSON.stringify(around(text, from, SHOWN_LENGTH));
    return { path, expected: excerpt(expected), got: excerpt(got) };
  }
  const [ours, theirs] = [partsOf(expected), partsOf(got)];
  const key =
    ours && theirs && Array.isArray(expected) === Array.isArray(got)
      ? [...ours.keys(), ...theirs.keys()].find((each) => !isEqual(ours.get(each), theirs.get(each)))
      : undefined;
  return key === undefined
    ? { path, expected: shown(expected), got: shown(got) }
    : firstDifference(ours?.get(key), theirs?.get(key), `${path}/${clip(key, 40)}`);
}

const partsOf = (value: Json | undefined) =>
  typeof value === "object" && value !== null ? new Map(Object.entries(value)) : undefined;
