export interface SequenceFlaw {
  /** The block, item or message that is affected, such as "block 0". */
  subject: string;
  /** What is wrong with it, such as "is started twice". */
  what: string;
}

/** Follows the blocks of a stream as the official SDKs do, and keeps the first thing that would make them fail. */
export class BlockSequence {
  flaw: SequenceFlaw | undefined;
  readonly #blocks = new Map<string, { type: string; isOpen: boolean }>();

  /** `deltas` gives, for each type of block that we know, the deltas that it takes. */
  constructor(private readonly deltas: Map<string, RegExp>) {}

  open(subject: string, type: string): void {
    if (this.#blocks.has(subject)) this.flaw ??= { subject, what: "is started twice" };
    this.#blocks.set(subject, { type, isOpen: true });
  }

  add(subject: string, delta: string): void {
    const block = this.#blocks.get(subject);
    if (![...this.deltas.values()].some((known) => known.test(delta))) return;
    if (!block?.isOpen) this.flaw ??= { subject, what: `gets ${delta}, but is not open` };
    else if (this.deltas.get(block.type)?.test(delta) === false)
      this.flaw ??= { subject, what: `gets ${delta}, but its type is ${block.type}` };
  }

  close(subject: string): void {
    const block = this.#blocks.get(subject);
    if (block) block.isOpen = false;
  }

  end(): void {
    for (const [subject, { isOpen }] of this.#blocks)
      if (isOpen) this.flaw ??= { subject, what: "is never closed" };
  }
}
