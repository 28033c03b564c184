import { describe, expect, it } from "vitest";
import { grid, stretchOf } from "../../scenes/cloth.js";
import { fabrics } from "../../src/entries/cloth.js";
import { expectNear } from "../support/near.js";
import { G, LOSSLESS, NO_AIR, STEP, WEIGHTLESS } from "./support.js";
import { level, mean, movesOf, openWorld, pointsOf, run, upright, velocityOf, xyz } from "./support.js";

const density = 0.5;

/** The mean move of a grid's last row along an axis. */
const hemMove = (mesh, cloth, axis) =>
  mean(
    pointsOf(cloth.positions.map((value, i) => value - mesh.positions[i]))
      .map((move) => move[axis])
      .slice(-mesh.columns),
  );

describe("a hanging strip", () => {
  const stretchCompliance = 0.02;
  const extension = (stretchCompliance * density * G) / 2;

  it.each([
    { substeps: 10, rate: 60, rows: 6, unitsPerMeter: 1 },
    { substeps: 20, rate: 60, rows: 6, unitsPerMeter: 1 },
    { substeps: 40, rate: 60, rows: 6, unitsPerMeter: 1 },
    { substeps: 40, rate: 30, rows: 6, unitsPerMeter: 1 },
    { substeps: 10, rate: 120, rows: 6, unitsPerMeter: 1 },
    { substeps: 40, rate: 60, rows: 21, unitsPerMeter: 1 },
    { substeps: 20, rate: 60, rows: 6, unitsPerMeter: 12.5 },
  ])("extends by c·ρ·g·L²/2 with %o", async ({ substeps, rate, rows, unitsPerMeter }) => {
    const world = await openWorld({ timeStep: 1 / rate, unitsPerMeter });
    const mesh = upright((rows - 1) / 5 + 1, rows, 0.2 * unitsPerMeter, unitsPerMeter);
    // Slack diagonals leave the whole load to the threads.
    const fabric = { ...NO_AIR, density, stretchCompliance, shearCompliance: 1000, damping: 8 };
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric, substeps, maxStretch: Infinity });
    await run(world, 4 * rate);
    expectNear(-hemMove(mesh, cloth, 1) / unitsPerMeter / extension, 1, 0.03);
  });
});

describe("a wide band, pulled along its pinned edge", () => {
  it.each([3, 5])("shears by c·ρ·g·L²/2 with %i rows", async (rows) => {
    const [height, shearCompliance] = [0.2, 0.05];
    const world = await openWorld({ gravity: xyz(G, 0, 0) });
    const mesh = upright(20 * (rows - 1) + 1, rows, 20 * height, height);
    const fabric = { ...NO_AIR, density, stretchCompliance: 0, shearCompliance, damping: 20 };
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric, substeps: 60, maxStretch: Infinity });
    await run(world, 60);
    expectNear(hemMove(mesh, cloth, 0) / ((shearCompliance * density * G * height ** 2) / 2), 1, 0.05);
  });
});

// It is wide, as plate theory assumes. A narrow strip also twists along its diagonals, and droops further.
describe("a cantilever", () => {
  it.each([
    { cells: 6, substeps: 20 },
    { cells: 6, substeps: 41 },
    { cells: 12, substeps: 100 },
  ])("droops by c·ρ·g·L⁴/8 with %o", async ({ cells, substeps }) => {
    const [length, bendCompliance, gravity] = [0.4, 40, 0.3];
    // Two pinned rows clamp it halfway between them.
    const cell = length / (cells + 0.5);
    const mesh = grid(8 * cells + 1, cells + 2, (across, down) => [
      (across - 0.5) * 8 * cells * cell,
      0,
      cell * (down * (cells + 1) - 1),
    ]);
    const world = await openWorld({ gravity: xyz(0, -gravity, 0) });
    const pins = [...Array(2 * mesh.columns).keys()];
    const fabric = { ...NO_AIR, density, bendCompliance, damping: 9 };
    const cloth = world.addCloth({ ...mesh, pins, fabric, substeps, maxStretch: Infinity });
    await run(world, 90);
    expectNear(-hemMove(mesh, cloth, 1) / ((bendCompliance * density * gravity * length ** 4) / 8), 1, 0.1);
  });
});

describe("a curved sheet", () => {
  it("keeps its shape when nothing loads it", async () => {
    const world = await openWorld(WEIGHTLESS);
    const mesh = grid(9, 9, (across, down) => [Math.cos(3 * across), down, Math.sin(3 * across)]);
    const cloth = world.addCloth({ ...mesh, fabric: "leather" });
    await run(world, 60);
    expectNear(cloth.positions, mesh.positions, 1e-4);
  });
});

describe("a falling sheet", () => {
  it("falls g·t²/2 when nothing holds it back", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...level(4), fabric: LOSSLESS });
    await run(world, 60);
    expectNear(cloth.positions[1], -G / 2, 0.02);
  });

  it.each([2, 10, 40])("with damping d gains speed as g/d·(1 − e^−dt), at %i substeps", async (substeps) => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...level(4), fabric: { ...NO_AIR, damping: 3 }, substeps });
    await run(world, 30);
    expectNear(await velocityOf(world, cloth), [0, (-G / 3) * (1 - Math.exp(-3 * 30.5 * STEP)), 0], 0.02);
  });

  it.each([1, 12.5])(
    "reaches the speed at which drag bears its weight, at %f units to a metre",
    async (unitsPerMeter) => {
      const world = await openWorld({ unitsPerMeter });
      const cloth = world.addCloth({ ...level(5, unitsPerMeter), fabric: { density, damping: 0, drag: 1.2, lift: 0 } });
      await run(world, 90);
      const [, speed] = await velocityOf(world, cloth);
      expectNear(-speed / unitsPerMeter / Math.sqrt((2 * density * G) / (1.2 * 1.2)), 1, 0.01);
    },
  );
});

describe("a free plate in the wind", () => {
  async function accelerationOf(angle, coefficients) {
    const world = await openWorld(WEIGHTLESS);
    const mesh = grid(4, 4, (across, down) => [across * Math.cos(angle), -across * Math.sin(angle), down]);
    const cloth = world.addCloth({ ...mesh, fabric: { density: 10, ...LOSSLESS, ...coefficients } });
    world.windVelocity = xyz(5, 0, 0);
    await world.step();
    // The second step's mean speed is that of its middle.
    return (await velocityOf(world, cloth)).map((speed) => speed / (1.55 * STEP));
  }
  const pressurePerMass = (0.5 * 1.2 * 5 ** 2) / 10;

  it.each([0, 0.5, Math.PI / 2])("at %f rad is dragged along it, by the area that faces it", async (angle) => {
    expectNear(await accelerationOf(angle, { drag: 1 }), [pressurePerMass * Math.sin(angle), 0, 0], 0.02);
  });

  it.each([-0.5, 0, Math.PI / 4, Math.PI / 2])("at %f rad is lifted across it", async (angle) => {
    expectNear(await accelerationOf(angle, { lift: 1 }), [0, (pressurePerMass * Math.sin(2 * angle)) / 2, 0], 0.02);
  });

  it("never overtakes a gale, however light it is", async () => {
    const world = await openWorld(WEIGHTLESS);
    const cloth = world.addCloth({ ...upright(4, 4), fabric: { density: 0.01, damping: 0 } });
    world.windVelocity = xyz(0, 0, 60);
    const speeds = [];
    for (let step = 0; step < 10; step++) speeds.push((await velocityOf(world, cloth))[2]);
    expectNear([Math.max(...speeds), speeds[9]], [60, 60], 0.5);
  });
});

describe("a sheet pinned along one edge and let go level", () => {
  it.each(Object.keys(fabrics))("of %s comes to rest, hanging straight down", async (fabric) => {
    const world = await openWorld();
    const mesh = level(12, 0.5);
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric, substeps: 15 });
    await run(world, 2400);
    const before = cloth.positions.slice();
    await world.step();
    expect(Math.max(...movesOf(before, cloth.positions)) / STEP).toBeLessThan(0.002);
    expectNear([hemMove(mesh, cloth, 1), hemMove(mesh, cloth, 2)], [-0.5, -0.5], 0.01);
    expect(stretchOf(mesh, cloth.positions).worst).toBeLessThan(0.01);
  });
});

describe("a fine sheet that is stiffer than its substeps can hold", () => {
  it.each([7, 10, 12])("comes to rest at %i substeps", async (substeps) => {
    const world = await openWorld();
    const mesh = level(26, 0.4);
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric: "leather", substeps });
    await run(world, 600);
    const before = cloth.positions.slice();
    await world.step();
    expect(Math.max(...movesOf(before, cloth.positions)) / STEP).toBeLessThan(0.002);
  });
});

describe("a flared skirt", () => {
  it.each(["silk", "cotton", "leather"])("of %s does not flutter in still air", async (fabric) => {
    const world = await openWorld();
    const mesh = grid(41, 20, (around, down) => {
      const radius = 0.1 + 0.2 * down;
      return [radius * Math.cos(2 * Math.PI * around), -0.4 * down, radius * Math.sin(2 * Math.PI * around)];
    });
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric });
    await run(world, 900);
    const before = cloth.positions.slice();
    await world.step();
    // Half a millimetre in a step is less than a pixel of a full-length figure.
    expect(Math.max(...movesOf(before, cloth.positions))).toBeLessThan(0.0005);
  });
});
