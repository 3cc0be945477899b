import { asObject, type Json } from "../../base/json.js";
import type { Call } from "../../formats/wire/reply.js";
import { argumentsOf } from "../checks/calls/match.js";

const MOST_CALLS = 8;
const MOST_VALUES = 12;
const MOST_DEPTH = 3;
const WORD = /^\S{1,60}$/;

/** An argument's place, such as `refund /order`, and its value. */
export type ShortValue = [place: string, value: string | number | boolean];

/** The arguments that are numbers, flags or single words. Unlike free text, two correct replies agree on them. */
export function shortValuesOf(calls: Call[]): string | undefined {
  const found: ShortValue[] = [];
  const collect = (place: string, value: Json | undefined, depth: number) => {
    if (found.length >= MOST_VALUES || place.length > 120 || value === null || value === undefined) return;
    if (typeof value !== "object") {
      if (typeof value !== "string" || WORD.test(value)) found.push([place, value]);
    } else if (depth < MOST_DEPTH && !Array.isArray(value)) {
      for (const key in value) collect(`${place}/${key}`, value[key], depth + 1);
    }
  };
  for (const call of calls.slice(0, MOST_CALLS)) collect(`${call.name} `, asObject(argumentsOf(call)), 0);
  return found.length > 0 ? JSON.stringify(found) : undefined;
}
