import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { G, LOSSLESS, STEP, bitsOf, level, openWorld, run, shifted, xyz } from "./support.js";

const MODES = ["inline", "shared", "transfer"];
const mesh = level(9);
const ball = { shape: { kind: "sphere", radius: 0.3 }, position: xyz(0, -0.4, 0) };

describe("a scene in which cloths and colliders come and go", () => {
  async function perform(threading) {
    const world = await openWorld({ threading });
    expect(world.threading).toBe(threading);
    world.groundHeight = -0.8;
    const cloths = [world.addCloth({ ...mesh, pins: mesh.firstRow, selfCollision: true })];
    const colliders = [world.addCollider(ball)];
    const events = {
      10: () => cloths.push(world.addCloth({ ...level(30), fabric: "silk" })),
      15: () => colliders.push(world.addCollider({ shape: { kind: "box", halfExtents: xyz(0.1, 0.1, 1) } })),
      20: () => colliders.shift().remove(),
      25: () => cloths.shift().remove(),
      30: () => cloths.unshift(world.addCloth({ ...mesh, maxDistance: 0.3 })),
      35: () => cloths[0].teleport(mesh.positions),
    };
    const frames = [];
    await run(world, 45, (step) => {
      events[step]?.();
      world.windVelocity.x = 3 * Math.sin(step / 5);
      colliders[0].moveTo(xyz(Math.sin(step / 9) / 3, -0.4, 0));
      if (step < 25) cloths[0].setTargets(shifted(mesh.positions, [0, step / 200, 0]));
      frames.push(cloths.map((cloth) => bitsOf(cloth.positions) + bitsOf(cloth.normals)).join());
    });
    expect(cloths.every(({ positions }) => positions.every(Number.isFinite))).toBe(true);
    return frames;
  }

  it("has the same bits in all three threading modes", async () => {
    const inline = await perform("inline");
    expect(new Set(inline).size).toBe(inline.length);
    expect(await perform("shared")).toEqual(inline);
    expect(await perform("transfer")).toEqual(inline);
  });
});

describe.each(MODES)("in %s mode", (threading) => {
  const falling = { ...mesh, fabric: LOSSLESS };
  /** Ten substeps of symplectic Euler in each step. */
  const heightAfter = (steps) => (-G * (STEP / 10) ** 2 * 10 * steps * (10 * steps + 1)) / 2;

  it("positions show the last finished step while another is in flight, in one and the same array", async () => {
    const world = await openWorld({ threading });
    const cloth = world.addCloth(falling);
    const { positions } = cloth;
    for (let done = 0; done < 3; done++) {
      const step = world.step();
      expectNear(cloth.positions[1], heightAfter(done), 1e-5);
      await step;
    }
    expect(cloth.positions).toBe(positions);
    expectNear(positions[1], heightAfter(3), 1e-5);
  });

  it("steps that overlap each run once, with the moves made before them", async () => {
    const outcomes = [];
    for (const overlaps of [true, false]) {
      const world = await openWorld({ threading });
      const cloth = world.addCloth({ ...mesh, pins: [0] });
      const collider = world.addCollider(ball);
      const steps = [];
      for (let step = 1; step <= 12; step++) {
        collider.moveTo(xyz(0, step / 30 - 0.4, 0));
        cloth.setTargets(shifted(mesh.positions, [step / 100, 0, 0]));
        steps.push(world.step());
        if (!overlaps) await steps.at(-1);
      }
      await Promise.all(steps);
      outcomes.push(bitsOf(cloth.positions));
    }
    expect(outcomes[0]).toBe(outcomes[1]);
  });

  it("a cloth that replaces another in mid-step shows only its own vertices", async () => {
    const world = await openWorld({ threading });
    const old = world.addCloth({ ...level(3, 1, 5) });
    await world.step();
    const last = old.positions.slice();
    const step = world.step();
    old.remove();
    const cloth = world.addCloth(falling);
    await step;
    expect(cloth.positions).toEqual(mesh.positions);
    await world.step();
    expectNear(cloth.positions, level(9, 1, heightAfter(1)).positions, 1e-5);
    expect(old.positions).toEqual(last);
    expect(() => old.remove()).toThrow("removed");
    expect(() => old.setTargets(last)).toThrow("removed");
  });

  it("a collider holds cloth from the step after it is added until it is removed", async () => {
    const world = await openWorld({ threading });
    const cloth = world.addCloth({ ...falling, thickness: 0 });
    await run(world, 2);
    const table = world.addCollider({ shape: { kind: "box", halfExtents: xyz(1, 1, 1) }, position: xyz(0, -1.1, 0) });
    await run(world, 20);
    expectNear(cloth.positions[1], -0.1, 1e-5);
    expect(table.isRemoved).toBe(false);
    table.remove();
    expect(table.isRemoved).toBe(true);
    await run(world, 10);
    expectNear(cloth.positions[1], heightAfter(10) - 0.1, 1e-3);
    expect(() => table.remove()).toThrow("removed");
    expect(() => table.moveTo(xyz(0, 0, 0))).toThrow("removed");
  });

  it("disposing the world settles the steps in flight, and refuses more", async () => {
    const world = await openWorld({ threading });
    const cloth = world.addCloth(falling);
    await world.step();
    const steps = [world.step(), world.step()];
    expect([world.isDisposed, cloth.isRemoved]).toEqual([false, false]);
    world.dispose();
    expect([world.isDisposed, cloth.isRemoved]).toEqual([true, true]);
    await Promise.all(steps);
    expectNear(cloth.positions[1], heightAfter(1), 1e-5);
    await expect(world.step()).rejects.toThrow("disposed");
    expect(() => world.addCloth(mesh)).toThrow("disposed");
  }, 5000);
});

describe("the built package in plain Node", () => {
  it("runs cloth in every mode without loading Babylon, and lets the process end", async () => {
    const app = fileURLToPath(new URL("plainNodeApp.mjs", import.meta.url));
    const { stdout } = await promisify(execFile)(process.execPath, [app], { timeout: 30_000 });
    const heights = JSON.parse(stdout);
    expect(Object.keys(heights)).toEqual(MODES);
    expectNear(Object.values(heights), [-1, -1, -1], 1e-6);
  });
});
