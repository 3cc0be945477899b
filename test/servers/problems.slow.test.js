import { describe, expect, test } from "vitest";
import { DEPLOYMENTS } from "../../scripts/servers/deployments.mjs";
import { runIsolated } from "../../scripts/servers/isolate.mjs";
import { listProblems, readResults, tableRows } from "../../scripts/servers/results.mjs";
import { folder, lacks, ROOT, read } from "../support/index.js";

// The files in confirmed/ are model-labelled: each problem in them was checked against the recorded exchanges.
// docs/servers.md says how to check and accept a change.
describe.each(Object.entries(DEPLOYMENTS))("%s", (name, { server }) => {
  test.skipIf(lacks.server(server))(
    "verify finds the confirmed problems and no others, as the manual says",
    { timeout: 1_200_000 },
    async ({ signal }) => {
      const cwd = folder();
      await runIsolated("verify-deployment.mjs", [name], { cwd, signal });
      const results = readResults(cwd);
      expect(listProblems(results)).toBe(read(ROOT, `test/servers/confirmed/${name}.txt`));
      expect(read(ROOT, "docs/servers.md")).toContain(tableRows(name, results).join("\n"));
    },
  );
});
