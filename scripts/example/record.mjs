/** Records traces/example anew, with the real recorder, from scripted vendors. */
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { judge } from "../../dist/commands/judge/judge.js";
import { record } from "../../dist/index.js";
import { loadSuite } from "../../dist/recorder/suite/load.js";
import { serve } from "./server.mjs";
import { referee, VENDORS } from "./vendors.mjs";

const out = "traces/example";
const SUITES = {
  contract: { loops: 2 },
  smoke: { loops: 3 },
  kimi: { subsets: ["kimi"] },
  starter: { subsets: ["arithmetic-en", "choice-zh"] },
};
const cases = (await Promise.all(Object.keys(SUITES).map((name) => loadSuite(name)))).flatMap(
  (suite) => suite.cases,
);

rmSync(out, { recursive: true, force: true });
await Promise.all(
  Object.entries(VENDORS).map(async ([vendor, script]) => {
    const { baseUrl, close } = await serve(vendor, script, cases);
    for (const [suite, options] of Object.entries(SUITES)) {
      await record(suite, {
        baseUrl,
        vendor,
        model: "synthetic-model",
        out,
        stream: true,
        concurrency: 8,
        ...options,
      });
    }
    close();
    // The long prompts would otherwise make up most of the package.
    const path = `${out}/${vendor}/contract.jsonl`;
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)));
    rmSync(path);
  }),
);

const { baseUrl, close } = await serve("referee", referee, []);
const judged = Object.keys(VENDORS).map((vendor) => `${out}/${vendor}/starter.jsonl`);
await judge(judged, {
  mode: "compare",
  rubric: "correctness",
  baseUrl,
  model: "synthetic-referee",
  out,
  stream: true,
});
close();

writeFileSync(
  `${out}/README.md`,
  "These traces are synthetic. `npm run example` recorded them from the scripted vendors and referee in\n`scripts/example`; no real model or vendor took part.\n",
);
