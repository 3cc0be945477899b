import { unique } from "../../base/collections.js";
import { readEntries } from "../../formats/import/read.js";
import { isOk, type Recording } from "../samples/sample.js";

/** What traces call their vendors and models, as they spell it. */
export interface Names {
  vendors: string[];
  models: string[];
  hosts: string[];
}

/** The forms in which a text may give those names. All but `whole` are held as `keyOf` gives them. */
export interface Forms {
  whole: string[];
  /** Whole names, the steps of their paths, and the first word of each. */
  anyCase: Set<string>;
  /** Later words, which may be ordinary ones: "Sonnet" names a model, and "sonnet" a poem. */
  capitalised: Set<string>;
  /** Words that belong to a name only when they follow one, as "Pro" and "5" do. */
  following: Set<string>;
}

/** Words of paths, hosts and variants, which name nobody. */
const GENERIC = new Set(
  `accounts deployments endpoints locations models projects publishers routers results output default
  api app cloud com net org www localhost inference open labs llm model provider vendor test
  agent audio auto base beta build chat code coder edge exp fast flash free guard image instruct large latest
  lite max medium micro mini multi nano next non not play plus preview pro prompt reasoning role search small
  super think thinking turbo vision`.split(/\s+/),
);
const HOST = /^([\w-]+\.)+[a-z]{2,}(:\d+)?$/i;

/** Reads the files again, since samples keep neither a host nor a vendor that `name=path` replaced. */
export async function readNames(recordings: Recording[]): Promise<Names> {
  const vendors = new Set(recordings.map(({ vendor }) => vendor));
  const hosts = new Set<string>();
  for (const source of unique(recordings.flatMap(({ sources }) => [...sources]))) {
    for await (const entry of readEntries({ ...source, vendor: undefined })) {
      if (entry.type !== "trace" || entry.trace.kind === "referee") continue;
      const { vendor, request } = entry.trace;
      vendors.add(vendor);
      if (request.url && URL.canParse(request.url)) hosts.add(new URL(request.url).hostname);
    }
  }
  // A model that never answered may be a typing error, or an ordinary phrase.
  const facts = unique(recordings.flatMap(({ samples }) => samples.filter(isOk).map(({ facts }) => facts)));
  const models = facts.flatMap(({ askedModel, repliedModel }) =>
    [askedModel ?? [], repliedModel ?? []].flat(),
  );
  return { vendors: [...vendors], models: unique(models), hosts: [...hosts] };
}

/** Letters and digits alone, so that "Z.ai", `z-ai` and `zai` are one name. */
export const keyOf = (text: string) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const isDistinct = (key: string) => key.length > 1 && /\p{L}/u.test(key) && !GENERIC.has(key);

/** Fireworks spells 2.5 as `2p5`. */
const wordsOf = (text: string): string[] =>
  text.replace(/(?<=\d)p(?=\d)/g, ".").match(/[\p{L}\p{N}]+(\.\d+)*/gu) ?? [];

/** What a word is said as: `qwen3` as "Qwen", `moonshotai` as "Moonshot", and `K2.5` as itself. */
function stemsOf(word: string): string[] {
  const stem = /^([a-z]{3,}|\p{Lo}{2,}|[a-z]\d+\.\d+)/iu.exec(word)?.[0];
  return stem ? [stem, stem.replace(/(?<=.{4})ai$/i, "")] : [];
}

export function formsOf({ vendors, models, hosts }: Names): Forms {
  const spelled = [...vendors, ...vendors.map((name) => name.replace(/@.*/, "")), ...models];
  const isHost = (name: string) => HOST.test(name) && !models.includes(name);
  const domains = [...hosts, ...spelled].filter(isHost).map((host) => host.replace(/:\d+$/, ""));
  const labels = domains.map((domain) => domain.split(".").reverse());
  const steps = [
    // The folders above a file of weights belong to the machine.
    ...spelled.flatMap((name) => (isHost(name) ? [] : name.replace(/^\/.*\/|@.*/g, "").split("/"))),
    ...labels.flatMap(([ending, owner = ""]) => [owner, `${owner}.${ending}`]),
  ];
  const words = steps.map(wordsOf);
  const whole = unique([...spelled, ...domains]).filter((name) => isDistinct(keyOf(name)));
  const firsts = words.flatMap(([first = ""]) => stemsOf(first));
  const subdomains = labels.flatMap((each) => each.slice(2).map((label) => wordsOf(label)[0] ?? ""));
  const distinct = (texts: string[]) => new Set(texts.map(keyOf).filter(isDistinct));
  return {
    whole,
    anyCase: distinct([...whole, ...steps, ...firsts]),
    capitalised: distinct([...words.flat(), ...subdomains].flatMap(stemsOf)),
    following: new Set(["ai", ...words.flat().map(keyOf)]),
  };
}
