import { unique } from "../../base/collections.js";
import { type Content, contentsOf, digestsOf } from "../../scorer/opinions/content.js";
import { isOk, type Sample } from "../../scorer/samples/sample.js";
import type { Item } from "./items.js";

/** A reply, and every vendor that gave it. */
export interface SharedReply {
  content: Content;
  vendors: string[];
}

const MOST_HELD = 600;

const samplesOf = ({ answers }: Item) => answers.map(({ sample }) => sample).filter(isOk);

/** Fetches content from the traces when it is asked for, and holds only the latest. */
export class ContentCache {
  readonly #digests = new Map<Sample, string>();
  readonly #contents = new Map<Sample, Content>();

  constructor(private readonly answerPath?: string) {}

  /** Must come before `digestsOf` for these items. */
  async index(items: Item[]): Promise<void> {
    const unknown = items.flatMap(samplesOf).filter((sample) => !this.#digests.has(sample));
    for (const [sample, digest] of await digestsOf(unknown, this.answerPath))
      this.#digests.set(sample, digest);
  }

  digestsOf(item: Item): string[] {
    return unique(samplesOf(item).flatMap((sample) => this.#digests.get(sample) ?? []));
  }

  /** `upcoming` items are read in the same go, since a gzipped file must be unpacked from its start. */
  async repliesOf(item: Item, upcoming: Item[]): Promise<SharedReply[]> {
    if (!samplesOf(item).every((sample) => this.#contents.has(sample))) {
      if (this.#contents.size > MOST_HELD) this.#contents.clear();
      for await (const [sample, content] of contentsOf(
        [item, ...upcoming].flatMap(samplesOf),
        this.answerPath,
      )) {
        this.#contents.set(sample, content);
        this.#digests.set(sample, content.digest);
      }
    }
    const replies = new Map<string, SharedReply>();
    for (const { vendor, sample } of item.answers) {
      const content = this.#contents.get(sample);
      if (!content) continue;
      replies.set(content.digest, {
        content,
        vendors: [...(replies.get(content.digest)?.vendors ?? []), vendor],
      });
    }
    return [...replies.values()];
  }
}
