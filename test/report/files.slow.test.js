import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { folder, readJsonl } from "../support/index.js";
import { completion, trace } from "../support/traces.js";
import { HOSTILE, hostileTraces, REPLIES, range, recording, scored, scoreInto } from "./support.js";

const failing = (vendor, options) => recording(vendor, { replyTo: () => REPLIES.stringified, ...options });

test("a new report removes its own stale files, and no others", async () => {
  const cwd = folder({
    "old.jsonl": failing("acme", { suite: "old" }),
    "new.jsonl": recording("acme"),
    "out/chart-of-mine.png": "",
    "out/notes.md": "",
  });
  const { out } = await scoreInto(["old.jsonl", "--format", "md,html,junit,csv"], { cwd });
  expect(readdirSync(out)).toContain("chart-old-faults.png");
  await scoreInto(["new.jsonl", "--format", "md"], { cwd });
  expect(readdirSync(out).sort()).toEqual([
    "chart-of-mine.png",
    "chart-suite-rates.png",
    "notes.md",
    "report.json",
    "report.md",
    "verdicts.jsonl",
  ]);
});

test("a report that cannot be written leaves the earlier one whole", async () => {
  const cwd = folder({ "old.jsonl": failing("acme"), "new.jsonl": recording("acme") });
  const { out, file } = await scoreInto(["old.jsonl", "--format", "html"], { cwd });
  const before = [file("report.html"), file("report.json")];
  mkdirSync(join(out, "junit.xml"));
  await scoreInto(["new.jsonl", "--format", "html,junit"], { cwd, code: 2 });
  expect([file("report.html"), file("report.json")]).toEqual(before);
});

test("every chart that the Markdown shows is a PNG in the folder, whatever the suite's name", async () => {
  const suites = ["../up", "工具", `${"x".repeat(59)}𠀀`, "a (b) c"];
  const { out, file } = await scored(
    suites.flatMap((suite) => failing("深度求索", { suite })),
    ["--format", "md"],
  );
  const shown = [...file("report.md").matchAll(/!\[.*?\]\((.*?)\)/gm)].map(([, address]) =>
    decodeURI(address),
  );
  expect(shown).toHaveLength(2 * suites.length);
  expect(shown.sort()).toEqual(
    readdirSync(out)
      .filter((name) => name.endsWith(".png"))
      .sort(),
  );
  for (const name of shown) expect(readFileSync(join(out, name)).toString("latin1", 1, 4)).toBe("PNG");
  expect(file("report.md")).toContain("(1) 深度求索");
});

test("many suites make a bounded number of charts", async () => {
  const { out, file } = await scored(
    range(30).flatMap((n) => recording("acme", { suite: `s${n}`, cases: 1 })),
    ["--format", "md"],
  );
  expect(readdirSync(out).filter((name) => name.endsWith(".png"))).toHaveLength(6);
  expect(file("report.md")).toContain("Only the first 6 suites have charts.");
});

test("JUnit and CSV load no template engine and no chart library", async () => {
  const probe = join(folder(), "probe.mjs");
  writeFileSync(
    probe,
    `import { createRequire } from "node:module";
    const isHeavy = (path) => /node_modules.(handlebars|chart\\.js|canvas)/.test(path);
    process.on("exit", () => { if (Object.keys(createRequire(import.meta.url).cache).some(isHeavy)) process.exitCode = 9; });`,
  );
  const env = { NODE_OPTIONS: `--import ${pathToFileURL(probe)}` };
  await scored(recording("acme"), ["--format", "junit,csv"], { env, code: 0 });
  await scored(recording("acme"), ["--format", "html"], { env, code: 9 });
});

test("the CSV has a row for each verdict", async () => {
  const answer = trace({
    id: "q",
    labels: { check_type: ["answer"], reference: "red fox" },
    body: completion("red hen"),
  });
  const { file } = await scored([...failing("acme", { cases: 1 }), answer], ["--format", "csv"]);
  expect(parse(file("verdicts.csv"), { columns: true })).toMatchObject([
    { case: "1", passed: "false", failed_checks: "tool_calls_schema", faults: "stringified_value", f1: "" },
    { case: "q", failed_checks: "answer", f1: "0.5", file: "traces.jsonl", line: "2" },
  ]);
});

test("the CSV has no column for a figure that no sample has", async () => {
  const flags = ["--baseline", "official", "--format", "csv"];
  const { file } = await scored([...recording("official"), ...failing("acme")], flags);
  expect(JSON.parse(file("report.json")).suites[0].vendors[1].metrics.argument_agreement.num).toBeGreaterThan(
    0,
  );
  expect(parse(file("verdicts.csv"))[0].at(-1)).toBe("line");
});

test("no cell of the CSV is a formula, or breaks its row", async () => {
  const { out, file } = await scored(hostileTraces(), ["--format", "csv"]);
  const rows = parse(file("verdicts.csv"), { columns: true });
  expect(rows).toHaveLength(readJsonl(out, "verdicts.jsonl").length);
  expect(rows.flatMap(Object.values).filter((cell) => /^\s*[=+\-@]/.test(cell))).toEqual([]);
  expect(rows.map(({ vendor }) => vendor)).toEqual(expect.arrayContaining([`'${HOSTILE[2]}`, HOSTILE[1]]));
});
