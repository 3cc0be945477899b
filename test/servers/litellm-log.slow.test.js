import { join } from "node:path";
import { expect, test } from "vitest";
import { runIsolated } from "../../scripts/servers/isolate.mjs";
import { folder, lacks } from "../support/index.js";
import { scorePaths } from "../support/scoring.js";

/** The importer names a vendor after its address, and `proxy` listens on these. */
const ADDRESSES = { correct: "127.0.0.1:8401", leaking: "127.0.0.1:8402" };

test.skipIf(lacks.server("litellm"))(
  "LiteLLM's log gives no defect that the wire does not have",
  { timeout: 1_200_000 },
  async ({ signal }) => {
    const cwd = folder();
    await runIsolated("litellm/record-log.mjs", [], { cwd, signal });
    const log = await scorePaths([join(cwd, "payloads.jsonl")]);
    const wire = await scorePaths([join(cwd, "wire")]);

    expect(Object.keys(log.vendors)).toEqual(Object.values(ADDRESSES));
    for (const [name, address] of Object.entries(ADDRESSES)) {
      const [logged, sent] = [log.vendors[address], wire.vendors[name]];
      const invented = Object.entries(logged.faults).filter(([id, count]) => count > (sent.faults[id] ?? 0));
      expect(invented, name).toEqual([]);
      // An importer that skipped most entries would invent nothing either.
      expect(logged.samples / sent.samples, name).toBeGreaterThan(0.9);
    }
    const leaks = wire.vendors.leaking.faults.markup_in_content;
    expect(leaks).toBeGreaterThan(0);
    expect(log.vendors[ADDRESSES.leaking].faults.markup_in_content).toBe(leaks);
  },
);
