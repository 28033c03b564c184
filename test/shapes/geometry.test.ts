import { describe, expect, it } from "vitest";
import { edgesOf, facesOf, transformGeometry, vertexAt } from "../../src/solver/GeometryData.js";
import { hullOf } from "../../src/rigid/geometry/hullOf.js";
import { massOf } from "../../src/rigid/geometry/mass.js";
import { meshOf } from "../../src/rigid/geometry/meshOf.js";
import { IDENTITY, add, cross, dot, invert, rotate, subtract, transformPoint } from "../../src/support/algebra.js";
import { Dice } from "../support/Dice.js";
import { expectNear } from "../support/near.js";
import { PLANE, box, capsule, cornersOf, hull, prism, sphere, terrain, unit } from "./reference.js";

const counts = (data) => [data.vertices.length / 3, edgesOf(data).length / 2, [...facesOf(data)].length];
const onSphere = (dice, count) => Array.from({ length: count }, () => dice.direction().asArray());
const alone = (solid, pose = IDENTITY) => massOf([{ solid, pose }]);

/** How far a point lies above the highest face. */
function heightOver(data) {
  const planes = [...facesOf(data)].map((face) => {
    const [a, b, c] = Array.from(face, (index) => vertexAt(data.vertices, index));
    return { normal: unit(cross(subtract(b, a), subtract(c, a))), a };
  });
  return (point) => Math.max(...planes.map(({ normal, a }) => dot(normal, subtract(point, a))));
}

describe("hullOf", () => {
  it("finds a cube in a turned grid of points with near doubles", () => {
    const dice = new Dice(1);
    const steps = [-1, -0.5, 0, 0.5, 1];
    const grid = steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z])));
    for (let trial = 0; trial < 100; trial++) {
      const pose = { position: dice.triple(-3, 3), rotation: dice.rotation(trial && Math.PI).asArray() };
      const points = [...grid, ...grid.map((p) => add(p, dice.triple(-1e-6, 1e-6)))].map((p) =>
        transformPoint(pose, p),
      );
      expect(counts(hull(dice.shuffled(points)).geometry), `trial ${trial}`).toEqual([8, 12, 6]);
    }
  });

  it("gives a prism one face for each end", () => {
    expect(counts(prism(128, 1, 1).geometry)).toEqual([256, 384, 130]);
  });

  it("is closed and holds all its points, also when scaled and mirrored", () => {
    const dice = new Dice(2);
    for (const count of [4, 5, 20, 256]) {
      const points = onSphere(dice, count);
      const data = transformGeometry(hull(points).geometry, 2, true);
      const [vertices, edges, faces] = counts(data);
      expect([vertices, vertices - edges + faces]).toEqual([count, 2]);
      expectNear(Math.max(...points.map(([x, y, z]) => [-2 * x, 2 * y, 2 * z]).map(heightOver(data))), 0, 1e-4);
    }
  });

  it.each([
    ["NaN", [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, NaN], /rock has NaN/],
    ["no list", undefined, /rock must hold three/],
    ["no points", [], /rock.*flat/],
    ["one place", Array(12).fill(1), /rock.*flat/],
    ["a line", [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], /rock.*flat/],
    ["a sheet", cornersOf([1, 1e-6, 1]).flat(), /rock.*flat/],
    ["too many vertices", onSphere(new Dice(3), 300).flat(), /rock may have 256 vertices/],
    ["too many points", { length: 3e9 }, /rock may have 20000 points/],
  ])("refuses %s", (_, points, message) => {
    expect(() => hullOf("rock", points)).toThrow(RangeError);
    expect(() => hullOf("rock", points)).toThrow(message);
  });
});

describe("meshOf", () => {
  const SEAMED = [0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, -0, 0, 1, 1, 0, 1, 2, 0, 0];

  it("welds seams, and drops triangles without area and their vertices", () => {
    expect(counts(meshOf("ground", SEAMED, [0, 1, 2, 3, 4, 5, 0, 1, 6, 0, 1, 3]))).toEqual([4, 5, 2]);
  });

  it.each([
    [[Infinity, 0, 0], [0, 0, 0], /ground.positions has Infinity/],
    [SEAMED, [0, 1, 7], /ground.indices\[2\] is 7/],
    [SEAMED, [0, 1], /ground.indices must hold three/],
    [SEAMED, [0, 1, 6], /ground must have a triangle/],
    [SEAMED, { length: 3e9 }, /ground may have 500000 triangles/],
  ])("refuses bad input, case %#", (positions, indices, message) => {
    expect(() => meshOf("ground", positions, indices)).toThrow(message);
  });
});

describe("massOf", () => {
  it.each([box(1, 2, 3), hull(cornersOf([1, 2, 3]))])(
    "matches the closed form for a $kind, on its own axes",
    (solid) => {
      const { volume, frame, inertia } = alone(solid);
      expectNear([volume, ...inertia, ...frame.position], [48, 208, 160, 80, 0, 0, 0], 1e-9);
      expect(frame.rotation).toEqual([0, 0, 0, 1]);
    },
  );

  it("matches the closed form for a sphere", () => {
    const volume = (32 / 3) * Math.PI;
    expectNear([alone(sphere(2)).volume, ...alone(sphere(2)).inertia], [volume, ...Array(3).fill(1.6 * volume)], 1e-9);
  });

  it("gives planes and meshes none", () => {
    for (const solid of [PLANE, terrain(1, 1)])
      expect(alone(solid)).toEqual({ volume: 0, frame: IDENTITY, inertia: [0, 0, 0] });
  });

  it("matches a sum over a grid for turned parts", () => {
    const dice = new Dice(4);
    const rock = hull(onSphere(dice, 12));
    const overRock = heightOver(rock.geometry);
    const parts = [
      { solid: rock, holds: (p) => overRock(p) < 0 },
      { solid: box(0.3, 0.5, 0.8), holds: ([x, y, z]) => Math.abs(x) < 0.3 && Math.abs(y) < 0.5 && Math.abs(z) < 0.8 },
      { solid: capsule(0.5, 1), holds: ([x, y, z]) => Math.hypot(x, Math.max(Math.abs(y) - 0.5, 0), z) < 0.5 },
    ].map((part) => ({ ...part, pose: { position: dice.triple(-0.5, 0.5), rotation: dice.rotation().asArray() } }));
    const { volume, frame, inertia } = massOf(parts);

    // In the principal frame: the volume, the first moments, the moments of inertia and its products.
    const sums = Array(10).fill(0);
    const step = 0.05;
    const steps = Array.from({ length: 42 }, (_, i) => (i - 20.5) * step);
    const inverse = invert(frame);
    for (const { holds, pose } of parts) {
      for (const cell of steps.flatMap((x) => steps.flatMap((y) => steps.map((z) => [x, y, z]))).filter(holds)) {
        const [x, y, z] = add(rotate(inverse.rotation, transformPoint(pose, cell)), inverse.position);
        const terms = [1, x, y, z, y * y + z * z, z * z + x * x, x * x + y * y, y * z, z * x, x * y];
        terms.forEach((term, i) => (sums[i] += term * step ** 3));
      }
    }
    expectNear(sums, [volume, 0, 0, 0, ...inertia, 0, 0, 0], 0.012);
  });
});
