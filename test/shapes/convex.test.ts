import { describe, expect, it } from "vitest";
import { add, dot, length, multiply, rotate, scale, subtract } from "../../src/support/algebra.js";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { collide, placed } from "./kernel.js";
import * as shapes from "./reference.js";

const { CONVEX, PLANE, box, capsule, distance, distanceToPoint, prism, randomSolid, turn } = shapes;
const TRIALS = Number(process.env.TRIALS ?? 120);
const LYING = turn([0, 0, 1], Math.PI / 2);
const sorted = (points) =>
  points
    .map((p) => p.map((x) => Math.round(x * 1e3) / 1e3 + 0))
    .sort()
    .flat();

/** Where the rim of a face cuts a slanted capsule, the point is a radius from the core, and so a little inside. */
function expectOn(solid, point, other, tolerance, label) {
  const height = distanceToPoint(solid, point);
  expectNear(solid.kind === "capsule" && !other.radius ? Math.max(height, 0) : height, 0, tolerance, label);
}

describe.each(CONVEX.flatMap((a) => CONVEX.map((b) => [a, b])))("a %s against a %s", (kindA, kindB) => {
  it("has the distance, normal and points that brute force finds, at any scale", () => {
    const dice = new Dice(4 * CONVEX.indexOf(kindA) + CONVEX.indexOf(kindB));
    const isExact = [kindA, kindB].some((kind) => kind === "sphere" || kind === "capsule");
    let [near, found] = [0, 0];
    for (let trial = 0; trial < TRIALS; trial++) {
      const size = dice.pick([0.02, 1, 30]);
      const [reach, tolerance] = [0.1 * size, 0.012 * size];
      const a = placed(randomSolid(dice, kindA, size), dice.triple(-size, size), dice.rotation().asArray());
      const position = add(a.position, scale(dice.direction().asArray(), dice.between(0, 2 * size)));
      const b = placed(randomSolid(dice, kindB, size), position, dice.rotation().asArray());
      const expected = distance(a, b);
      const [patch, ...others] = collide(a, b, reach);
      const label = `trial ${trial}, distance ${expected / size}`;
      expect(others).toEqual([]);
      if (expected > reach + tolerance) expect(patch, label).toBeUndefined();
      if (expected < (isExact ? 0.99 * reach : 0)) expect(patch, label).toBeDefined();
      if (expected > 0 && expected < reach) [near, found] = [near + 1, found + Number(Boolean(patch))];
      if (!patch) continue;

      expectNear(length(patch.normal), 1, 1e-4, label);
      expect(Math.max(...patch.distances)).toBeLessThanOrEqual(Math.fround(reach));
      if (expected < 0 || isExact) {
        expectNear(shapes.separationAlong(a, b, patch.normal), expected, tolerance, `${label}: normal`);
        expectNear(Math.min(...patch.distances), expected, tolerance, `${label}: depth`);
      }
      patch.points.forEach((point, i) => {
        const half = scale(patch.normal, patch.distances[i] / 2);
        expectOn(a, subtract(point, half), b, 2 * tolerance, `${label}: on A`);
        expectOn(b, add(point, half), a, 2 * tolerance, `${label}: on B`);
      });
    }
    // Polytopes that pass corner by corner have no face or edge to touch on yet.
    expect(found).toBeGreaterThanOrEqual(Math.floor(0.6 * near));
  });
});

describe.each(CONVEX)("a %s against a plane", (kind) => {
  it("is as deep as its lowest point, in either order", () => {
    const dice = new Dice(20);
    for (let trial = 0; trial < 100; trial++) {
      const plane = placed(PLANE, dice.triple(-1, 1), dice.rotation().asArray());
      const solid = placed(randomSolid(dice, kind), dice.triple(-1, 1), dice.rotation().asArray());
      const up = rotate(plane.rotation, [0, 1, 0]);
      const expected = -shapes.extent(solid, scale(up, -1)) - dot(up, plane.position);
      const [[patch], [reversed]] = [collide(plane, solid, 0.1), collide(solid, plane, 0.1)];
      expect(Boolean(patch)).toBe(expected < 0.1);
      if (!patch) continue;
      expectNear(Math.min(...patch.distances), expected, 3e-3);
      expectNear(patch.normal, up, 1e-5);
      expectNear(reversed.normal, scale(up, -1), 1e-5);
      expect(reversed.points).toEqual(patch.points);
    }
  });
});

describe.each([
  ["box", box(1, 0.5, 1)],
  ["hull", shapes.hull(shapes.cornersOf([1, 0.5, 1]))],
])("on the top of a %s", (_, solid) => {
  const table = placed(solid, [0, -0.5, 0]);

  it("a box that overhangs touches at the corners of the overlap", () => {
    const [patch] = collide(table, placed(box(0.5, 0.5, 0.5), [0.8, 0.48, -0.9]), 0.05);
    const corners = [0.3, 1].flatMap((x) => [-1, -0.4].map((z) => [x, -0.01, z]));
    expectNear(sorted(patch.points), sorted(corners), 1e-3);
    expectNear(patch.distances, Array(4).fill(-0.02), 1e-5);
  });

  it.each([
    ["within it", 1, 0, 0.5],
    ["across it", 4, 0, 1],
    ["across it at a slight tilt", 4, 0.01, 1],
  ])("a capsule that lies %s touches at two points", (_, span, tilt, end) => {
    const [patch] = collide(table, placed(capsule(0.2, span), [0, 0.2, 0], turn([0, 0, 1], Math.PI / 2 + tilt)), 0.05);
    expectNear(patch.points.map(([x]) => x).sort(), [-end, end], 0.01);
    expectNear(patch.normal, [0, 1, 0], 0.011);
  });

  it("a capsule along an edge touches at two points", () => {
    const [patch] = collide(table, placed(capsule(0.2, 1), [0, 0.14, 1.14], LYING), 0.05);
    expectNear(patch.points.map(([x]) => x).sort(), [-0.5, 0.5], 1e-4);
    expectNear(patch.normal, [0, Math.SQRT1_2, Math.SQRT1_2], 1e-4);
  });

  it.each([6, 8, 24])("a prism of %i sides keeps the same four wide points as it trembles", (sides) => {
    const dice = new Dice(sides);
    const solid = prism(sides, 0.5, 0.3);
    const touch = () => collide(table, placed(solid, [0, 0.299, 0], dice.rotation(2e-5).asArray()), 0.05)[0].points;
    const first = touch();
    expect(first.length).toBe(4);
    first.forEach((p, i) => first.slice(0, i).forEach((q) => expect(length(subtract(p, q))).toBeGreaterThan(0.49)));
    for (let i = 0; i < 30; i++) expectNear(touch().flat(), first.flat(), 1e-3);
  });
});

describe("capsules side by side", () => {
  it("touch at both ends of their overlap", () => {
    const [patch] = collide(placed(capsule(0.2, 2)), placed(capsule(0.3, 2), [0.49, 0.5, 0]), 0.05);
    expectNear(sorted(patch.points), sorted([-0.5, 1].map((y) => [0.195, y, 0])), 1e-3);
  });
});

describe.each(CONVEX)("a %s", (kind) => {
  it("is pushed out of its own double", () => {
    const solid = placed(randomSolid(new Dice(3), kind));
    const [patch] = collide(solid, solid, 0);
    expectNear(length(patch.normal), 1, 1e-5);
    expect(Math.min(...patch.distances)).toBeLessThan(-0.19);
  });

  it.each([
    ["box", placed(box(5000, 1, 5000), [0, -1, 0])],
    ["triangle", placed(shapes.terrain(1, 5000))],
  ])("of a few centimetres rests true on a huge %s, far from the origin", (_, floor) => {
    const dice = new Dice(5);
    for (let trial = 0; trial < 50; trial++) {
      const solid = placed(
        randomSolid(dice, kind, 0.05),
        [900, 0, -700],
        dice.rotation(dice.pick([0, 1e-3, 3])).asArray(),
      );
      const [patch, ...others] = collide(
        shapes.moved(solid, [0, shapes.extent(solid, [0, -1, 0]) - 1e-3, 0]),
        floor,
        0.01,
      );
      expect(others).toEqual([]);
      expectNear(patch.normal, [0, -1, 0], 1e-5);
      expectNear(Math.min(...patch.distances), -1e-3, 1e-4);
    }
  });
});

describe("solids that line up, exactly or nearly", () => {
  const solids = [
    box(0.5, 0.5, 0.5),
    box(1, 0.25, 0.5),
    capsule(0.25, 1),
    shapes.sphere(0.5),
    prism(4, 0.5, 0.5),
    prism(6, 0.5, 0.25),
  ];

  it("have the depth and normal that brute force finds", () => {
    const dice = new Dice(30);
    const aligned = (position) => {
      const rotation = turn(
        dice.pick([
          [1, 0, 0],
          [0, 1, 0],
          [0, 0, 1],
        ]),
        (dice.pick([0, 0, 1, 2, 2, 4]) * Math.PI) / 4,
      );
      const tremor = dice.rotation(dice.pick([0, 0, 1e-6, 1e-4, 3e-3, 0.03])).asArray();
      return placed(dice.pick(solids), position, multiply(tremor, rotation));
    };
    for (let trial = 0; trial < 10 * TRIALS; trial++) {
      const a = aligned([0, 0, 0]);
      const b = aligned([0, 1, 2].map(() => 0.999 * dice.pick([0, 0, 0, 0.25, -0.5, 0.75, -1])));
      const expected = distance(a, b);
      if (expected > -1e-4) continue;
      const [patch] = collide(a, b, 0.02);
      const label = `trial ${trial}, ${a.kind} and ${b.kind} at ${expected}`;
      expect(patch, label).toBeDefined();
      expectNear(
        [shapes.separationAlong(a, b, patch.normal), Math.min(...patch.distances)],
        [expected, expected],
        0.012,
        label,
      );
    }
  });
});

describe("hulls with the most vertices allowed", () => {
  it("touch end to end at four points, when the faces cut each other everywhere", () => {
    const drum = prism(128, 1, 0.5);
    const [patch] = collide(placed(drum), placed(drum, [0, 0.99, 0], turn([0, 1, 0], Math.PI / 128)), 0.02);
    expectNear(patch.distances, Array(4).fill(-0.01), 1e-5);
    expectNear(
      patch.points.map(([x, , z]) => Math.hypot(x, z)),
      Array(4).fill(1),
      1e-3,
    );
  });
});
