// One model and one motion under both renderers. Babylon's axes are MMD's, and three.js's are mirrored along Z.
import { Quaternion as BabylonQuaternion, Vector3 as BabylonVector } from "@babylonjs/core/Maths/math.vector.js";
import { Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { boneKeys } from "../../scenes/dance/boneKeys.js";
import { POSES } from "../../scenes/dance/choreography.js";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { allowance, distanceBetween, recordSway, shuffleJoints } from "../../scenes/harness/sway.js";
import { characterDef, writePmd, writePmx, writeVmd } from "../../scenes/index.js";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { LOADER_NAMES, gap, stage, turn } from "./support.js";

const SECONDS = 6;

/** No limit is the negative of its other end, or has the same size as another axis's. */
const LOPSIDED = {
  linearMin: [-0.02, 0, -0.01],
  linearMax: [0.05, 0.03, 0.12],
  angularMin: [-0.05, -0.3, -0.5],
  angularMax: [0.6, 0.02, 0.1],
};

const withLimits = (def, limits) => ({ ...def, joints: def.joints.map((joint) => ({ ...joint, ...limits })) });
const mirrored = ({ x, y, z }) => [x, y, -z];

/** three.js's loaders misread the curves of a key that has a physics switch, so no key here has one. */
const OLD_KEY = { physics: "legacy" };

const keysOf = (bone, poseAt) =>
  Array.from({ length: 3 * SECONDS + 2 }, (_, i) => ({ bone, frame: 10 * i, ...OLD_KEY, ...poseAt(i) }));
/** Returns the places of these bones in each frame, under Babylon or under one of three.js's loaders. */
async function pathsOf(file, names, frames, { loader, motion }) {
  const places = [];
  const show = loader ? await stage(file, { loader, motion }) : await play(file, { motion });
  for (let frame = 0; frame < frames; frame++) {
    show.run();
    for (const name of names)
      places.push(...(loader ? mirrored(show.placeOf(name)) : positionOf(show.bone(name)).asArray()));
  }
  return places;
}

describe.each(LOADER_NAMES)("a model from %s", (loader) => {
  // A chain that rattles in its limits is chaotic, so both sides get the same numbers, down to a mirrored root.
  it.each(["babylon-mmd", "mmd"])(
    "swings lopsided joints exactly as under Babylon, with the profile %s",
    async (profile) => {
      const def = withLimits(ponytail(), { ...LOPSIDED, rotation: [0.2, -0.4, 0.3] });
      for (const body of def.bodies)
        Object.assign(body, { shape: "box", size: [0.2, 0.5, 0.3], rotation: [0.3, 0.5, -0.2] });
      const three = await stage(def, { loader, profile });
      // Either kind of limit, had it been left mirrored, would show.
      const changes = [
        {},
        { linearMin: [-0.02, 0, -0.12], linearMax: [0.05, 0.03, 0.01] },
        { angularMin: [-0.6, -0.02, -0.5], angularMax: [0.05, 0.3, 0.1] },
      ];
      const arrange = (mesh) => (mesh.scaling.z = -1);
      const others = [];
      for (const limits of changes)
        others.push(await play(withLimits(def, limits), { arrange }, yuremono("inline", profile)));
      const gaps = changes.map(() => 0);
      for (let frame = 0; frame < 120; frame++) {
        const { x, y, z, w } = turn(1, 2, -1.5, 0.6 * Math.sin(frame / 15));
        three.bone("head").quaternion.set(-x, -y, z, w);
        three.run();
        others.forEach(({ bone, run }, i) => {
          bone("head").linkedBone.rotationQuaternion = new BabylonQuaternion(x, y, z, w);
          run();
          gaps[i] = Math.max(gaps[i], gap(mirrored(three.placeOf("tip")), positionOf(bone("tip")).asArray()));
        });
      }
      expect(gaps[0]).toBeLessThan(1e-9);
      expect(Math.min(gaps[1], gaps[2])).toBeGreaterThan(0.3);
    },
  );

  it("solves IK limits and appends as under Babylon", async () => {
    const limit = { min: [-2.5, -0.05, -0.3], max: [-0.1, 0.4, 0.02] };
    const bones = [
      { name: "hip", position: [1, 10, 0.5] },
      { name: "knee", parent: "hip", position: [1, 5, 0.2] },
      { name: "ankle", parent: "knee", position: [1, 1, 0.6] },
      {
        name: "goal",
        position: [1, 1, 0.6],
        ik: { target: "ankle", links: [{ bone: "knee", limit }, { bone: "hip" }] },
      },
      { name: "pad", position: [0, 5, 1], transformOrder: 1, append: { from: "knee", ratio: 0.5 } },
      { name: "padTip", parent: "pad", position: [1, 6, 3], transformOrder: 1 },
      { name: "shadow", position: [0, 0, 1], append: { from: "goal", ratio: -0.5, move: true } },
    ];
    const motion = writeVmd({
      boneKeys: keysOf("goal", (i) => ({ position: [Math.sin(i), 2 + Math.cos(i), 2 * Math.sin(2 * i)] })),
    });
    const paths = (loader) => pathsOf({ bones }, ["knee", "ankle", "padTip", "shadow"], 120, { loader, motion });
    expect(gap(await paths(loader), await paths())).toBeLessThan(0.01);
  });

  it("bends a PMD's knee forwards, keeps it straight at rest, and finds its bodies", async () => {
    const pmd = writePmd({
      bones: [
        { name: "左足", position: [1, 10, 2] },
        { name: "左ひざ", parent: "左足", position: [1, 5, 2] },
        { name: "左足首", parent: "左ひざ", position: [1, 1, 2] },
        { name: "左足ＩＫ", position: [1, 1, 2] },
      ],
      chains: [{ bone: "左足ＩＫ", target: "左足首", links: ["左ひざ", "左足"] }],
      bodies: [{ name: "shin", bone: "左ひざ" }, { name: "loose" }],
    });
    const { model, bone, placeOf, run } = await stage(pmd, { loader, extension: ".pmd" });
    run(2);
    expect(gap(placeOf("左ひざ"), [1, 5, -2])).toBeLessThan(0.1);
    expect(gap(mirrored(model.getBody("shin").position), [1, 5, 2])).toBeLessThan(0.1);
    expect(gap(mirrored(model.getBody("loose").position), [1, 10, 2])).toBeLessThan(0.1);
    bone("左足ＩＫ").position.set(1, 3, -1.5);
    run();
    expect(gap(placeOf("左足首"), [1, 3, -1.5])).toBeLessThan(0.05);
    expect(placeOf("左ひざ").z).toBeGreaterThan(0);
  });
});

it("the character, with lopsided joints, dances as near to Babylon's as Bullet's own chaos allows", async () => {
  const def = withLimits(characterDef(), { angularMin: [-0.2, -0.3, -0.7], angularMax: [0.8, 0.05, 0.25] });
  const motion = writeVmd({ boneKeys: boneKeys(POSES).map((key) => ({ ...key, ...OLD_KEY })) });
  const fixture = { model: writePmx(def), motion };
  const record = (runtime, changes = {}) => recordSway(runtime, { ...fixture, ...changes }, { seconds: SECONDS });
  const bullet = await record(wasmRuntime(true));
  const limit = allowance(
    bullet,
    await record(wasmRuntime(true), { arrange: shuffleJoints }),
    await record(wasmRuntime(false)),
  );
  const babylon = await record(yuremono());

  for (const loader of LOADER_NAMES) {
    const { bone, run } = await stage(fixture.model, { loader, motion: fixture.motion });
    const simulated = def.bodies.filter(({ mode }) => mode !== 0);
    const offsets = simulated.map((body) =>
      bone(body.bone).worldToLocal(new Vector3(...body.position).multiply({ x: 1, y: 1, z: -1 })),
    );
    const paths = simulated.map(() => []);
    run(120);
    for (let frame = 120; frame < 60 * SECONDS; frame++) {
      run();
      simulated.forEach((body, i) =>
        paths[i].push(new BabylonVector(...mirrored(offsets[i].clone().applyMatrix4(bone(body.bone).matrixWorld)))),
      );
    }
    expect(distanceBetween({ paths }, babylon), loader).toBeLessThan(limit);
    expect(distanceBetween({ paths }, bullet), loader).toBeLessThan(limit);
  }
});
