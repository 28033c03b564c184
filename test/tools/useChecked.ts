// Runs before each test file of the checked build: swaps the kernel, and has any trap fail the test in which it happens.
import { afterAll, afterEach, vi } from "vitest";
import { throwIfTrapped, watchForTraps } from "./traps.js";

vi.mock("../../src/wasm/packagedFiles.js", () => ({
  packagedFiles: () => ({ wasm: new URL("../../.cache/checked.wasm", import.meta.url) }),
}));

watchForTraps();
afterEach(throwIfTrapped);
afterAll(throwIfTrapped);
