import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{ts,js}"],
    setupFiles: ["test/support/ablation.ts"],
    // babylon-mmd imports without file extensions, which only a bundler resolves.
    server: { deps: { inline: ["babylon-mmd"] } },
    // The default leaves a core free, which on two of them halves the speed.
    maxWorkers: "100%",
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
