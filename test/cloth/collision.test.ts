import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { curtain, grid } from "../../scenes/cloth.js";
import { expectNear } from "../support/near.js";
import { G, LOSSLESS, NO_AIR, STEP, WEIGHTLESS, aboutZ, centreOf, distance, joined, level } from "./support.js";
import { mapPoints, openWorld, pointsOf, run, shifted, velocityOf, xyz } from "./support.js";

const SHAPES = [
  { kind: "sphere", radius: 0.25 },
  { kind: "capsule", radius: 0.15, length: 0.4 },
  { kind: "box", halfExtents: xyz(0.25, 0.15, 0.2) },
];
const thickness = 0.02;

/** The least signed distance from a collider's surface to any vertex. */
function clearance(flat, { shape, position = xyz(0, 0, 0), rotation: q = aboutZ(0) }) {
  const inverse = new Quaternion(-q.x, -q.y, -q.z, q.w);
  const gaps = pointsOf(flat).map(([px, py, pz]) => {
    const { x, y, z } = new Vector3(px - position.x, py - position.y, pz - position.z).applyRotationQuaternion(inverse);
    if (shape.kind !== "box")
      return Math.hypot(x, Math.max(0, Math.abs(y) - (shape.length ?? 0) / 2), z) - shape.radius;
    const beyond = [
      Math.abs(x) - shape.halfExtents.x,
      Math.abs(y) - shape.halfExtents.y,
      Math.abs(z) - shape.halfExtents.z,
    ];
    return Math.hypot(...beyond.map((gap) => Math.max(gap, 0))) + Math.min(0, Math.max(...beyond));
  });
  return Math.min(...gaps);
}

describe.each(SHAPES)("a $kind", (shape) => {
  it("bears a dropped sheet at its thickness", async () => {
    const world = await openWorld();
    const collider = { shape, rotation: aboutZ(shape.kind === "capsule" ? Math.PI / 2 : 0) };
    world.addCollider(collider);
    const cloth = world.addCloth({ ...level(17, 1, 0.4), thickness, fabric: { friction: 0.8 } });
    await run(world, 90, () => expect(clearance(cloth.positions, collider)).toBeGreaterThan(thickness - 1e-4));
    expectNear(clearance(cloth.positions, collider), thickness, 1e-4);
    expect(Math.max(...pointsOf(cloth.positions).map(([, y]) => y))).toBeGreaterThan(0.15);
  });

  it("lifts a sheet as it rises and turns, with no vertex inside", async () => {
    const world = await openWorld();
    const poseAt = (step) => ({ position: xyz(0, step / 40 - 0.4, 0), rotation: aboutZ(step / 80) });
    const collider = world.addCollider({ shape, ...poseAt(0) });
    const cloth = world.addCloth({ ...level(21, 1.2), thickness, fabric: { friction: 0.8 } });
    for (let step = 1; step <= 40; step++) {
      collider.moveTo(poseAt(step).position, poseAt(step).rotation);
      await world.step();
      expect(clearance(cloth.positions, { shape, ...poseAt(step) })).toBeGreaterThan(thickness - 1e-4);
    }
    expect(Math.max(...pointsOf(cloth.positions).map(([, y]) => y))).toBeGreaterThan(0.7);
  });

  it("that appears around some cloth puts it outside without throwing it", async () => {
    const world = await openWorld(WEIGHTLESS);
    // A limp fabric stores no energy when the shape spreads it.
    const fabric = { ...LOSSLESS, stretchCompliance: 1e9, shearCompliance: 1e9, bendCompliance: 1e12 };
    const cloth = world.addCloth({ ...level(3, 0.02, 0.13), thickness, fabric });
    const collider = { shape, rotation: aboutZ(shape.kind === "capsule" ? Math.PI / 2 : 0) };
    world.addCollider(collider);
    await world.step();
    expect(clearance(cloth.positions, collider)).toBeGreaterThan(thickness - 1e-4);
    expect(Math.hypot(...(await velocityOf(world, cloth)))).toBeLessThan(0.05);
  });
});

describe("the ground", () => {
  it("bears a sheet at its thickness, lifts it when raised, and lets it go when taken away", async () => {
    const world = await openWorld();
    const cloth = world.addCloth({ ...level(5), thickness });
    for (const height of [-0.5, 0.25]) {
      world.groundHeight = height;
      await run(world, 60);
      expectNear(cloth.positions, level(5, 1, height + thickness).positions, 1e-4);
    }
    world.groundHeight = null;
    await run(world, 60);
    expect(cloth.positions[1]).toBeLessThan(-0.5);
  });
});

describe.each(["box", "ground"])("on a slope of %s", (kind) => {
  const angle = 0.4;

  /** How far a patch slides in a second. */
  async function slide(friction) {
    const tilt = kind === "box" ? angle : 0;
    const world = await openWorld({ gravity: xyz(-G * Math.sin(angle - tilt), -G * Math.cos(angle - tilt), 0) });
    if (kind === "ground") world.groundHeight = 0.1;
    else world.addCollider({ shape: { kind, halfExtents: xyz(5, 0.1, 1) }, rotation: aboutZ(tilt) });
    const [cos, sin] = [Math.cos(tilt), Math.sin(tilt)];
    const mesh = level(4, 0.3, 0.1 + thickness);
    const positions = mapPoints(mesh.positions, ([x, y, z]) => [x * cos - y * sin, x * sin + y * cos, z]);
    const cloth = world.addCloth({ ...mesh, positions, thickness, fabric: { ...LOSSLESS, friction } });
    await run(world, 60);
    return distance(centreOf(cloth.positions), centreOf(positions));
  }

  it("friction above the slope's tangent holds", async () => {
    expect(await slide(1.15 * Math.tan(angle))).toBeLessThan(0.002);
  });

  it.each([0, 0.15, 0.3])("friction of %f slips as Coulomb's law says", async (friction) => {
    expectNear((await slide(friction)) / ((G * (Math.sin(angle) - friction * Math.cos(angle))) / 2), 1, 0.03);
  });
});

describe("a box that slides under a sheet", () => {
  it.each([0, 0.5])("carries it as far as a friction of %f can", async (friction) => {
    const world = await openWorld();
    const box = world.addCollider({ shape: { kind: "box", halfExtents: xyz(3, 0.1, 1) } });
    const cloth = world.addCloth({ ...level(4, 0.3, 0.1 + thickness), thickness, fabric: { ...LOSSLESS, friction } });
    await run(world, 60, (step) => box.moveTo(xyz(step * STEP, 0, 0)));
    expectNear(centreOf(cloth.positions)[0], friction && 1 - 1 / (2 * friction * G), 0.01);
  });
});

describe("colliders that overlap", () => {
  it("leave no vertex inside either, in the crease between them", async () => {
    const world = await openWorld();
    const colliders = [-0.2, 0.2].map((x) => ({ shape: SHAPES[0], position: xyz(x, 0, 0) }));
    for (const collider of colliders) world.addCollider(collider);
    const cloth = world.addCloth({ ...level(25, 0.8, 0.4), thickness, fabric: "silk" });
    await run(world, 60, () => {
      for (const collider of colliders) expect(clearance(cloth.positions, collider)).toBeGreaterThan(0.9 * thickness);
    });
    expect(cloth.positions[3 * 312 + 1]).toBeGreaterThan(0.15);
  });
});

describe("the benchmark's curtain", () => {
  it("has no vertex inside a capsule", async () => {
    const world = await openWorld();
    const mesh = curtain.sheet(20);
    const shape = { kind: "capsule", ...curtain.capsule };
    const capsules = [...Array(curtain.capsuleCount).keys()].map((i) =>
      world.addCollider({ shape, ...curtain.poseAt(i, 0) }),
    );
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, thickness });
    for (let step = 1; step <= 120; step++) {
      const poses = capsules.map((_, i) => curtain.poseAt(i, step * STEP));
      poses.forEach(({ position, rotation }, i) => capsules[i].moveTo(position, rotation));
      await world.step();
      for (const pose of poses) expect(clearance(cloth.positions, { shape, ...pose })).toBeGreaterThan(0);
    }
  });
});

describe("a kick", () => {
  /** Whether a segment crosses a triangle of the mesh, by the signs of tetrahedra. */
  function pierces(from, to, flat, indices) {
    const points = pointsOf(flat).map((point) => new Vector3(...point));
    const side = (a, b, c, d) => Math.sign(b.subtract(a).cross(c.subtract(a)).dot(d.subtract(a)));
    return pointsOf(indices).some((corners) => {
      const [a, b, c] = corners.map((vertex) => points[vertex]);
      const turn = side(from, to, a, b);
      return (
        side(a, b, c, from) !== side(a, b, c, to) && turn === side(from, to, b, c) && turn === side(from, to, c, a)
      );
    });
  }

  // Only vertices collide, so a leg that moves by nearly its radius in a substep can part them.
  it.each([
    { frames: 8, substeps: 10 },
    { frames: 3, substeps: 10 },
    { frames: 6, substeps: 6 },
    { frames: 6, substeps: 4, fabric: { viscosity: 0 } },
  ])("to the level does not pass through a skirt, with %o", async ({ frames, ...behaviour }) => {
    const world = await openWorld();
    const skirt = grid(41, 15, (around, down) => {
      const radius = 0.14 + 0.3 * down;
      return [radius * Math.cos(2 * Math.PI * around), 0.12 - 0.6 * down, radius * Math.sin(2 * Math.PI * around)];
    });
    const along = (angle, far) => new Vector3(far * Math.sin(angle), -far * Math.cos(angle), 0.003);
    const leg = world.addCollider({ shape: { kind: "capsule", radius: 0.06, length: 0.8 }, position: along(0, 0.4) });
    const cloth = world.addCloth({ ...skirt, pins: skirt.firstRow, ...behaviour });
    await run(world, 40);
    for (let step = 1; step <= 40; step++) {
      const angle = (Math.PI / 2) * Math.min(1, step / frames);
      leg.moveTo(along(angle, 0.4), aboutZ(angle));
      await world.step();
      expect(pierces(along(angle, 0), along(angle, 0.8), cloth.positions, skirt.indices), `step ${step}`).toBe(false);
    }
    expect(pierces(along(Math.PI / 2, 0.25), new Vector3(0.25, 1, 0), cloth.positions, skirt.indices)).toBe(true);
  });

  it.each(SHAPES)("by a $kind that crosses the cloth within one substep takes the cloth along", async (shape) => {
    const world = await openWorld(WEIGHTLESS);
    const foot = world.addCollider({ shape, position: xyz(0, -2, 0) });
    const cloth = world.addCloth({ ...level(3, 0.02), substeps: 1, fabric: NO_AIR });
    foot.moveTo(xyz(0, 2, 0));
    await world.step();
    expect(Math.min(...pointsOf(cloth.positions).map(([, y]) => y))).toBeGreaterThan(2.1);
  });
});

describe("a sheet dropped on another piece of the same cloth", () => {
  /** The heights of the upper piece's vertices over the lower, which is pinned all round. */
  async function drop(selfCollision, height) {
    const world = await openWorld();
    const [lower, upper] = [level(21), level(11, 0.5)];
    const mesh = joined(lower, { ...upper, positions: shifted(upper.positions, [0.013, height, 0.021]) });
    const pins = pointsOf(lower.positions).flatMap(([x, , z], i) =>
      Math.max(Math.abs(x), Math.abs(z)) > 0.49 ? [i] : [],
    );
    const cloth = world.addCloth({ ...mesh, pins, selfCollision, fabric: NO_AIR });
    await run(world, 90);
    const points = pointsOf(cloth.positions);
    const below = ([x, , z]) => points[21 * Math.round(20 * (z + 0.5)) + Math.round(20 * (x + 0.5))];
    return points.slice(441).map((point) => point[1] - below(point)[1]);
  }

  it.each([0.1, 1])("from %f m stays above it with self-collision", async (height) => {
    expect(Math.min(...(await drop(true, height)))).toBeGreaterThan(0.015);
  });

  it("falls through without", async () => {
    expect(Math.max(...(await drop(false, 0.1)))).toBeLessThan(-1);
  });
});

describe("a cloth that a collider has caught", () => {
  it("comes off it instead of stretching without end", async () => {
    const world = await openWorld();
    const mesh = grid(8, 8, (across, down) => [across - 0.5, -down, 0]);
    const cloth = world.addCloth({ ...mesh, pins: mesh.firstRow, fabric: { friction: 10 } });
    const wall = world.addCollider({
      shape: { kind: "box", halfExtents: { x: 5, y: 0.4, z: 0.1 } },
      position: { x: 0, y: -0.7, z: -0.2 },
    });
    let farthest = 0;
    for (let step = 0; step < 120; step++) {
      wall.moveTo({ x: 0, y: -0.7, z: -0.2 + 0.05 * step });
      await world.step();
      farthest = Math.max(farthest, ...cloth.positions.filter((_, i) => i % 3 === 2));
    }
    expect(farthest).toBeGreaterThan(0.5);
    expect(farthest).toBeLessThan(1.7);
  });
});
