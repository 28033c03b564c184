import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { wasmRuntime } from "../../scenes/harness/runtimes.js";
import { expectNear, expectSameRotation } from "../support/near.js";
import { BALL_JOINT, play, ponytail, positionOf, rotationOf } from "../support/rigs.js";

const UNDAMPED = { linearDamping: 0, angularDamping: 0 };

/** How far a body falls from rest in this many steps of semi-implicit Euler. */
const fallIn = (steps) => (98 * steps * (steps + 1)) / 2 / 60 ** 2;

/** A ball on the bone `ball`, above whatever else is given. */
const ballOver = (bodies, ball = {}) => ({
  bones: [{ name: "root" }, { name: "ball", parent: "root", position: [0, 3, 0] }],
  bodies: [{ bone: "ball", ...UNDAMPED, ...ball }, ...bodies],
});
const TABLE = { name: "table", bone: "root", mode: 0, shape: "box", size: [4, 1, 4], position: [0, 0, 0] };

describe("a body in mode 0", () => {
  it("leaves its bone to the animation, and lifts what lies on it", async () => {
    const { run, bone } = await play(ballOver([TABLE]));
    run(120, (frame) => (bone("root").linkedBone.position = new Vector3(0, Math.min(frame, 60) / 60, 0)));
    expectNear(positionOf(bone("root")), [0, 1, 0], 0);
    expectNear(positionOf(bone("ball")), [0, 2.5, 0], 0.01);
  });
});

describe("a body in mode 1", () => {
  it("starts at its animated pose, and takes its bone along as it falls", async () => {
    const { run, bone } = await play(ballOver([], { position: [1, 2, 0], rotation: [0.3, 0.2, 0.1] }));
    bone("root").linkedBone.position = new Vector3(5, 0, 0);
    run(2);
    expectNear(positionOf(bone("ball")), [5, 3, 0], 1e-5);
    run(30);
    expectNear(positionOf(bone("ball")), [5, 3 - fallIn(30), 0], 1e-3);
    expectSameRotation(rotationOf(bone("ball")), Quaternion.Identity(), 1e-5);
  });

  it("falls towards the scene's floor under a root that lies on its side", async () => {
    const { run, bone } = await play(ballOver([]), { arrange: (mesh) => (mesh.rotation.z = Math.PI / 2) });
    run(32);
    expectNear(positionOf(bone("ball")), [-fallIn(30), 3, 0], 1e-3);
  });

  it("takes plain children of its bone along", async () => {
    const { run, bone, mesh } = await play(ponytail());
    run(20, (frame) => (mesh.position.x = 0.2 * frame));
    const down = new Vector3(0, -1, 0).applyRotationQuaternion(rotationOf(bone("hair4")));
    expect(Math.abs(down.x)).toBeGreaterThan(0.1);
    expectNear(positionOf(bone("tip")), positionOf(bone("hair4")).add(down), 1e-5);
  });
});

describe("a body in mode 2", () => {
  /** The strand on stretchy joints, with gravity across it. */
  async function droop(modes, factory = undefined) {
    const def = ponytail();
    modes.forEach((mode, i) => (def.bodies[i + 1].mode = mode));
    for (const joint of def.joints) Object.assign(joint, { linearMin: [-0.3, -0.3, -0.3], linearMax: [0.3, 0.3, 0.3] });
    const dancer = await play(def, { arrange: (mesh) => (mesh.rotation.z = 0.5) }, factory);
    dancer.run(400);
    return dancer.bone;
  }

  it("gives its bone the rotation that mode 1 would, and not the position", async () => {
    const [second, first] = [await droop([2]), await droop([1])];
    expectNear(positionOf(second("hair1")), [0, 10, 1], 1e-6);
    expect(Vector3.Distance(positionOf(first("hair1")), positionOf(second("hair1")))).toBeGreaterThan(0.25);
    expectSameRotation(rotationOf(second("hair1")), rotationOf(first("hair1")), 1e-6);
  });

  it("counts as mode 1 when it hangs from a simulated body on its parent bone, as under Bullet", async () => {
    const [ours, bullet] = [await droop([2, 2, 2, 2]), await droop([2, 2, 2, 2], wasmRuntime(true))];
    for (const name of ["hair1", "hair2", "hair3", "hair4"])
      expectNear(positionOf(ours(name)), positionOf(bullet(name)), 0.15, name);
  });
});

describe("a simulated body of mass 0", () => {
  it("stays where it is in the scene while its model walks off, as under Bullet", async () => {
    for (const factory of [undefined, wasmRuntime(true)]) {
      const { run, bone } = await play(ballOver([], { mass: 0 }), {}, factory);
      run(5);
      run(40, (frame) => (bone("root").linkedBone.position = new Vector3(0.05 * frame, 0, 0)));
      expectNear(positionOf(bone("ball")), [0, 3, 0], 1e-5);
    }
  });
});

describe("a body without a bone", () => {
  it("still holds things up in mode 0", async () => {
    const { run, bone } = await play(ballOver([{ ...TABLE, bone: undefined }]));
    run(90);
    expectNear(positionOf(bone("ball")), [0, 1.5, 0], 0.01);
  });

  it("still carries a joint in mode 1, and moves no bone itself", async () => {
    const def = ballOver([
      { name: "hook", bone: "root", mode: 0, position: [0, 7, 0] },
      { name: "link", position: [0, 5, 0] },
    ]);
    const joints = [
      { bodyA: "hook", bodyB: "link", position: [0, 6, 0], ...BALL_JOINT },
      { bodyA: "link", bodyB: "ball", position: [0, 4, 0], linearMin: [0, -0.5, 0], ...BALL_JOINT },
    ];
    const { run, bone } = await play({ ...def, joints });
    run(90);
    expectNear(positionOf(bone("ball")), [0, 2.5, 0], 0.03);
    expectNear(positionOf(bone("root")), [0, 0, 0], 0);
  });

  it("goes to the bone that has its name", async () => {
    const { run, bone } = await play(ballOver([], { bone: 99, name: "ball", position: [0, 3, 0] }));
    run(12);
    expectNear(positionOf(bone("ball")), [0, 3 - fallIn(10), 0], 1e-4);
  });
});

describe("a body with a size of zero", () => {
  it.each([
    ["sphere", [0]],
    ["box", [1, 0, 1]],
    ["capsule", [0, 1]],
    ["capsule", [1, 0]],
  ])("falls through everything, as a %s of size %j", async (shape, size) => {
    const { run, bone } = await play(ballOver([TABLE], { shape, size }));
    run(32);
    expectNear(positionOf(bone("ball")), [0, 3 - fallIn(30), 0], 1e-3);
  });
});

describe("when the root moves", () => {
  async function swing(scale, place) {
    const { run, model, mesh } = await play(ponytail(), { arrange: (mesh) => mesh.scaling.setAll(scale) });
    run(60, (frame) => place(mesh, frame));
    return model.worldTransformMatrices;
  }
  const walk = (mesh, frame) => (mesh.position.x = mesh.scaling.x * Math.sin(frame / 8));

  it.each([0.08, 10])("the hair swings at scale %d as it does at scale 1", async (scale) => {
    const usual = await swing(1, walk);
    expect(Math.abs(usual[6 * 16 + 12])).toBeGreaterThan(0.2);
    expectNear(await swing(scale, walk), usual, 1e-3);
  });

  it.each([100, 1e5])("the hair feels nothing of a teleport by %d units", async (distance) => {
    const jump = (mesh, frame) => frame === 55 && (mesh.position.set(distance, 0, 0), (mesh.rotation.y = 2));
    expectNear(await swing(1, jump), await swing(1, () => undefined), 2e-3);
  });
});
