import { defineConfig } from "vitest/config";

/** Tests of browsers, real servers and packaging, and long simulations. */
const SLOW = "test/**/*.slow.test.js";

export default defineConfig(({ mode }) => ({
  test: {
    ...(mode === "slow" ? { include: [SLOW] } : { include: ["test/**/*.test.js"], exclude: [SLOW] }),
    maxWorkers: "100%",
    // Many tests start the built command, a server or a browser. The time-outs only catch a hang.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    // Anthropic's client warns of each old model that a recorded request names.
    onConsoleLog: (text) => !text.includes("model-deprecations"),
  },
}));
