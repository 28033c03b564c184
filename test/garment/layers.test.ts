// What a coarse sheet carries: a dense mesh, the layers over it, and loose trimmings.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { LENGTH, TOP, addGrid, banner } from "./rigs.js";
import { farthest, fitting, mean } from "./support.js";

const CELLS = 24;
const LAYER_GAP = 0.06;
const BOW = new Vector3(0.5, TOP - 2.5, -0.35);

/** A banner with two shorter sheets on it, and a bow on those. They share no vertex. */
function layered() {
  const def = banner({ cells: CELLS });
  const add = (...grid) => def.materials[1].indices.push(...addGrid(def.vertices, ...grid));
  const facing = { normal: [0, 0, -1], skin: "bar" };
  for (const layer of [1, 2])
    add(CELLS, CELLS - 3 * layer, (u, v) => ({
      position: [LENGTH * (u - 0.5), TOP - v * LENGTH * (1 - (3 * layer) / CELLS), -layer * LAYER_GAP],
      ...facing,
    }));
  add(6, 2, (u, v) => ({
    position: [BOW.x + 0.8 * (u - 0.5), BOW.y + 0.4 * (v - 0.5), BOW.z + 0.1 * Math.cos(4 * Math.PI * u)],
    ...facing,
  }));
  return def;
}

/** Returns the function that finds the vertex at a column and a row of a layer, or −1. */
const indexer =
  (rest) =>
  (column, row, layer = 0) => {
    const place = new Vector3(LENGTH * (column / CELLS - 0.5), TOP - (LENGTH * row) / CELLS, -layer * LAYER_GAP);
    return rest.findIndex((point) => point.equalsWithEpsilon(place, 1e-4));
  };

/** The inner vertices of the first sheet down to a row, each with its four neighbours and its twins in the layers. */
function stencils(rest, rows) {
  const at = indexer(rest);
  return Array.from({ length: (CELLS - 1) * rows }, (_, i) => {
    const [column, row] = [1 + (i % (CELLS - 1)), 1 + Math.floor(i / (CELLS - 1))];
    return {
      stack: [0, 1, 2].map((layer) => at(column, row, layer)),
      around: [at(column - 1, row), at(column + 1, row), at(column, row - 1), at(column, row + 1)],
    };
  });
}

const normalOf = (points, [left, right, above, below]) =>
  Vector3.Cross(points[right].subtract(points[left]), points[below].subtract(points[above])).normalize();

/** Flaps a banner by its bar, and calls `look` in every fifth frame. */
function flap({ run, turn, shown, skinned }, look) {
  let farthestOff = 0;
  for (let frame = 1; frame <= 90; frame++) {
    turn("bar", 0.9 * Math.sin(frame / 9), 0.6 * Math.sin(frame / 13));
    run();
    if (frame % 5) continue;
    const points = shown();
    look(points);
    farthestOff = Math.max(farthestOff, farthest(points, skinned()));
  }
  expect(farthestOff, "how far the cloth leaves the skin").toBeGreaterThan(1);
}

describe("as layered cloth flaps, with no option set", () => {
  it("each layer stays over the one under it", async () => {
    const dancer = await fitting(layered());
    dancer.wear();
    const all = stencils(dancer.rest, CELLS - 6);
    flap(dancer, (points) => {
      const heights = all.flatMap(({ stack, around }) =>
        [1, 2].map((i) => Vector3.Dot(points[stack[i]].subtract(points[stack[i - 1]]), normalOf(points, around))),
      );
      expect(Math.min(...heights)).toBeGreaterThan(0);
      expect(Math.max(...heights)).toBeLessThan(2 * LAYER_GAP);
    });
  });

  it("a loose bow keeps its shape and its place", async () => {
    const dancer = await fitting(layered());
    const { rest } = dancer;
    dancer.wear();
    const bowOf = (points) => points.filter((_, i) => rest[i].z < -0.2);
    const spans = (points) => bowOf(points).flatMap((a, _, bow) => bow.map((b) => Vector3.Distance(a, b)));
    const landmarks = [indexer(rest)(12, 15), indexer(rest)(18, 15), indexer(rest)(15, 12), indexer(rest)(15, 18)];
    const bearings = (points) => landmarks.map((i) => Vector3.Distance(points[i], mean(bowOf(points))));
    const largestChange = (values, before) => Math.max(...values.map((value, i) => Math.abs(value - before[i])));
    flap(dancer, (points) => {
      expect(largestChange(spans(points), spans(rest))).toBeLessThan(0.15);
      expect(largestChange(bearings(points), bearings(rest))).toBeLessThan(0.15);
    });
  });
});

describe("a coarse sheet", () => {
  it("draws a rigid motion of all that it carries exactly", async () => {
    const { wear, run, turn, shown, skinned, rest } = await fitting(layered());
    // With no slack, each particle is where the bar puts it. The vertices between them know only the particles.
    expect(wear({ maxDistance: 0, proxySpacing: 0.8, colliders: [] }).particleCount).toBeLessThan(rest.length / 20);
    run(20, (frame) => turn("bar", frame / 15, frame / 10));
    expect(farthest(shown(), rest)).toBeGreaterThan(4);
    expect(farthest(shown(), skinned())).toBeLessThan(1e-3);
    expect(farthest(shown("normal"), skinned("normal"))).toBeLessThan(1e-3);
  });

  it("draws a bend with unit normals, which follow the surface and turn evenly", async () => {
    const skin = (v) => [
      ["bar", 1 - v],
      ["curl", v],
    ];
    const bones = [{ name: "curl", parent: "bar", position: [0, TOP, 0] }];
    const { wear, run, turn, shown, rest } = await fitting(banner({ cells: CELLS, skin, bones }));
    wear({ maxDistance: 0, proxySpacing: 0.6, colliders: [] });
    run(20, (frame) => turn("curl", frame / 25));
    const [points, normals] = [shown(), shown("normal")];
    const angle = (a, b) => Math.acos(Math.min(1, Vector3.Dot(a, b)));
    const at = indexer(rest);
    const bend = angle(normals[at(12, 0)], normals[at(12, CELLS)]);
    const all = stencils(rest, CELLS - 1);
    const steps = all.flatMap(({ stack, around }) => around.map((i) => angle(normals[stack[0]], normals[i])));
    const errors = all.map(({ stack, around }) => angle(normals[stack[0]], normalOf(points, around)));
    expect(bend).toBeGreaterThan(0.8);
    for (const normal of normals) expect(normal.length()).toBeCloseTo(1, 4);
    expect(Math.max(...steps)).toBeLessThan(bend / 5);
    expect(Math.max(...errors)).toBeLessThan(0.15);
  });
});
