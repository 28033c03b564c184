import { describe, expect, it } from "vitest";
import { dot, rotate, scale } from "../../src/support/algebra.js";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { collide, placed } from "./kernel.js";
import * as shapes from "./reference.js";

const { CONVEX, PLANE, box, capsule, extent, mesh, moved, randomSolid, terrain, turn } = shapes;
const TRIALS = Number(process.env.TRIALS ?? 150);
const nearest = (patches) => Math.min(...patches.flatMap((patch) => patch.distances));

/** Level, nearly level or at random, with its lowest point at a height. */
function standing(dice, kind, height, spread = 1) {
  const rotation = dice.pick([
    turn([0, 1, 0], dice.between(0, 6)),
    ...[0, 0.02, 3].map((most) => dice.rotation(most).asArray()),
  ]);
  const [x, , z] = dice.pick([dice.triple(-spread, spread), dice.triple(-spread, spread), [0, 0, 0]]);
  const solid = placed(randomSolid(dice, kind, 0.5), [x, 0, z], rotation);
  return moved(solid, [0, extent(solid, [0, -1, 0]) + height, 0]);
}

describe.each(CONVEX)("a %s", (kind) => {
  it.each([2, 8, 40])("feels no edge or vertex of a flat floor of %i cells a side", (cells) => {
    const dice = new Dice(cells);
    const floor = placed(terrain(cells, 4));
    for (let trial = 0; trial < TRIALS; trial++) {
      const height = dice.pick([0.02, 0, -0.002, -0.03]);
      const patches = collide(floor, standing(dice, kind, height), 0.05);
      const label = `trial ${trial} at ${height}`;
      expect(patches.length, label).toBe(1);
      expectNear(patches[0].normal, [0, 1, 0], 5e-3, label);
      expectNear(nearest(patches), height, 5e-3, label);
    }
  });

  it.each([1, -1])("that is half sunk is pushed to the side of its centre, %i", (side) => {
    const dice = new Dice(7);
    const floor = placed(terrain(16, 4));
    for (let trial = 0; trial < TRIALS; trial++) {
      const shape = kind === "hull" ? shapes.prism(5, 0.3, 0.4) : randomSolid(dice, kind, 0.5);
      const solid = placed(shape, [dice.between(-1, 1), 0.01 * side, dice.between(-1, 1)], dice.rotation().asArray());
      const patches = collide(floor, solid, 0.05);
      expect(patches.length, `trial ${trial}`).toBe(1);
      expectNear(patches[0].normal, [0, side, 0], 5e-3, `trial ${trial}`);
      expect(nearest(patches)).toBeLessThan(-0.03);
    }
  });

  it("in a valley is pushed only by the two slopes", () => {
    const dice = new Dice(8);
    const valley = placed(terrain(16, 4, (x) => 0.5 * Math.abs(x)));
    const slopes = [-0.5, 0.5].map((x) => shapes.unit([x, 1, 0]));
    for (let trial = 0; trial < TRIALS; trial++) {
      const start = standing(dice, kind, 0, 0.3);
      const lift = Math.max(...slopes.map((normal) => extent(start, scale(normal, -1)) / normal[1]));
      const patches = collide(valley, moved(start, [0, lift - 0.005, 0]), 0.05);
      for (const { normal } of patches) {
        expect(Math.max(...slopes.map((slope) => dot(slope, normal))), `trial ${trial}`).toBeGreaterThan(0.9999);
      }
      expectNear(nearest(patches), -0.005 * slopes[0][1], 3e-3, `trial ${trial}`);
    }
  });

  it("near one triangle is as far from it as brute force finds", () => {
    const dice = new Dice(9);
    for (let trial = 0; trial < TRIALS; trial++) {
      const corners = [0, 1, 2].map(() => dice.triple(-1, 1));
      const triangle = placed(mesh(corners, [0, 1, 2]), dice.triple(-0.2, 0.2), dice.rotation().asArray());
      const solid = placed(randomSolid(dice, kind, 0.5), dice.triple(-0.7, 0.7), dice.rotation().asArray());
      const expected = shapes.distance(triangle, solid);
      const patches = collide(solid, triangle, 0.05);
      if (expected > 0.06) expect(patches, `trial ${trial}`).toEqual([]);
      if (expected < 0 && expected > -0.05) expectNear(nearest(patches), expected, 6e-3, `trial ${trial}`);
    }
  });

  it("on rough ground gets at most eight patches, and is held where it first touches", () => {
    const dice = new Dice(10);
    const ground = placed(terrain(16, 2, () => dice.between(-0.1, 0.1)));
    const { vertices, indices } = ground.geometry;
    for (let trial = 0; trial < TRIALS / 5; trial++) {
      let solid = standing(dice, kind, 0.11);
      for (let step = 0; step < 200 && nearest(collide(ground, solid, 0.05)) > 0; step++)
        solid = moved(solid, [0, -0.004, 0]);
      const patches = collide(ground, solid, 0.3);
      expect(patches.length).toBeLessThanOrEqual(8);
      expectNear(nearest(patches), 0, 0.01, `trial ${trial}`);
      // No vertex of the ground has got into it unnoticed.
      const ground3 = [...new Set(indices)].map((i) => [...vertices.subarray(3 * i, 3 * i + 3)]);
      const close = ground3.filter(([x, , z]) => Math.hypot(x - solid.position[0], z - solid.position[2]) < 0.7);
      for (const point of close) expect(shapes.distanceToPoint(solid, point), `trial ${trial}`).toBeGreaterThan(-0.012);
    }
  });
});

describe("on a table made of triangles", () => {
  const quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]; // prettier-ignore
  const indices = quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]);
  const table = placed(mesh(shapes.cornersOf([2, 1, 2]), indices), [0, -1, 0]);

  it("a box that has sunk a little slides up to the rim and over it, pushed only upwards", () => {
    for (let x = 1.4; x < 2.4; x += 0.013) {
      const patches = collide(table, placed(box(0.5, 0.5, 0.5), [x, 0.497, 0.3], turn([0, 1, 0], 0.1)), 0.05);
      expect(patches.length, `at ${x}`).toBe(1);
      expectNear(patches[0].normal, [0, 1, 0], 1e-3, `at ${x}`);
    }
  });

  it("a box that tips over the rim rests on it", () => {
    const rotation = turn([0, 0, 1], -0.4);
    const up = rotate(rotation, [0, 1, 0]);
    const patches = collide(table, moved(placed(box(0.5, 0.5, 0.5), [2, 0, 0], rotation), scale(up, 0.499)), 0.05);
    expect(patches.length).toBe(1);
    expectNear(patches[0].normal, up, 1e-4);
    expectNear(patches[0].points.map(([, , z]) => z).sort(), [-0.5, 0.5], 1e-3);
  });

  it("a capsule that lies across a seam touches at its two ends", () => {
    const [patch] = collide(table, placed(capsule(0.2, 2), [0, 0.2, 0], turn([0, 0, 1], Math.PI / 2)), 0.05);
    expectNear(patch.points.map(([x]) => x).sort(), [-1, 1], 1e-4);
  });

  it("planes and meshes touch nothing", () => {
    for (const a of [table, placed(PLANE)])
      for (const b of [table, placed(PLANE)]) expect(collide(a, b, 1)).toEqual([]);
  });
});
