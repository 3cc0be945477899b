import { closeSync, existsSync, ftruncateSync, openSync, readdirSync, writeSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/index.js";
import { CLI, folder, jsonl, read, readJson, readJsonl, run, start } from "../support/index.js";
import { judged, scorePaths, times } from "../support/scoring.js";
import { call, completion, delta, events, streamed, tool, trace } from "../support/traces.js";
import { questions, vendor } from "../support/vendor.js";

const CAPPED = { NODE_OPTIONS: "--max-old-space-size=400" };
const SOUND = trace({ id: "sound" });

/** Scores these files beside one sound trace, which must come through. */
async function scoreBeside(files, prepare) {
  const cwd = folder({
    "in/sound.jsonl": [SOUND],
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`in/${name}`, content])),
  });
  prepare?.(cwd);
  const result = await run(["score", "in", "--format", "md,html,junit,csv"], { cwd, env: CAPPED });
  expect(result.stderr).not.toMatch(/\n\s+at |Unexpected error/);
  const verdicts = readJsonl(cwd, "out/verdicts.jsonl");
  expect(verdicts.find((verdict) => verdict.case === "sound").outcome).toBe("ok");
  return { ...result, cwd, verdicts };
}

describe("a file that cannot be read is named, and exits 2", () => {
  const bomb = (byte) => Buffer.concat(Array(40).fill(gzipSync(Buffer.alloc(64 << 20, byte))));
  test.each([
    ["a binary file", () => Buffer.from([0x7f, 0x45, 0, 0, 1, 10, 255, 10]), "binary"],
    ["UTF-16", () => Buffer.from(`\ufeff${jsonl([trace()])}`, "utf16le"), "UTF-8"],
    ["Latin-1", () => Buffer.from(jsonl([trace({ id: "é" })]), "latin1"), "UTF-8"],
    [
      "a Git LFS pointer",
      () => "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
      "git lfs pull",
    ],
    ["pretty JSON", () => JSON.stringify(trace(), null, 2), "one line"],
    ["a bomb of one line", () => bomb("a"), "limit of 256 MiB"],
    ["a bomb of blank lines", () => bomb("\n"), "limit of 256 MiB"],
    [
      "a line of 20 million objects",
      () => `{"trace":1,"x":[${"{},".repeat(2e7)}{}]}\n`,
      "3,200,000 objects and lists",
    ],
    ["a cassette of 9 MB", () => `interactions: []\n#${" ".repeat(9e6)}`, "limit of 8 MiB"],
    ["one of a million nodes", () => `interactions: [${"{},".repeat(1e6)}]`, "1,000,000 YAML tokens"],
    ["two joined cassettes", () => "interactions: []\ninteractions: []\n", "DUPLICATE_KEY"],
    ["endless rubbish", () => "x\n".repeat(1e6), "limit of 10,000 unreadable lines"],
    [
      "a request of 5 million messages",
      () => jsonl([trace({ request: { messages: Array(5e6).fill(0) } })]),
      "limit of 250,000 messages",
    ],
    [
      "a request nested 50,000 deep",
      () =>
        `${JSON.stringify(trace({ request: { x: 0 } })).replace('"x":0', `"x":${"[".repeat(5e4)}${"]".repeat(5e4)}`)}\n`,
      "limit of 200 levels",
    ],
  ])("%s", async (_, content, words) => {
    const { code, stderr } = await scoreBeside({ "bad.jsonl": content() });
    expect(code).toBe(2);
    expect(stderr).toMatch(new RegExp(`in/bad.jsonl:\\d+: .*${words}`));
  });

  test("a cut gzip keeps the lines before the cut", async () => {
    const packed = gzipSync(jsonl(times(400, (id) => trace({ id }))));
    const { code, stderr, verdicts } = await scoreBeside({
      "bad.jsonl.gz": packed.subarray(0, packed.length / 2),
    });
    expect([code, verdicts.length > 100]).toEqual([2, true]);
    expect(stderr).toContain(`bad.jsonl.gz:${verdicts.length}: the gzip file is cut`);
  });

  test("a 700 MB line costs only itself", async () => {
    const { code, stderr, verdicts } = await scoreBeside({}, (cwd) => {
      const file = openSync(join(cwd, "in/big.jsonl"), "w");
      writeSync(file, jsonl([trace({ id: "before" })]));
      ftruncateSync(file, 700e6);
      writeSync(file, `\n${jsonl([trace({ id: "after" })])}`, 700e6);
      closeSync(file);
    });
    expect([code, verdicts.map((verdict) => verdict.line)]).toEqual([2, [3, 1, 1]]);
    expect(stderr).toContain("big.jsonl:2: the line is longer than the limit of 128 MiB");
  });
});

describe("a hostile reply costs only its own sample, and exits 0", () => {
  const calling = (parameters, args) => ({
    request: { tools: [tool("t", parameters)] },
    body: completion({ tool_calls: [call(args, "t")] }),
  });
  const nested = (depth, open, close) => open.repeat(depth) + close.repeat(depth);
  const branch = { type: "array", items: { $ref: "#" }, maxItems: 0 };
  const text = (pattern) => ({ properties: { a: { pattern } } });

  test.each([
    [
      "arguments nested 50,000 deep",
      calling({ items: { $ref: "#" } }, nested(5e4, "[", "]")),
      "schema_mismatch",
    ],
    ["a body nested 50,000 deep", { body: `{"choices":${nested(5e4, "[", "]")}}` }, "unreadable_reply"],
    ["a schema that is only itself", calling({ $ref: "#" }, {}), "tool_schema_invalid"],
    [
      "a union that doubles at each level",
      calling({ anyOf: [branch, branch] }, nested(60, "[", "]")),
      "schema_mismatch",
    ],
    ["a pattern that backtracks", calling(text("^(a+)+$"), { a: `${"a".repeat(5000)}!` }), "schema_mismatch"],
    ["one that looks ahead", calling(text("^(?=a)(a+)+$"), { a: `${"a".repeat(50)}!` }), "schema_mismatch"],
    ["one that refers back", calling(text("(.*)(.*)(.*)\\1\\2\\3!"), { a: "a".repeat(500) }), "not_judged"],
    [
      "a million wrong items under a union",
      calling({ items: { anyOf: times(50, (i) => ({ const: i + 1 })) } }, Array(1e6).fill(0)),
      "schema_mismatch",
    ],
    ["__proto__ as a key", calling({ required: ["a"] }, '{"__proto__":{"a":1}}'), "schema_mismatch"],
  ])("%s", async (_, parts, fault) => {
    const { code, verdicts } = await scoreBeside({ "t.jsonl": [trace(parts)] });
    expect([code, verdicts[0].faults[0].id]).toEqual([0, fault]);
  });

  test.each([
    ["60 MB of objects", () => `[${"{},".repeat(2e7)}{}]`, "3,200,000 objects and lists"],
    ["20 million numbers", () => `[${"0,".repeat(2e7)}0]`, "16,000,000 values"],
    ["over a million keys", () => `{${times(11e5, (i) => `"${i}k":0`)}}`, "500,000 irregular keys"],
    [
      "objects that go round 5,000 keys",
      () => `[${times(15e5, (i) => `{"k${i % 5000}":0}`)}]`,
      "irregular keys",
    ],
    ["a million numbers as keys", () => `[${'{"31":0},'.repeat(11e5)}0]`, "irregular keys"],
    ["two million events", () => "data: 1\n\n".repeat(2e6), "500,000 events"],
    [
      "5 million numbers as calls",
      () => `{"choices":[{"message":{"tool_calls":[${"0,".repeat(5e6)}0]}}]}`,
      "250,000 messages",
    ],
    [
      "as many, spread over a stream",
      () => events(delta({ tool_calls: Array(1000).fill(0) })).repeat(5000),
      "250,000 messages",
    ],
    ["20,000 calls", () => completion({ tool_calls: Array(2e4).fill(call({})) }), "10,000 calls"],
    [
      "200,000 streamed calls",
      () => times(2e5, (index) => events(delta({ tool_calls: [{ index }] }))).join(""),
      "10,000 calls",
    ],
  ])("%s", async (_, body, limit) => {
    const { code, verdicts } = await scoreBeside({ "t.jsonl": [trace({ body: body() })] });
    expect([code, verdicts[0].faults]).toMatchObject([
      0,
      [{ id: "unreadable_reply", evidence: expect.stringContaining(limit) }],
    ]);
  });

  test("keys that recur in their order are not counted", () => {
    const content = Array(4e5).fill({ token: "a", logprob: -1, bytes: [97] });
    const body = JSON.stringify({ choices: [{ message: { content: "a" }, logprobs: { content } }] });
    expect(judged({ body }).reply.outcome).toBe("ok");
  });

  test("the choice of each event is not counted, nor a call's further deltas", () => {
    const more = events(delta({ tool_calls: [{ index: 0, function: { arguments: " " } }] }));
    const body = events(delta({ content: "a" })).repeat(24e4) + more.repeat(2e4) + events("[DONE]");
    expect(judged({ body }).reply).toMatchObject({ outcome: "ok", calls: { length: 1 } });
  });

  test("brackets in a string are no values", () => {
    expect(judged({ body: completion('\\"[{'.repeat(2e6)) }).reply.outcome).toBe("ok");
  });

  test("a million characters under every check and metric", async () => {
    const check_type = [
      "tool_calls",
      "repeat_n_gram",
      "contains_russian_characters_unicode",
      "scenario_check",
      "answer",
    ];
    const units = [
      "a",
      " ",
      "1,",
      "<think>",
      "<tool_call> ",
      "\\boxed{",
      "雪",
      "`",
      "ab ".repeat(66).concat("!"),
    ];
    const varied = times(150_000, (i) => i.toString(36)).join(" 雪");
    const answers = [...units.map((unit) => `x${unit.repeat(1e6 / unit.length)}x`), varied];
    const lines = answers.flatMap((answer, i) =>
      ["B", "42", "the cat"].map((reference) =>
        trace({
          id: `${i} ${reference}`,
          labels: { check_type, reference },
          body: completion({ content: answer, tool_calls: [call(answer)] }),
        }),
      ),
    );
    const { code, verdicts, cwd } = await scoreBeside({ "t.jsonl": lines });
    expect([code, verdicts.length]).toEqual([0, lines.length + 1]);
    expect(read(cwd, "out/verdicts.jsonl").length).toBeLessThan(200_000);
  });

  test("30 million characters are graded by their end, in little memory", async () => {
    const labels = { check_type: ["answer", "repeat_n_gram"], reference: "42" };
    const body = completion(
      `${"<think>a</think>Ġa .,".repeat(3e5)}${"Ġa .,".repeat(48e5)} The answer is 42.`,
    );
    const { code, verdicts } = await scoreBeside({ "t.jsonl": [trace({ labels, body })] });
    expect([code, verdicts[0].checks.answer]).toEqual([0, { passed: true, extracted: "42" }]);
  });

  test("__proto__ as every name", async () => {
    const named = (name) =>
      trace({
        vendor: name,
        suite: name,
        model: name,
        id: name,
        labels: { subset: name, check_type: [name] },
      });
    const { code, cwd } = await scoreBeside({ "t.jsonl": [named("__proto__"), named("constructor")] });
    const subsets = readJson(cwd, "out/report.json").suites.flatMap(({ vendors }) =>
      Object.keys(vendors[0].subsets),
    );
    expect([code, subsets]).toEqual([0, ["__proto__", "constructor"]]);
  });
});

test("a name with ../ stays inside the folders", async () => {
  const [{ baseUrl }, root] = [await vendor(), folder({ "a/b/s.jsonl": questions(1) })];
  const cwd = join(root, "a/b");
  expect(
    (await run(["record", "s.jsonl", "--base-url", baseUrl, "--model", "m", "--vendor", "../../x"], { cwd }))
      .code,
  ).toBe(0);
  expect((await run(["score", "traces"], { cwd })).stdout).toContain("PASS ../../x");
  expect([readdirSync(root), readdirSync(join(root, "a")), readdirSync(cwd)]).toEqual([
    ["a"],
    ["b"],
    ["out", "s.jsonl", "traces"],
  ]);
});

describe.skipIf(process.platform === "win32")("when files cannot grow", () => {
  const limited = (blocks) => ({
    command: ["sh", "-c", `trap "" XFSZ; ulimit -f ${blocks}; exec "$0" "$@"`, process.execPath, CLI],
  });

  test("record stops with whole lines, and resumes", async () => {
    const [{ baseUrl }, cwd] = [await vendor(), folder({ "s.jsonl": questions(40) })];
    const args = ["record", "s.jsonl", "--base-url", baseUrl, "--model", "m", "--vendor", "acme"];
    expect(await run(args, { cwd, ...limited(8) })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("cannot write"),
    });
    expect(readJsonl(cwd, "traces/acme/s.jsonl").length).toBeGreaterThan(2);
    expect((await run(args, { cwd })).code).toBe(0);
    expect((await scorePaths([join(cwd, "traces")])).vendors.acme).toMatchObject({
      verdict: "pass",
      samples: 40,
    });
  });

  test("score leaves the earlier report whole", async () => {
    const cwd = folder({ "a.jsonl": [SOUND], "b.jsonl": [trace()] });
    await run(["score", "a.jsonl"], { cwd });
    expect(await run(["score", "b.jsonl"], { cwd, ...limited(40) })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("cannot write"),
    });
    expect((await run(["score", "a.jsonl", "--check"], { cwd })).code).toBe(0);
  });
});

test("a closed pipe stops nothing", async () => {
  const [{ baseUrl }, cwd] = [await vendor(), folder({ "s.jsonl": questions(20) })];
  for (const args of [
    ["record", "s.jsonl", "--base-url", baseUrl, "--model", "m"],
    ["score", "traces"],
  ]) {
    const { child, done } = start(args, { cwd });
    child.stdout.destroy();
    child.stderr.destroy();
    expect((await done).code).toBe(0);
  }
  expect([readJsonl(cwd, "out/verdicts.jsonl").length, existsSync(join(cwd, "out/report.html"))]).toEqual([
    20,
    true,
  ]);
});

describe("on mutated input", () => {
  /** A copy of a value with one part, at any depth, replaced. */
  const mutate = (value, [step, ...path], junk) => {
    const keys = value && typeof value === "object" ? Object.keys(value) : [];
    if (step === undefined || keys.length === 0) return junk;
    const key = keys[step % keys.length];
    return Object.assign(structuredClone(value), { [key]: mutate(value[key], path, junk) });
  };
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(null, [null], { toString: 1 }, [{ toString: 1 }], "__proto__", "<tool_call>{"),
  );
  const mutantOf = (value) =>
    fc
      .tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 8, size: "max" }), odd)
      .map(([path, junk]) => mutate(value, path, junk));
  const message = {
    content: "<think>a</think>b [EOS]",
    reasoning_details: [{ text: "c" }],
    tool_calls: [call({ city: "a", days: "1" })],
  };
  const labels = {
    check_type: ["tool_calls", "scenario_check", "answer"],
    reference: "B",
    expected_tool_call: true,
  };

  test("no decoder, check or detector throws", () => {
    const bodies = fc.oneof(
      mutantOf(JSON.parse(completion(message))).map((body) => JSON.stringify(body)),
      mutantOf({ ...delta(message, "length"), error: null, base_resp: {} }).map((event) =>
        events(delta(message), event),
      ),
      fc.nat(2000).map((length) => streamed(message).slice(0, length)),
    );
    const requests = mutantOf({
      ...trace().request.body,
      tool_choice: tool("get_weather"),
      max_tokens: 9,
      stop: ["a"],
    });
    const others = fc.record({
      format: fc.constantFrom("openai", "openai", "tgi", "custom"),
      status: fc.constantFrom(200, 200, 400),
    });
    fc.assert(
      fc.property(
        bodies,
        requests,
        others,
        fc.constantFrom("standard", "minimax"),
        (body, request, rest, rules) => {
          const { reply, ids } = judged({ labels, body, request, answer_path: "$..content", ...rest }, rules);
          return reply.outcome === "ok" || ids.length > 0;
        },
      ),
      { seed: 7, numRuns: 4000 },
    );
  });

  test("no reader throws anything but its own error", async () => {
    const { request, response } = trace({ body: completion(message) });
    const entry = {
      request: {
        url: "https://a.test/chat/completions",
        headers: [{ name: "a", value: "b" }],
        postData: { text: JSON.stringify(request.body) },
      },
      response: { status: 200, content: { text: response.body } },
    };
    const judgedBy = {
      mode: "grade",
      case: "sound",
      subjects: ["x"],
      rubric: { name: "r", digest: "d", scale: { min: 1, max: 2 }, metrics: ["m"] },
    };
    const originals = [
      trace({ labels, plan: { cases: 1, loops: 1 }, timing: { chunks: [[0, 1]] } }),
      trace({ kind: "referee", labels: { judged: judgedBy } }),
      { data_index: 1, request: request.body, response: JSON.parse(response.body), status: "success" },
      { log: { entries: [entry] } },
    ];
    const root = folder(
      Object.fromEntries(
        originals.flatMap((original, kind) =>
          fc
            .sample(mutantOf(original), { seed: 8, numRuns: 250 })
            .map((mutant, i) => [`${kind}-${i}.jsonl`, jsonl([JSON.stringify(mutant)])]),
        ),
      ),
    );
    const errors = [];
    for (const name of readdirSync(root))
      await scorePaths([join(root, name)]).catch(
        (error) => error instanceof InputError || errors.push([read(root, name), error.stack]),
      );
    expect(errors).toEqual([]);
  });
});
