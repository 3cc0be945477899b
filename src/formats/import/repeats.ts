/** Numbers the loops and attempts of logged traffic, which has no such numbers. */

interface LastAttempt {
  loop: number;
  attempt: number;
  failed: boolean;
}

/** The last attempt of each vendor and case so far. Logs of one host share it, and so do not collide. */
export type Repeats = Map<string, Readonly<LastAttempt>>;

/** Nearly every request of an agent is asked once, and a proxy remembers them all. */
const ANSWERED_ONCE = { loop: 1, attempt: 1, failed: false };

/** The same request after a failure is a retry; after an answer it is the next loop. */
export function numberAttempt(
  repeats: Repeats,
  key: string,
  failed: boolean,
): { loop: number; attempt: number } {
  const last = repeats.get(key);
  const loop = last?.failed ? last.loop : (last?.loop ?? 0) + 1;
  const attempt = last?.failed ? last.attempt + 1 : 1;
  // The key is copied, since V8 would keep a whole hash alive behind a digest.
  repeats.set(Buffer.from(key).toString(), last || failed ? { loop, attempt, failed } : ANSWERED_ONCE);
  return { loop, attempt };
}
