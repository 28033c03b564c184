import { describe, expect, it } from "vitest";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { bitsOf, distance, joined, level, mapPoints, movesOf, openWorld, pointsOf, run, xyz } from "./support.js";

describe("a mesh with seams", () => {
  it("moves exactly as the whole one, with the same normals", async () => {
    const world = await openWorld();
    const whole = level(6);
    const unshared = (flat) => Float32Array.from([...whole.indices].flatMap((vertex) => pointsOf(flat)[vertex]));
    const plain = world.addCloth({ ...whole, pins: [0, 5] });
    const pins = [0, 5].map((pin) => whole.indices.indexOf(pin));
    const cut = world.addCloth({ positions: unshared(whole.positions), indices: [...whole.indices.keys()], pins });
    await run(world, 30);
    expect(plain.positions.at(-2)).toBeLessThan(-0.3);
    expect(cut.positions).toEqual(unshared(plain.positions));
    expect(cut.normals).toEqual(unshared(plain.normals));
  });
});

describe("a mesh with doubled faces", () => {
  const front = level(6);
  const back = { positions: front.positions, indices: front.indices.slice().reverse() };

  it("moves as one layer, with each side's normals on that side", async () => {
    const world = await openWorld();
    const single = world.addCloth({ ...front, pins: front.firstRow });
    const double = world.addCloth({ ...joined(front, back), pins: front.firstRow });
    expectNear(double.normals.slice(0, 3), [0, 1, 0], 1e-6);
    await run(world, 600);
    expect([...double.positions]).toEqual([...single.positions, ...single.positions]);
    const facing = (z) => [...mapPoints(front.positions, () => [0, 0, z])];
    expectNear(double.normals, [...facing(1), ...facing(-1)], 0.05);
  });

  it("has the same normals when the two sides' faces come in any order", async () => {
    const world = await openWorld();
    const { positions, indices } = joined(front, back);
    const cloth = world.addCloth({ positions, indices: new Dice(1).shuffled(pointsOf(indices)).flat() });
    await world.step();
    expectNear(
      cloth.normals,
      mapPoints(positions, (_, vertex) => [0, vertex < 36 ? 1 : -1, 0]),
      1e-4,
    );
  });
});

describe("an untidy mesh", () => {
  const sheet = level(5);
  const plus = (positions, indices) => ({
    positions: [...sheet.positions, ...positions],
    indices: [...sheet.indices, ...indices],
    pins: sheet.firstRow,
  });
  const spokes = [...Array(200).keys()];
  const meshes = {
    "repeated corners": plus([], [7, 7, 8, 9, 9, 9]),
    "triangles without area": plus([0.125, 0, 0.5], [10, 11, 12, 22, 25, 23]),
    "a sliver": plus([0.125, 0, 0.5001], [22, 25, 23]),
    "a tiny triangle": plus([0.0002, 0, 0.5002, -0.0002, 0, 0.5002], [22, 25, 26]),
    "five faces on an edge": plus([0.1, 0.2, 0, 0.1, -0.2, 0, 0.1, 0.2, 0.1], [12, 13, 25, 12, 13, 26, 13, 12, 27]),
    "nothing but a line": { positions: [0, 0, 0, 0, 0, 0.5, 0, 0, 1], indices: [0, 1, 2], pins: [0] },
    "a vertex with 200 neighbours": {
      positions: [0, 0, 0, ...spokes.flatMap((i) => [Math.cos((i * Math.PI) / 100), 0, Math.sin((i * Math.PI) / 100)])],
      indices: spokes.flatMap((i) => [0, 1 + i, 1 + ((i + 1) % 200)]),
      pins: [1],
      // One thin spoke bears the hub, which is 100 times as heavy as a point of the rim.
      fabric: { stretchCompliance: 0, shearCompliance: 0 },
      substeps: 30,
    },
  };

  it.each(Object.keys(meshes))("with %s swings down in a breeze and holds together", async (name) => {
    const world = await openWorld();
    const mesh = meshes[name];
    const cloth = world.addCloth({ ...mesh, selfCollision: true, maxStretch: Infinity });
    world.windVelocity = xyz(0.3, 0, 0.2);
    await run(world, 180);
    const [rest, now] = [pointsOf(mesh.positions), pointsOf(cloth.positions)];
    const spans = (points) =>
      pointsOf(mesh.indices).flatMap(([a, b, c]) =>
        [
          [a, b],
          [b, c],
          [c, a],
        ].map(([i, j]) => distance(points[i], points[j])),
      );
    expectNear(spans(now), spans(rest), 0.02);
    expect(Math.min(...now.map(([, y]) => y))).toBeLessThan(-0.8);
    expect(cloth.normals.every(Number.isFinite)).toBe(true);
  });

  it("lets a loose piece fall to the ground, and keeps an unused vertex on its target", async () => {
    const world = await openWorld();
    world.groundHeight = -2;
    const cloth = world.addCloth({ ...plus([2, 0, 0, 3, 0, 0, 2, 0, 1, 7, 8, 9], [25, 26, 27]), thickness: 0 });
    await run(world, 120);
    expectNear(cloth.positions.slice(75), [2, -2, 0, 3, -2, 0, 2, -2, 1, 7, 8, 9], 1e-3);
  });

  it("is not welded shut by an unused vertex far away", async () => {
    const world = await openWorld();
    const [plain, stray] = [plus([], []), plus([1e6, 0, 0], [])].map((mesh) => world.addCloth(mesh));
    await run(world, 20);
    expectNear(stray.positions.slice(0, 75), plain.positions, 0.01);
  });

  it("recovers from being crushed to a point", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...sheet, pins: sheet.firstRow, selfCollision: true });
    cloth.teleport(sheet.positions.map(() => 0));
    await run(world, 5);
    cloth.setTargets(sheet.positions);
    await run(world, 300);
    expectNear(Math.min(...pointsOf(cloth.positions).map(([, y]) => y)), -1, 0.05);
  });
});

describe("bad input", () => {
  const mesh = { ...level(4), pins: [0, 3] };
  const withValue = (array, at, value) => Object.assign([...array], { [at]: value });
  const add = (change) => (world) => world.addCloth({ ...mesh, ...change });
  const sphere = { kind: "sphere", radius: 1 };

  it.each([
    ["positions has NaN in vertex 2", add({ positions: withValue(mesh.positions, 7, NaN) })],
    ["positions has 1e+39 in vertex 0", add({ positions: withValue(mesh.positions, 0, 1e39) })],
    ["positions has 1e+25 in vertex 0", add({ positions: withValue(mesh.positions, 0, 1e25) })],
    ["three numbers for each vertex", add({ positions: [0, 1] })],
    ["three vertices for each triangle", add({ indices: undefined })],
    ["indices[4] is 16", add({ indices: withValue(mesh.indices, 4, 16) })],
    ["indices[4] is -1", add({ indices: withValue(mesh.indices, 4, -1) })],
    ["pins[0] is 0.5", add({ pins: [0.5] })],
    ["pins must be a list", add({ pins: new Set([1]) })],
    ["at least one triangle", add({ indices: [1, 1, 2] })],
    ["may have 250000 vertices", add({ positions: { length: 3e9 } })],
    ["may have 500000 triangles", add({ indices: { length: 3e9 } })],
    ['"silk", "cotton", "denim", "leather"', add({ fabric: "tweed" })],
    ['cannot hold "weight"', add({ fabric: { weight: 1 } })],
    ["fabric.density", add({ fabric: { density: 0 } })],
    ["fabric.drag", add({ fabric: { drag: 1e300 } })],
    ["substeps", add({ substeps: 1e9 })],
    ["thickness", add({ thickness: NaN })],
    ["maxStretch", add({ maxStretch: -1 })],
    ["maxDistance must be one number", add({ maxDistance: [1, 2] })],
    ["backstop", add({ backstop: NaN })],
    ["shape.kind", (world) => world.addCollider({ shape: { kind: "cone" } })],
    ["shape.radius", (world) => world.addCollider({ shape: { ...sphere, radius: NaN } })],
    ['cannot hold "size"', (world) => world.addCollider({ shape: sphere, size: 1 })],
    ["position must", (world) => world.addCollider({ shape: sphere, position: xyz(0, NaN, 0) })],
    ["position must have", (world, cloth, ball) => ball.moveTo(xyz(0, 1e39, 0))],
    ["rotation", (world, cloth, ball) => ball.moveTo(xyz(0, 0, 0), { x: 0, y: 0, z: 0, w: 0 })],
    ["NaN in vertex 15", (world, cloth) => cloth.setTargets(withValue(mesh.positions, 47, NaN))],
    ["16 vertices, not 9", (world, cloth) => cloth.teleport(level(3).positions)],
  ])('is refused with "%s", and the world goes on as it would have', async (message, offend) => {
    const outcomes = [];
    for (const offends of [true, false]) {
      const world = await openWorld();
      const cloth = world.addCloth(mesh);
      const ball = world.addCollider({ shape: sphere, position: xyz(0, -1.05, 0) });
      await run(world, 5);
      if (offends) expect(() => offend(world, cloth, ball)).toThrow(message);
      const later = world.addCloth(mesh);
      await run(world, 10);
      outcomes.push([cloth.positions, later.positions].map(bitsOf));
    }
    expect(outcomes[0]).toEqual(outcomes[1]);
  });

  it.each([
    ["windVelocity", xyz(NaN, 0, 0)],
    ["groundHeight", Infinity],
  ])("in %s stops steps until it is put right", async (name, value) => {
    const world = await openWorld();
    const cloth = world.addCloth(mesh);
    const good = world[name];
    world[name] = value;
    await expect(world.step()).rejects.toThrow(name);
    expect(cloth.positions).toEqual(mesh.positions);
    world[name] = good;
    await world.step();
    expect(Math.max(...movesOf(mesh.positions, cloth.positions))).toBeGreaterThan(0);
  });

  it.each([{ timeStep: 0 }, { unitsPerMeter: NaN }, { gravity: xyz(0, Infinity, 0) }, { threading: "many" }])(
    "such as %o makes no world",
    async (options) => {
      await expect(openWorld(options)).rejects.toThrow(Object.keys(options)[0]);
    },
  );
});
