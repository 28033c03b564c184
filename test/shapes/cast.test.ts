import { describe, expect, it } from "vitest";
import { add, dot, rotate, scale, subtract } from "../../src/support/algebra.js";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { boundsOf, castRay, collide, createGeometry, kernel, load, placed, sweep } from "./kernel.js";
import * as shapes from "./reference.js";

const { CONVEX, PLANE, box, distance, distanceToPoint, extent, moved, randomSolid, sphere, terrain, unit } = shapes;
const anywhere = (dice, kind, size = 1) =>
  placed(randomSolid(dice, kind, size), dice.triple(-1, 1), dice.rotation().asArray());
const AXES = [0, 1, 2].map((axis) => [0, 1, 2].map((i) => Number(i === axis)));

/** Where a convex function of the way travelled first falls to zero, by steps that cannot overshoot. */
function march(clearance, most) {
  let way = 0;
  for (let step = 0; step < 60 && way < most; step++) {
    const room = clearance(way);
    if (room < 1e-6) return way;
    way += room;
  }
  return way < most ? NaN : Infinity;
}

describe.each(CONVEX)("a %s", (kind) => {
  it("has tight bounds, and radii that hold it and that it holds", () => {
    const dice = new Dice(1);
    for (let trial = 0; trial < 30; trial++) {
      const solid = anywhere(dice, kind);
      expectNear(
        boundsOf(solid).upper,
        AXES.map((axis) => extent(solid, axis)),
        1e-5,
      );
      expectNear(
        boundsOf(solid).lower,
        AXES.map((axis) => -extent(solid, scale(axis, -1))),
        1e-5,
      );
      const direction = dice.direction().asArray();
      const [front, back] = [extent(solid, direction), extent(solid, scale(direction, -1))];
      expect(kernel.outerRadius(load(solid))).toBeGreaterThan(front - dot(solid.position, direction) - 1e-5);
      expect(kernel.innerRadius(load(solid))).toBeLessThan((front + back) / 2 + 1e-5);
      expect(kernel.innerRadius(load(solid))).toBeGreaterThan(0);
    }
  });

  it("stops a ray where marching does, unless it starts inside or ends short", () => {
    const dice = new Dice(2);
    for (let trial = 0; trial < 150; trial++) {
      const solid = anywhere(dice, kind);
      const origin = add(solid.position, dice.triple(-1.5, 1.5));
      const aim = unit(subtract(add(solid.position, dice.triple(-0.7, 0.7)), origin));
      const direction = trial % 5 ? aim : rotate(solid.rotation, [0, dice.pick([-1, 1]), 0]);
      const at = (way) => add(origin, scale(direction, way));
      const expected = march((way) => distanceToPoint(solid, at(way)), 9) || Infinity;
      const hit = castRay(solid, origin, direction);
      if (hit.distance === Infinity) expect(expected, `trial ${trial}`).toBe(Infinity);
      if (hit.distance === Infinity) continue;
      expect(distanceToPoint(solid, origin)).toBeGreaterThan(0);
      expectNear(distanceToPoint(solid, at(hit.distance)), 0, 1e-5);
      expectNear(extent(solid, hit.normal), dot(hit.normal, at(hit.distance)), 1e-4);
      expect(dot(hit.normal, direction)).toBeLessThan(0);
      expect(castRay(solid, origin, direction, 0.99 * hit.distance).distance).toBe(Infinity);
    }
  });

  it.each(CONVEX)("that is swept stops about a gap short of a %s", (otherKind) => {
    const dice = new Dice(3);
    for (let trial = 0; trial < 25; trial++) {
      const other = anywhere(dice, otherKind);
      const offset = scale(dice.direction().asArray(), 5);
      const moving = placed(randomSolid(dice, kind, 0.5), add(other.position, offset), dice.rotation().asArray());
      const move = add(scale(offset, -2), dice.triple(-2, 2));
      const fraction = sweep(moving, move, other, 0.02);
      const clearance = (share) => distance(moved(moving, scale(move, share)), other);
      if (fraction < 1) expectNear(clearance(fraction), 0.03, 0.015, `trial ${trial}`);
      for (const share of [0.4, 0.45, 0.5, 0.55]) if (share < fraction) expect(clearance(share)).toBeGreaterThan(0.015);
    }
  });

  describe.each([
    ["plane", placed(PLANE)],
    ["thin box", placed(box(20, 0.01, 20), [0, -0.01, 0])],
    ["mesh", placed(terrain(20, 20))],
  ])("over a %s", (_, floor) => {
    const lifted = (dice, height) => {
      const solid = anywhere(dice, kind, 0.3);
      return moved(solid, [0, extent(solid, [0, -1, 0]) + height, 0]);
    };

    it("lands a gap above it", () => {
      const dice = new Dice(4);
      for (let i = 0; i < 20; i++) expectNear(sweep(lifted(dice, 2), [5, -10, 3], floor, 0.01), 0.199, 5e-4);
    });

    it("slides freely", () => {
      const dice = new Dice(5);
      for (let i = 0; i < 40; i++) {
        expect(sweep(lifted(dice, dice.pick([0.005, 0, -0.015])), [9, -0.002, 4], floor, 0.01)).toBe(1);
      }
    });

    it("is not driven through from rest", () => {
      const dice = new Dice(6);
      for (let i = 0; i < 20; i++) {
        const solid = lifted(dice, 0);
        const fall = 10 * sweep(solid, [1, -10, 0], floor, 0.01);
        expect(fall).toBeGreaterThan(0);
        expect(fall).toBeLessThan(extent(solid, [0, 1, 0]));
      }
    });
  });
});

describe("a plane", () => {
  it("is bounded only along its axis, and only if that is one of the world's", () => {
    expectNear(boundsOf(placed(PLANE, [1, 2, 3])).upper, [1e15, 2, 1e15].map(Math.fround), 0);
    expect(boundsOf(placed(PLANE, [1, 2, 3], shapes.turn([0, 0, 1], Math.PI / 2))).lower[0]).toBe(1);
    expect(boundsOf(placed(PLANE, [1, 2, 3], shapes.turn([0, 0, 1], 0.01))).upper[1]).toBe(Math.fround(1e15));
  });

  it("stops rays from above only", () => {
    expect(castRay(placed(PLANE), [0, 4, 0], [0.6, -0.8, 0])).toEqual({ normal: [0, 1, 0], distance: 5 });
    for (const y of [-1, 1]) expect(castRay(placed(PLANE), [0, -1, 0], [0, y, 0]).distance).toBe(Infinity);
  });
});

describe("a mesh", () => {
  it("stops rays from both sides, even those aimed at its vertices and edges", () => {
    const dice = new Dice(7);
    const slope = placed(terrain(16, 4, (x) => x / 4));
    for (let trial = 0; trial < 500; trial++) {
      const [x, , z] = dice.triple(-3, 3).map((value) => Math.round(4 * value) / 4);
      const side = dice.pick([-1, 1]);
      const back = trial % 4 ? unit(add(dice.triple(-1, 1), [0, 2 * side, 0])) : [0, side, 0];
      const hit = castRay(slope, add([x, x / 4, z], scale(back, 50)), scale(back, -1));
      expectNear(hit.distance, 50, 1e-3, `trial ${trial}`);
      expectNear(hit.normal, scale(unit([-0.25, 1, 0]), side), 1e-5);
    }
  });

  it("stops a ball that slides along its floor at its wall", () => {
    const room = placed(terrain(8, 4, (x) => (x > 3 ? 1000 : 0)));
    expectNear(sweep(placed(sphere(0.2), [0, 0.2, 0.3]), [10, 0, 0], room, 0.01), 0.279, 1e-3);
  });

  it("gives its memory back, as a hull does", () => {
    const all = [terrain(30, 1).geometry, shapes.prism(100, 1, 1).geometry];
    const cycle = () => all.forEach((data) => kernel.releaseGeometry(createGeometry(data)));
    cycle();
    const bytes = kernel.memory.buffer.byteLength;
    for (let i = 0; i < 200; i++) cycle();
    expect(kernel.memory.buffer.byteLength).toBe(bytes);
  });
});

describe("with absurd numbers", () => {
  it("every query ends, and gives no NaN", () => {
    const dice = new Dice(8);
    const spoil = (x) => (dice.between(0, 1) < 0.06 ? dice.pick([NaN, Infinity, -Infinity, 0, 1e30, -1e18, 1e-30]) : x);
    const solids = [...CONVEX, ...CONVEX].map((kind) => randomSolid(dice, kind)).concat(PLANE, terrain(4, 2));
    const absurd = ({ halfExtents, radius, length, ...solid }) => ({
      ...placed(solid, dice.triple(-1, 1).map(spoil), dice.rotation().asArray().map(spoil)),
      ...{ halfExtents: halfExtents?.map(spoil), radius: radius && spoil(radius), length: length && spoil(length) },
    });
    for (let trial = 0; trial < 20_000; trial++) {
      const [a, b] = [absurd(dice.pick(solids.slice(0, 8))), absurd(dice.pick(solids))];
      const numbers = collide(a, b, spoil(0.1)).flatMap((patch) => Object.values(patch).flat(2));
      const hit = castRay(b, dice.triple(-3, 3).map(spoil), dice.direction().asArray().map(spoil), spoil(9));
      const fraction = sweep(a, dice.triple(-3, 3).map(spoil), b, spoil(0.01));
      const isSound = [...numbers, ...hit.normal].every(Number.isFinite) && hit.distance >= 0;
      if (!(isSound && fraction >= 0 && fraction <= 1))
        expect.fail(`trial ${trial}: ${numbers}, ${hit.distance}, ${fraction}`);
    }
  });
});
