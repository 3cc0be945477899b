/** Follows the blocks of a stream as the official SDKs do, and keeps the first thing that they would trip on. */
export class BlockSequence {
  flaw: string | undefined;
  readonly #blocks = new Map<string, { type: string; isOpen: boolean }>();

  /** `deltas` gives, for each type of block that we know, the deltas that it takes. */
  constructor(private readonly deltas: Map<string, RegExp>) {}

  open(key: string, type: string): void {
    if (this.#blocks.has(key)) this.flaw ??= `${key} is started twice`;
    this.#blocks.set(key, { type, isOpen: true });
  }

  add(key: string, delta: string): void {
    const block = this.#blocks.get(key);
    if (![...this.deltas.values()].some((known) => known.test(delta))) return;
    if (!block?.isOpen) this.flaw ??= `${delta} came for ${key}, which is not open`;
    else if (this.deltas.get(block.type)?.test(delta) === false)
      this.flaw ??= `${delta} came for ${key}, which is ${block.type}`;
  }

  close(key: string): void {
    const block = this.#blocks.get(key);
    if (block) block.isOpen = false;
  }

  end(): void {
    for (const [key, { isOpen }] of this.#blocks) if (isOpen) this.flaw ??= `${key} is never closed`;
  }
}
