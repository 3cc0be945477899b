import { asArray, asObject, isObject, isTooDeep, type Json, tryParse } from "../../../base/json.js";

const KEY = '"delta":';
/** Some vendors pad or count in every chunk, and no envelope of theirs ever repeats. */
const MOST_MISSES = 4;

/** All of a chunk's text but its delta. */
interface Envelope {
  head: string;
  tail: string;
}

/**
 * Parses the chunks of one stream. Nearly all of a chunk is an envelope that the one before had too, and
 * that says nothing new, so such a chunk is given as its delta alone.
 */
export function chunkParser(): (text: string) => Json | undefined {
  let envelope: Envelope | undefined;
  let misses = 0;
  return (text) => {
    const delta = envelope && deltaWithin(envelope, text);
    if (isObject(delta)) {
      misses = 0;
      return { choices: [{ index: 0, delta }] };
    }
    const chunk = tryParse(text);
    envelope = misses++ < MOST_MISSES ? envelopeOf(chunk, text) : undefined;
    return chunk;
  };
}

function deltaWithin({ head, tail }: Envelope, text: string): Json | undefined {
  // Equality compares many characters at a time, and `startsWith` one.
  const fits = text.slice(0, head.length) === head && text.slice(-tail.length) === tail;
  return fits ? tryParse(text.slice(head.length, -tail.length)) : undefined;
}

function envelopeOf(chunk: Json | undefined, text: string): Envelope | undefined {
  const [choice, other] = asArray(asObject(chunk).choices);
  const { delta, index, logprobs } = asObject(choice);
  // A token that repeats has the same log-probabilities again, and they must not be lost.
  if (logprobs || other !== undefined || (index ?? 0) !== 0 || !isObject(delta) || isTooDeep(chunk))
    return undefined;
  const written = JSON.stringify(delta);
  const start = text.indexOf(KEY + written) + KEY.length;
  const [head, tail] = [text.slice(0, start), text.slice(start + written.length)];
  // Only where no other key can spell "delta" is this one surely the choice's.
  const isSure = start >= KEY.length && !/\\|"delta".*"delta"/s.test(head + tail);
  return isSure ? { head, tail } : undefined;
}
