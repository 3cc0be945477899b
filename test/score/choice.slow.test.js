import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { engine } from "../support/engine.js";
import { folder, LLAMA_SERVER, lacks, shared } from "../support/index.js";
import { compared } from "./fingerprint.js";

test.skipIf(lacks.llama)("on llama-server a second run is the same, and Q4_0 is further off", async () => {
  const quantised = join(folder(), "q4.gguf");
  execFileSync(
    join(dirname(LLAMA_SERVER), "llama-quantize"),
    [shared("engine/tiny.gguf"), quantised, "Q4_0"],
    { stdio: "ignore" },
  );
  const official = await engine();
  const vendors = await compared({ official, again: official, quantised: await engine("-m", quantised) });
  const [again, other] = [vendors.again, vendors.quantised].map(
    ({ comparison }) => comparison.metrics.output_distance,
  );
  expect([again.status, again.delta < 0.01]).toEqual(["same", true]);
  // Random weights rate all tokens much alike, so their copy stays under the bound. test/real-model has one above it.
  expect(other.delta).toBeGreaterThan(0.01);
  expect(other.p).toBeLessThan(0.05);
});
