import { Worker } from "node:worker_threads";
import { afterEach, describe, expect, it, vi } from "vitest";
import { PhysicsWorld } from "../../src/entries/physics.js";

afterEach(() => vi.unstubAllGlobals());

describe("when another library has made Node's Worker global", () => {
  it("still loads the kernel and starts a worker", async () => {
    vi.stubGlobal("Worker", Worker);
    const world = await PhysicsWorld.create({ threading: "shared" });
    expect(world.threading).toBe("shared");
    world.dispose();
  });
});
