import { describe, expect, it } from "vitest";
import { expectNear } from "../support/near.js";
import { LOSSLESS, NO_AIR, WEIGHTLESS } from "./support.js";
import { centreOf, level, mapPoints, movesOf, openWorld, pointsOf, run, shifted, upright } from "./support.js";

describe("tethers", () => {
  it.each([0, 0.03, 0.2])("stop a rubbery sheet at %f beyond its length", async (maxStretch) => {
    const world = await openWorld();
    const mesh = upright(5, 9);
    const fabric = { stretchCompliance: 50, shearCompliance: 500, damping: 5 };
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric, maxStretch });
    await run(world, 120);
    const heights = (flat) => pointsOf(flat).map(([, y]) => y);
    expectNear(
      heights(cloth.positions),
      heights(mesh.positions).map((y) => y * (1 + maxStretch)),
      0.002,
    );
  });

  it("leave a piece that has no pin to fall", async () => {
    const world = await openWorld();
    const positions = [0, 0, 0, 1, 0, 0, 0, -1, 0, 2, 0, 0, 3, 0, 0, 2, -1, 0];
    const cloth = world.addCloth({ positions, indices: [0, 1, 2, 3, 4, 5], pins: [0, 1], fabric: LOSSLESS });
    await run(world, 60);
    expectNear([cloth.positions[7], cloth.positions[10]], [-1, -4.91], 0.02);
  });
});

describe("pins", () => {
  const mesh = upright(6, 6);

  it("are exactly on their targets after every step, and the cloth follows", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric: { damping: 5 } });
    let targets;
    for (let step = 1; step <= 60; step++) {
      cloth.setTargets((targets = shifted(mesh.positions, [step / 70, step / 130, step / 90])));
      await world.step();
      expect(cloth.positions.slice(0, 18)).toEqual(targets.slice(0, 18));
    }
    await run(world, 240);
    expectNear(cloth.positions, targets, 0.01);
  });

  it("stay put inside a collider", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow });
    world.addCollider({ shape: { kind: "sphere", radius: 0.15 } });
    await run(world, 10);
    expectNear(cloth.positions.slice(0, 18), mesh.positions.slice(0, 18), 0);
  });
});

describe("a maximum distance", () => {
  const mesh = level(5);
  const limp = { ...NO_AIR, stretchCompliance: 1e4, shearCompliance: 1e4, bendCompliance: 1e9 };

  it("holds each vertex at its own distance below its target", async () => {
    const world = await openWorld();
    const maxDistance = Array.from({ length: 25 }, (_, vertex) => 0.01 * (vertex % 7));
    const cloth = world.addCloth({ ...mesh, fabric: limp, maxDistance });
    await run(world, 30);
    expectNear(
      cloth.positions,
      mapPoints(mesh.positions, ([x, , z], i) => [x, -maxDistance[i], z]),
      1e-3,
    );
  });

  it("drags the cloth after targets that race away", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...mesh, maxDistance: 0.1 });
    for (let step = 1; step <= 20; step++) {
      const targets = shifted(mesh.positions, [Math.sin(step), 0, 0.3 * step]);
      cloth.setTargets(targets);
      await world.step();
      expect(Math.max(...movesOf(targets, cloth.positions))).toBeLessThan(0.1 + 1e-5);
    }
  });
});

describe("a backstop", () => {
  const mesh = level(5);

  it("stops the cloth behind its targets", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...mesh, backstop: 0.05 });
    await run(world, 30);
    expectNear(cloth.positions, shifted(mesh.positions, [0, -0.05, 0]), 1e-4);
  });

  it("turns with the targets, and leaves the front open", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...mesh, backstop: 0.05, fabric: LOSSLESS });
    cloth.teleport(mapPoints(mesh.positions, ([x, y, z]) => [-x, y, z]));
    await run(world, 60);
    expectNear(centreOf(cloth.positions), [0, -4.91, 0], 0.02);
  });
});

describe("a teleport", () => {
  const mesh = upright(6, 6);

  it("leaves a swinging cloth at rest in its new place, past a wall on the way", async () => {
    const world = await openWorld(WEIGHTLESS);
    world.addCollider({ shape: { kind: "box", halfExtents: { x: 9, y: 9, z: 1 } }, position: { x: 0, y: 0, z: 10 } });
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow });
    await run(world, 10, (step) => cloth.setTargets(shifted(mesh.positions, [0, 0, step / 10])));
    const there = shifted(mesh.positions, [3, 0, 20]);
    cloth.teleport(there);
    await run(world, 10);
    expectNear(cloth.positions, there, 1e-3);
  });

  it("far from the origin leaves the cloth falling as it does at the origin", async () => {
    const world = await openWorld();
    const sheet = level(6);
    const [near, far] = [0, 1].map(() => world.addCloth({ ...sheet, pins: sheet.firstRow }));
    far.teleport(shifted(sheet.positions, [500, 500, 500]));
    await run(world, 30);
    expectNear(shifted(far.positions, [-500, -500, -500]), near.positions, 0.01);
  });
});
