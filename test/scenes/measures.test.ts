import { describe, expect, it } from "vitest";
import { characterPmx } from "../../scenes/index.js";
import { times, TURN } from "../../scenes/math/curves.js";
import { fromEuler, rotate } from "../../scenes/math/rotation.js";
import { add, distance } from "../../scenes/math/vector.js";
import { MeshBuilder } from "../../scenes/modelling/MeshBuilder.js";
import { ellipsoid } from "../../scenes/modelling/shapes.js";
import { drawn } from "../garment/support.js";
import { cutLength, mutualCutLength } from "../support/cutLength.js";
import { distortion, meanDistance, shake, stretches } from "../support/deformation.js";
import { DrawnSurface } from "../support/DrawnSurface.js";
import { KICK_AND_CROUCH_FRAMES, kickAndCrouch } from "../support/kickAndCrouch.js";
import { play, positionOf } from "../support/rigs.js";

/** Turns pairs of a shape and a grid into one list of points, and the faces of each. */
function tessellate(...patches) {
  const mesh = new MeshBuilder();
  patches.forEach(([shape, grid], i) => mesh.add({ material: String(i), shape, grid, skin: "" }));
  const pieces = [...mesh.indices.values()].map((list) => times(list.length / 3, (i) => list.slice(3 * i, 3 * i + 3)));
  return { points: mesh.vertices.map(({ position }) => position), pieces };
}

function cutOf(a, b) {
  const { points, pieces } = tessellate(a, b);
  return cutLength(points, pieces[0], pieces[1]);
}

const floorAt = (y) => (u, v) => [6 * u - 3, y, 6 * v - 3];
const tube = (u, v) => [Math.cos(u * TURN), 2 * v - 1, Math.sin(u * TURN)];
const hexagonalTube = [tube, [6, 4]];

describe("the length of a cut", () => {
  it.each([1, 7, 40])("is a prism's perimeter, through a floor of %i squares a side", (squares) => {
    expect(cutOf(hexagonalTube, [floorAt(0.3), [squares, squares]])).toBeCloseTo(6, 9);
  });

  it("counts once where it runs along edges", () => {
    expect(cutOf(hexagonalTube, [floorAt(0), [7, 7]])).toBeCloseTo(6, 9);
  });

  it("is the circle in which two spheres meet, whichever comes first", () => {
    const [a, b] = [
      [ellipsoid([0, 0, 0], [1, 1, 1]), [96, 48]],
      [ellipsoid([0.4, 0.8, 0.8], [1, 1, 1]), [70, 41]],
    ];
    // Their centres are 1.2 apart, so the circle's radius is √(1 − 0.6²).
    expect(cutOf(a, b) / (0.8 * TURN)).toBeCloseTo(1, 2);
    expect(cutOf(b, a)).toBeCloseTo(cutOf(a, b), 9);
  });

  it("ends where either surface does", () => {
    const wall = (u, v) => [1 + 5 * u, v - 0.4, 0.1];
    expect(cutOf([wall, [3, 2]], [floorAt(0), [4, 4]])).toBeCloseTo(2, 9);
  });

  it("is 0 for surfaces that are close, or in one plane", () => {
    for (const y of [1e-6, 0]) expect(cutOf([floorAt(y), [3, 3]], [floorAt(0), [4, 4]])).toBe(0);
  });

  it("is NaN for a surface that has blown up", () => {
    expect(cutOf(hexagonalTube, [floorAt(NaN), [1, 1]])).toBeNaN();
  });

  it("adds up over every pair of pieces", () => {
    const { points, pieces } = tessellate([floorAt(0.3), [2, 2]], hexagonalTube, [floorAt(-0.3), [3, 3]]);
    expect(mutualCutLength(points, pieces)).toBeCloseTo(12, 9);
  });
});

describe("the measures of deformation", () => {
  const corners = [0, 1, 2];
  const rest = [
    [0, 0, 0],
    [3, 0, 0],
    [0, 4, 0],
  ];
  const widened = rest.map(([x, y, z]) => [2.5 * x, y, z]);
  const moved = (offset) => rest.map((point) => add(point, offset));

  it("give each edge's stretch, and the worst change over the diameter", () => {
    expect(stretches(rest, widened, [corners])).toEqual([1.5, 0.7, 0].map((share) => expect.closeTo(share, 9)));
    expect(distortion(rest, widened, corners)).toBeCloseTo(4.5 / 5, 9);
  });

  it("see no distortion in a rigid motion, but do see its distance", () => {
    const turned = moved([1, 2, 3]).map((point) => rotate(fromEuler([1, 2, 3]), point));
    expect(distortion(rest, turned, corners)).toBeCloseTo(0, 6);
    expect(meanDistance(rest, moved([0, 3, 4]), corners)).toBe(5);
  });

  it("see no shake in a fall, and eight times the amplitude in a flutter", () => {
    const shakeOf = (height) =>
      shake(
        times(4, (frame) => moved([frame, height(frame), 0])),
        corners,
      );
    expect(shakeOf((frame) => -(frame ** 2))).toBe(0);
    expect(shakeOf((frame) => 0.25 * (-1) ** frame)).toBe(2);
  });
});

describe("kick and crouch", () => {
  it("lifts each foot in turn, sinks the hips, and ends at rest", async () => {
    const { model, bone, run } = await play(characterPmx());
    const move = kickAndCrouch(model);
    const heights = [];
    for (let frame = 0; frame <= KICK_AND_CROUCH_FRAMES; frame++) {
      run(1, () => move(frame));
      heights.push(["右足首", "左足首", "下半身"].map((name) => positionOf(bone(name)).y));
    }
    const riseAt = (frame) => heights[frame].map((height, i) => Math.round(height - heights[0][i]) + 0);
    expect([20, 80, 210, KICK_AND_CROUCH_FRAMES].map(riseAt)).toEqual([
      [8, 0, 0],
      [0, 6, 0],
      [0, 0, -5],
      [0, 0, 0],
    ]);
  });
});

describe("a drawn surface", () => {
  it("is skinned as Babylon's own matrices skin it", async () => {
    const { model, run } = await play(characterPmx());
    const surface = new DrawnSurface(model);
    run(20, kickAndCrouch(model));
    const mesh = model.mesh.metadata.meshes.find(({ name }) => name === "skirt");
    const vertices = times(mesh.getTotalVertices(), (index) => surface.firstVertices.get(mesh) + index);
    const pose = surface.pose(vertices);
    const errors = drawn(model, mesh).map((point, index) => distance(point.asArray(), pose[vertices[index]]));
    expect(Math.max(...errors)).toBeLessThan(1e-4);
    expect(meanDistance(pose, surface.rest, vertices)).toBeGreaterThan(0.1);
  });
});
