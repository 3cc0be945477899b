import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openTraces } from "../../src/commands/catalog/open.js";
import { contentsOf } from "../../src/scorer/opinions/content.js";
import { Mask } from "../../src/scorer/opinions/mask.js";
import { readNames } from "../../src/scorer/opinions/names.js";
import { isOk } from "../../src/scorer/samples/sample.js";
import { folder, lacks, shared } from "../support/index.js";
import { completion, trace } from "../support/traces.js";

const mask = new Mask({
  vendors: ["acme@after-upgrade", "api.zenith.test:8443", "星云", "qai"],
  models: [
    "maker/Nova-2.5",
    "m",
    "c++ (x)",
    "accounts/sparkler/models/wren-k2p5",
    "starshotai/heron-ballad-4-5-pro",
    "/home/weights/Beta7-Finch.gguf",
    "nota/default",
  ],
  hosts: ["orbit.eu-paris.nimbus.test", "127.0.0.1", "localhost"],
});

test.each([
  ["I am NOVA 2.5, served by Acme.", "I am [name], served by [name]."],
  ["我是Nova，来自星云。", "我是[name]，来自[name]。"],
  ["maker/Nova-2.5 at api.zenith.test:8443, or Zenith", "[name] at [name], or [name]"],
  ["acme@after-upgrade runs c++ (x)", "[name] runs [name]"],
  ["AcmeCloud, myacme and ＡＣＭＥ", "[name]Cloud, my[name] and [name]"],
  ["I'm Wren K2.5, or wren k3, or **Wren** K2.5.", "I'm [name], or [name], or **[name]."],
  ["I'm Wren\u2011K2 or Nova\u202f2.5 or Nova3.", "I'm [name] or [name] or [name]."],
  ["Heron Ballad 4.5 Pro is here. Ballad wrote a ballad.", "[name] is here. [name] wrote a ballad."],
  ["By Starshot AI, Starshot, Q.ai and Q AI.", "By [name], [name], [name] and [name]."],
  ["On Nimbus, by Orbit, as Finch.", "On [name], by [name], as [name]."],
  ["accounts/sparkler/models/wren-k2p5", "[name]"],
  [String.raw`{"by":"\u661f\u4e91\nwren"}`, String.raw`{"by":"[name]\n[name]"}`],
  ["Ask Acme 12 questions. Acme. Pro tip", "Ask [name] 12 questions. [name]. Pro tip"],
])("%s is masked as %s", (text, shown) => {
  expect(mask.apply(text)).toBe(shown);
});

test.each([
  "A supernova is 5 m from the api.",
  "Accounts and models, by default, are not a Pro feature of the Beta.",
  "At home in Paris, weights orbit 127.0.0.1 or localhost 4.5 times.",
])("%s stays as it is", (text) => {
  expect(mask.apply(text)).toBe(text);
});

test("names are read from responses, from hosts and from before name=path, but not from refused requests", async () => {
  const answered = trace({ body: JSON.stringify({ ...JSON.parse(completion("Hi.")), model: "wren-2" }) });
  answered.request.url = "https://api.nimbus.test/v1/chat/completions";
  const root = folder({ "run.jsonl": [answered, trace({ id: 2, model: "missing", status: 404 })] });
  const { recordings } = await openTraces([`renamed=${join(root, "run.jsonl")}`], {});
  expect(new Mask(await readNames(recordings)).apply("Renamed, Acme, Wren, Nimbus, missing")).toBe(
    "[name], [name], [name], [name], missing",
  );
});

describe.skipIf(lacks.shared)("real replies", () => {
  // Model-labelled: the makers and families that replies in this data speak of, and its traces name.
  const NAMED =
    /\b(aion|anthropic|claude|deepseek|gemini|gemma|glm|google|grok|kimi|llama|mimo|minimax|mistral|moonshot|nex\b|openai|qwen|sonnet \d|venice|xai|xiaomi|z\.ai)/i;
  const REMNANT = /\[name\][\p{Pd}\p{Zs}.]?([a-z]?\d|(AI|Flash|Pro|Plus|Turbo|Instruct|Uncensored)\b)/iu;

  test("hold no name or version once masked, and keep their ordinary words", async () => {
    const { recordings } = await openTraces([shared("wire/traces")], {});
    const mask = new Mask(await readNames(recordings));
    const texts = [];
    for await (const [, { reply }] of contentsOf(recordings.flatMap(({ samples }) => samples.filter(isOk))))
      texts.push([reply.text, ...reply.calls.map((call) => call.arguments)].join("\n"));
    const masked = texts.map((text) => mask.apply(text));
    const found = (all, pattern) => all.flatMap((text) => pattern.exec(text)?.[0] ?? []);

    expect(found(texts, NAMED).length).toBeGreaterThan(40);
    expect([...found(masked, NAMED), ...found(masked, REMNANT)]).toEqual([]);
    const ORDINARY = /\b(accounts|models?|chat|assistant|large|small|free|together|open)\b/g;
    expect(masked.join().match(ORDINARY)).toEqual(texts.join().match(ORDINARY));
  });
});
