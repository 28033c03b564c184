import { defaultExclude, defineConfig } from "vitest/config";

const ALL = ["test/**/*.test.{ts,js}"];

/** These always run on the checked build of the kernel. With `--mode checked`, every test file does. */
const CHECKED = ["test/properties/*.test.ts", "test/tools/traps.test.ts"];

export default defineConfig(({ mode }) => {
  const checked = mode === "checked" ? ALL : CHECKED;
  return {
    test: {
      setupFiles: ["test/support/ablation.ts"],
      // babylon-mmd imports without file extensions, which only a bundler resolves.
      server: { deps: { inline: ["babylon-mmd"] } },
      // The default leaves a core free, which on two of them halves the speed.
      maxWorkers: "100%",
      testTimeout: 60_000,
      hookTimeout: 120_000,
      projects: [
        { extends: true, test: { name: "release", include: ALL, exclude: [...defaultExclude, ...checked] } },
        {
          extends: true,
          test: {
            name: "checked",
            include: checked,
            globalSetup: "test/tools/buildChecked.ts",
            setupFiles: ["test/tools/useChecked.ts"],
          },
        },
      ],
    },
  };
});
