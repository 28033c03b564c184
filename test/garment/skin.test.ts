// Cloth against the body as it is drawn. Gaps are measured to the shapes that the limbs were modelled from.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { addTube, withLimb } from "./limbs.js";
import { TOP, banner, skirt } from "./rigs.js";
import { THICKNESS, distanceTo, farthest, fitting, nearest } from "./support.js";

/** Cloth that lies on skin is within its thickness of that, and the 5 mm by which a fit may miss, with as much to spare. */
const RESTING_GAP = 3 * THICKNESS;

/** The distance from a tube along X to a point, which is negative inside. */
function distanceFromTube({ centre, radii }) {
  const outline = Array.from({ length: 360 }, (_, i) => (i * Math.PI) / 180);
  return (point) => {
    const [y, z] = [point.y - centre[1], point.z - centre[2]];
    const distance = nearest(outline, (angle) =>
      Math.hypot(y - radii[0] * Math.cos(angle), z - radii[1] * Math.sin(angle)),
    );
    return Math.hypot(y / radii[0], z / radii[1]) < 1 ? -distance : distance;
  };
}

function shift({ linkedBone }, x, z) {
  linkedBone.position = linkedBone.position.add(new Vector3(x, 0, z));
}

describe("a level banner that falls on a limb", () => {
  const ROUND = { centre: [0, TOP - 1.2, 1.5], along: 0, length: 8, radii: [0.9, 0.9] };

  async function fallen(tube, bodies = [], options = {}) {
    const dancer = await fitting(withLimb(banner({ level: true, cells: 16, bodies }), tube));
    // With no limits against the skinned pose, only contacts can hold the cloth up.
    dancer.wear({ maxDistance: Infinity, backstop: Infinity, ...options });
    dancer.run(150);
    return dancer.shown();
  }

  const thinBody = { bone: "limb", mode: 0, size: [0.3], position: ROUND.centre };

  it.each([
    ["a much thinner rigid body", [thinBody]],
    ["no rigid body", []],
  ])("rests on skin that has %s", async (_, bodies) => {
    const gap = nearest(await fallen(ROUND, bodies), distanceFromTube(ROUND));
    expect(gap).toBeGreaterThan(0);
    expect(gap).toBeLessThan(RESTING_GAP);
  });

  it("falls past skin whose bone's bodies are left out of colliders", async () => {
    const points = await fallen(ROUND, [thinBody], { colliders: () => false });
    expect(Math.max(...points.map(({ z }) => z))).toBeLessThan(0.5);
  });

  it.each([
    ["flat", { ...ROUND, centre: [0, TOP - 0.7, 1.5], radii: [0.4, 1.1] }],
    ["tall", { ...ROUND, centre: [0, TOP - 1.4, 1], radii: [1.1, 0.4] }],
  ])("follows the shape of a %s one, over its top and down its side", async (_, tube) => {
    const points = await fallen(tube, [], { fabric: "silk" });
    const [, y, z] = tube.centre;
    const onTop = points.filter((point) => Math.abs(point.z - z) < 0.25);
    const atSide = points.filter((point) => Math.abs(point.y - y) < 0.25 && point.z > z);
    for (const some of [onTop, atSide]) {
      expect(nearest(some, distanceFromTube(tube))).toBeGreaterThan(0);
      expect(nearest(some, distanceFromTube(tube))).toBeLessThan(RESTING_GAP);
    }
  });
});

describe("a limb thinner than the sheet's spacing", () => {
  const RADIUS = 0.2;

  const TRAVEL = 1.3;

  // The particles are 2 apart. Each row ends with the limb's foremost point, as it is after its travel.
  it.each([
    ["its side against an edge", { centre: [1, TOP - 2, -0.5], along: 0, length: 1 }, [1, TOP - 2, 1]],
    ["its tip against a face", { centre: [1.35, TOP - 2.65, -2], along: 2, length: 3 }, [1.35, TOP - 2.65, 0.8]],
  ])("pushes the cloth with %s", async (_, tube, [x, y, z]) => {
    const def = withLimb(banner({ cells: 2 }), { ...tube, radii: [RADIUS, RADIUS] });
    const { wear, run, bone, shown, part } = await fitting(def);
    expect(wear({ maxDistance: Infinity, backstop: Infinity }).particleCount).toBe(9);
    run(60, () => shift(bone("limb"), 0, TRAVEL / 60));
    run(30);
    const depth = distanceTo(shown(), part.getIndices(), new Vector3(x, y, -1), Vector3.Forward()) - 1;
    expect(depth).toBeGreaterThan(z - THICKNESS);
    expect(depth).toBeLessThan(z + 0.5);
  });
});

describe("cloth that is modelled on the skin", () => {
  it.each([0, 0.01, 0.05])("lies still, %f units over it", async (gap) => {
    const vertices = [];
    const around = (top, length, extra, rows) =>
      addTube(vertices, {
        centre: [0, top - length / 2, 0],
        along: 1,
        length,
        radii: [1 + extra, 1.4 + extra],
        skin: "hips",
        rows,
      });
    const materials = [
      { name: "skin", indices: around(TOP + 2, 8, 0, 16) },
      { name: "cloth", indices: around(TOP, 3, gap, 8) },
    ];
    const { wear, run, shown, rest } = await fitting({ vertices, materials, bones: skirt().bones });
    wear({ pins: ({ y }) => y === TOP });
    run(120);
    const settled = shown();
    expect(farthest(settled, rest)).toBeLessThan(THICKNESS);
    for (let frame = 0; frame < 20; frame++) {
      run();
      expect(farthest(shown(), settled)).toBeLessThan(1e-3);
    }
  });
});

describe("a limb that crosses a skirt at 4 m/s", () => {
  /** The farthest that it moves the skirt, if its bone has this parent. */
  async function dragBy(parent) {
    const centre = [-5, TOP - 4, -1];
    const def = withLimb(skirt(), { centre, along: 1, length: 1.5, radii: [0.5, 0.5] }, parent);
    const { wear, run, shown, bone } = await fitting(def);
    wear({ keepShape: 0.6 });
    run(40);
    const before = shown();
    let most = 0;
    for (let frame = 0; frame < 12; frame++) {
      shift(bone("limb"), 10 / 12, 0);
      run();
      most = Math.max(most, farthest(shown(), before));
    }
    return most;
  }

  it("only dents it, if it is a hand", async () => {
    const drag = await dragBy("root");
    expect(drag).toBeGreaterThan(THICKNESS);
    expect(drag).toBeLessThan(0.75);
  });

  it("takes it along, if it branches from the hips as a leg does", async () => {
    expect(await dragBy("hips")).toBeGreaterThan(1.5);
  });
});

describe("a boot in the skirt's material", () => {
  async function booted(options) {
    const def = skirt();
    def.bones.push({ name: "ankle", parent: "leg", position: [0, 0, 0] });
    const boot = { centre: [0, 1.5, 0], along: 1, length: 3, radii: [0.9, 0.9], skin: "leg" };
    def.materials[1].indices.push(...addTube(def.vertices, boot));
    const { wear, run, turn, shown, skinned, rest } = await fitting(def);
    wear(options);
    run(30, (frame) => turn("leg", frame / 30));
    const offBy = (isChosen) => farthest(...[shown(), skinned()].map((all) => all.filter((_, i) => isChosen(rest[i]))));
    return { boot: offBy(({ y }) => y < 3.5), skirt: offBy(({ y }) => y > 3.5) };
  }

  it("stays on the leg, while the skirt is cloth", async () => {
    const off = await booted({});
    expect(off.boot).toBe(0);
    expect(off.skirt).toBeGreaterThan(1);
  });

  it("is cloth if it is all that is chosen", async () => {
    expect((await booted({ vertices: ({ y }) => y < 3.5 })).boot).toBeGreaterThan(0.05);
  });
});
