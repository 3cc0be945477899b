import { existsSync } from "node:fs";
import { join } from "node:path";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { folder, ROOT, run, start } from "../support/index.js";
import { scorePaths } from "../support/scoring.js";
import { call, completion, streamed, trace } from "../support/traces.js";
import { vendor } from "../support/vendor.js";

describe("show", () => {
  const body = completion({
    content: "\u001b]0;title\u0007\u009b2J\r\u202e",
    tool_calls: [call({ city: 1 })],
  });
  const lines = [
    trace(),
    trace({ loop: 2, status: 503, body: "busy" }),
    trace({ loop: 2, attempt: 2, body }),
    trace({ vendor: "official", body: completion("Sunny.") }),
  ];
  const show = (...args) => run(["show", "t.jsonl", ...args], { cwd: folder({ "t.jsonl": lines }) });

  test("prints the first loop that failed, with its attempts, faults and the baseline's reply", async () => {
    const { stdout } = await show("--case", "1", "--baseline", "official");
    expect(stdout).toMatch(
      /^acme, suite suite, case 1, loop 2.*Question 1.*1: HTTP 503: busy.*2: HTTP 200.*FAILED.*overcoerced_value.*baseline official.*Sunny/s,
    );
    expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  });

  test("--raw gives a pipe the body as it came", async () => {
    expect((await show("--case", "1", "--vendor", "acme", "--raw")).stdout).toBe(body);
  });

  test.each([
    [["--case", "1"], "--vendor: acme, official"],
    [["--case", "7"], "ids look like: 1"],
    [["--case", "1", "--vendor", "acme", "--loop", "5"], "one of: 1, 2"],
  ])("%j says what to choose", async (args, words) => {
    expect(await show(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  });

  test("--curl does not take a masked step of the path for the key", async () => {
    const url = "https://acme.test/[redacted]/chat/completions?key=[redacted]";
    const cwd = folder({ "t.jsonl": [{ ...trace(), request: { ...trace().request, url } }] });
    const { stdout } = await run(["show", "t.jsonl", "--case", "1", "--curl"], { cwd });
    expect(stdout).toContain(`'https://acme.test/'"$PATH_SECRET"'/chat/completions''?key='"$OPENAI_API_KEY"`);
  });

  const hasCurl = process.env.REQUIRE_ALL || existsSync("/usr/bin/curl");
  test.skipIf(!hasCurl).each([1, 400])(
    "--curl repeats the very request, with %i times a hostile text",
    async (count) => {
      const { baseUrl, requests } = await vendor();
      const request = {
        messages: [{ role: "user", content: "'; touch x; '$(touch x) `touch x` 雪".repeat(count) }],
      };
      const line = trace({ request });
      Object.assign(line.request, {
        url: `${baseUrl}/it's?a=[1]`,
        headers: { authorization: "[redacted]", "x-team": "[redacted]", "@file": "x" },
      });
      const cwd = folder({ "t.jsonl": [line] });
      const { stdout } = await run(["show", "t.jsonl", "--case", "1", "--curl"], { cwd });
      await run(["-c", stdout], {
        cwd,
        command: ["sh"],
        env: { OPENAI_API_KEY: "mine", HEADER_X_TEAM: "qa", no_proxy: "127.0.0.1" },
      });
      expect(requests).toMatchObject([
        {
          raw: JSON.stringify(line.request.body),
          url: "/v1/it's?a=[1]",
          headers: { authorization: "Bearer mine", "x-team": "qa" },
        },
      ]);
      expect([existsSync(join(cwd, "x")), existsSync(join(cwd, "request-acme-1.json"))]).toEqual([
        false,
        count > 1,
      ]);
    },
  );
});

describe("replay", () => {
  const replay = (cwd, ...args) => start(["replay", ...args], { cwd }).printed(/http:\S+/);

  test("serves the official client: whole and streamed, loops in turn, errors and misses", async () => {
    const lines = [
      trace({ body: completion("One") }),
      trace({ loop: 2, body: completion("Two") }),
      trace({ id: 2, request: { stream: true }, body: streamed("Streamed") }),
      trace({ id: 3, status: 503, body: "busy" }),
    ];
    const client = new OpenAI({
      baseURL: await replay(folder({ "t.jsonl": lines }), "t.jsonl"),
      apiKey: "none",
    });
    const ask = (line, more) =>
      client.chat.completions.create({ ...line.request.body, model: "any", ...more });

    const texts = [];
    for (let i = 0; i < 3; i++) texts.push((await ask(lines[0])).choices[0].message.content);
    for await (const { choices } of await ask(lines[2])) texts.push(choices[0]?.delta.content ?? "");
    expect(texts.filter(Boolean)).toEqual(["One", "Two", "One", "Str", "eam", "ed"]);
    await expect(ask(lines[3])).rejects.toMatchObject({ status: 503 });
    await expect(ask(lines[0], { stream: true })).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining('without "stream"'),
    });
    expect((await client.models.list()).data).toMatchObject([{ id: "m" }]);
  });

  test("a recording of it scores the same as the original", async () => {
    const [cwd, original] = [folder(), join(ROOT, "traces/example/synthetic-gateway/smoke.jsonl")];
    const baseUrl = await replay(cwd, original);
    await run(["record", "smoke", "--base-url", baseUrl, "--model", "m", "--stream", "--loops", "3"], {
      cwd,
    });
    const judgedIn = async (path) =>
      (await scorePaths([path])).verdicts.map(({ outcome, checks, faults }) => ({ outcome, checks, faults }));
    expect(await judgedIn(join(cwd, "traces"))).toEqual(await judgedIn(original));
  });

  test("breaks off where the vendor did", async () => {
    const error = { kind: "connection", message: "reset" };
    const cwd = folder({
      "t.jsonl": [
        trace({ body: "data: {", error }),
        trace({ id: 2, response: undefined, error }),
        trace({ id: 3 }),
      ],
    });
    await run(
      ["record", "t.jsonl", "--base-url", await replay(cwd, "t.jsonl"), "--model", "m", "--retries", "0"],
      { cwd },
    );
    expect((await scorePaths([join(cwd, "traces")])).verdicts.map(({ faults }) => faults[0]?.id)).toEqual([
      "stream_cut",
      "request_failed",
      undefined,
    ]);
  });

  test("asks which vendor", async () => {
    expect(await run(["replay", "traces/example"], { cwd: ROOT })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--vendor"),
    });
  });
});
