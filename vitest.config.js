import { defineConfig } from "vitest/config";

export default defineConfig({
  // Many tests start the built command, a server or a browser; the time-outs only catch a hang.
  test: {
    include: ["test/**/*.test.js"],
    maxWorkers: "100%",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Anthropic's client warns of each old model that a recorded request names.
    onConsoleLog: (text) => !text.includes("model-deprecations"),
  },
});
