import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, it } from "vitest";
import { scriptRuntime } from "../../scenes/harness/runtimes.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { CORPUS_MODELS, corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { Dice } from "../support/Dice.js";
import { expectNear, expectSameRotation } from "../support/near.js";
import { matrixOf, play, positionOf, rotationOf } from "../support/rigs.js";

const HOOKS = ["addPoseHook", "addPostSwapHook"];
const turn = (x, y, z) => Quaternion.FromEulerAngles(x, y, z);

/** Below a parent that is turned: a plain bone, one that appends, one that is morphed, and one of everything. */
const SUBJECTS = ["plain", "appending", "morphed", "late"];
const APPEND = { from: "source", ratio: 0.6, rotation: true, move: true };
const FIGURE = {
  bones: [
    { name: "parent", position: [0, 2, 0] },
    { name: "source", position: [3, 0, 0] },
    { name: "plain", parent: "parent", position: [1, 3, 0] },
    { name: "appending", parent: "parent", position: [0, 3, 1], append: APPEND },
    { name: "morphed", parent: "parent", position: [-1, 3, 0] },
    { name: "late", parent: "parent", position: [0, 3, -1], append: APPEND, afterPhysics: true },
  ],
  morphs: [
    {
      name: "twist",
      type: "bone",
      offsets: ["morphed", "late"].map((bone) => ({
        bone,
        move: [0.5, 0, 0.2],
        rotation: turn(0.5, 0, 0.7).asArray(),
      })),
    },
  ],
};

const ROOTS = {
  plain: () => undefined,
  "moved and turned": (mesh) => (mesh.position.set(4, -2, 7), mesh.rotation.set(0.3, 2, -0.4)),
  "turned and scaled": (mesh) => (mesh.rotation.set(0.3, 2, -0.4), mesh.scaling.setAll(0.08)),
  "mirrored along X": (mesh) => (mesh.rotation.set(0.3, 2, -0.4), mesh.scaling.set(-2, 2, 2)),
  "mirrored along Z by its parent": (mesh) => {
    mesh.parent = new TransformNode("mirror", mesh.getScene());
    mesh.parent.scaling.z = -1;
    mesh.parent.position.x = 3;
    mesh.rotation.y = 0.5;
  },
};

/** Runs a frame with a hook and returns what it returned. What it throws fails the test. */
function within({ model, runtime, run }, add, hook) {
  let result, failure;
  const observer = runtime.onErrorObservable.add((error) => (failure = error));
  const remove = model[add]((pose) => (result = hook(pose)));
  run();
  remove();
  observer.remove();
  if (failure) throw failure;
  return result;
}

describe.each(HOOKS)("the pose of %s", (add) => {
  describe.each(Object.keys(ROOTS))("under a root that is %s", (rootName) => {
    async function eachSubject(check) {
      const dancer = await play(FIGURE);
      const dice = new Dice(1);
      for (const { linkedBone } of dancer.model.runtimeBones) {
        linkedBone.rotationQuaternion = dice.rotation(1.5);
        linkedBone.position = linkedBone.position.add(dice.vector(1));
      }
      dancer.model.morph.setMorphWeight("twist", 0.7);
      // Only now, so that the hook must find the root's matrix stale.
      ROOTS[rootName](dancer.mesh);
      const inScene = (bone) => matrixOf(bone).multiply(dancer.mesh.computeWorldMatrix(true));
      const spaces = {
        Model: { position: positionOf, rotation: rotationOf },
        World: {
          position: (bone) => inScene(bone).getTranslation(),
          // A mirrored bone has no rotation. The one that is given has its up and forward axes.
          rotation(bone) {
            const [up, forward] = [1, 2].map((row) => Vector3.FromArray(inScene(bone).m, 4 * row).normalize());
            return Quaternion.RotationQuaternionFromAxis(up.cross(forward), up, forward);
          },
        },
      };
      for (const name of SUBJECTS)
        check({ ...dancer, dice, name, spaces, inScene, bone: dancer.bone(name), hook: (f) => within(dancer, add, f) });
    }

    it("reads what the linked bones and the matrices hold", () =>
      eachSubject(({ hook, bone, name, spaces }) => {
        const local = { position: (b) => b.linkedBone.position, rotation: (b) => b.linkedBone.rotationQuaternion };
        for (const [space, { position, rotation }] of Object.entries({ ...spaces, Local: local })) {
          const result = new Vector3();
          expect(hook((pose) => pose[`get${space}Position`](bone, result))).toBe(result);
          expectNear(result, position(bone), 1e-5, `${name} ${space}`);
          expectSameRotation(
            hook((pose) => pose[`get${space}Rotation`](bone)),
            rotation(bone),
            1e-5,
            `${name} ${space}`,
          );
        }
      }));

    it("sets and blends in model and world space, and changes nothing else of the bone", () =>
      eachSubject(({ hook, run, bone, name, spaces, dice }) => {
        for (const [space, { position, rotation }] of Object.entries(spaces)) {
          run();
          const from = { position: position(bone), rotation: rotation(bone) };
          for (const weight of [undefined, 0, 0.3]) {
            const label = `${name} ${space} at weight ${weight}`;
            const to = { position: dice.vector(2), rotation: dice.rotation() };
            hook((pose) => pose[`set${space}Rotation`](bone, Object.freeze(to.rotation), weight));
            expectSameRotation(rotation(bone), Quaternion.Slerp(from.rotation, to.rotation, weight ?? 1), 2e-5, label);
            expectNear(position(bone), from.position, 1e-5, label);
            hook((pose) => pose[`set${space}Position`](bone, Object.freeze(to.position), weight));
            expectNear(position(bone), Vector3.Lerp(from.position, to.position, weight ?? 1), 1e-4, label);
            expectSameRotation(rotation(bone), from.rotation, 1e-5, label);
          }
        }
      }));

    it("sets and blends in local space as a write to the linked bone would", () =>
      eachSubject(({ hook, run, bone, name, dice }) => {
        for (const weight of [undefined, 0, 0.3]) {
          const [position, rotation] = [dice.vector(2), dice.rotation()];
          hook(
            (pose) => (pose.setLocalPosition(bone, position, weight), pose.setLocalRotation(bone, rotation, weight)),
          );
          const hooked = bone.worldMatrix.slice();
          const linked = bone.linkedBone;
          linked.position = Vector3.Lerp(linked.position, position, weight ?? 1);
          linked.rotationQuaternion = Quaternion.Slerp(linked.rotationQuaternion, rotation, weight ?? 1);
          run();
          expectNear(hooked, bone.worldMatrix, 1e-5, `${name} at weight ${weight}`);
        }
      }));

    it("aims an axis at a point the shortest way, in part at a lower weight, and also straight behind", () =>
      eachSubject(({ hook, run, bone, name, dice, inScene }) => {
        const axis = dice.vector(3);
        const pointing = () => Vector3.TransformNormal(axis, inScene(bone)).normalize();
        run();
        const [origin, before, rotation] = [inScene(bone).getTranslation(), pointing(), rotationOf(bone)];
        const direction = dice.direction();
        const angle = Math.acos(before.dot(direction));
        for (const weight of [1, 0.4]) {
          hook((pose) => pose.aim(bone, axis, origin.add(direction.scale(5)), weight));
          expectNear(pointing(), Vector3.SlerpToRef(before, direction, weight, new Vector3()), 1e-4, name);
          expectNear(Math.abs(rotationOf(bone).dot(rotation)), Math.cos((weight * angle) / 2), 1e-4, name);
        }
        hook((pose) => pose.aim(bone, axis, origin.subtract(before.scale(5))));
        expectNear(pointing(), before.negate(), 2e-3, `${name}, behind`);
      }));

    it("takes points of the scene to model space", () =>
      eachSubject(({ hook, mesh, dice }) => {
        const point = dice.vector(1);
        const found = hook((pose) => pose.worldToModel(point));
        expectNear(found, Vector3.TransformCoordinates(point, Matrix.Invert(mesh.computeWorldMatrix(true))), 1e-5);
      }));
  });

  it("shows in a read what was set just before: children, appends and morphs have followed", async () => {
    const dancer = await play(FIGURE);
    const { bone } = dancer;
    const seen = within(dancer, add, (pose) => {
      pose.setLocalRotation(bone("parent"), turn(0, 0, Math.PI / 2));
      const child = pose.getModelPosition(bone("plain"));
      pose.setLocalRotation(bone("parent"), Quaternion.Identity());
      pose.setLocalRotation(bone("source"), turn(1, 0, 0));
      const appended = pose.getModelRotation(bone("appending"));
      pose.setMorphWeight("twist", 1);
      return { child, appended, morphed: pose.getModelPosition(bone("morphed")) };
    });
    expectNear(seen.child, [-1, 3, 0], 1e-5);
    expectSameRotation(seen.appended, turn(0.6, 0, 0), 1e-5);
    expectNear(seen.morphed, [-0.5, 3, 0.2], 1e-5);
  });
});

describe("after an override", () => {
  const character = { model: characterPmx() };
  const WITHOUT_PHYSICS = { options: { buildPhysics: false } };

  it.each(HOOKS)("of an IK target in %s, the leg reaches for it as under MmdRuntime", async (add) => {
    const [ours, peer] = [await play(character.model, WITHOUT_PHYSICS), await play(character.model, {}, scriptRuntime)];
    const goal = positionOf(ours.bone("左足ＩＫ")).addInPlaceFromFloats(0.5, 2, -1.5);
    within(ours, add, (pose) => pose.setWorldPosition(ours.bone("左足ＩＫ"), goal));
    expectNear(positionOf(ours.bone("左足首")), goal, 0.01);
    peer.bone("左足ＩＫ").linkedBone.position = goal;
    peer.run();
    expectNear(ours.model.worldTransformMatrices, peer.model.worldTransformMatrices, 5e-3);
  });

  /** Overrides random bones in the middle of a dance, then gives their linked bones the same values. */
  async function expectSameAsFullSolve({ model: bytes, extension }, motion) {
    const dancer = await play(bytes, { extension, motion, ...WITHOUT_PHYSICS });
    const { model, runtime, run } = dancer;
    const dice = new Dice(2);
    runtime.pauseAnimation();
    for (const [round, first] of model.runtimeBones.entries()) {
      await runtime.seekAnimation(dice.between(0, 300), true);
      const edits = [first, dice.pick(model.runtimeBones)].slice(0, 1 + (round % 2)).map((bone) => ({
        bone,
        rotation: dice.rotation(0.8),
        position: bone.linkedBone.position.add(dice.vector(0.5)),
      }));
      within(dancer, "addPostSwapHook", (pose) => {
        for (const edit of edits) {
          pose.setLocalRotation(edit.bone, edit.rotation);
          // A read makes each override a solve of its own.
          pose.getModelPosition(edit.bone);
          pose.setLocalPosition(edit.bone, edit.position);
          // These are rounded as the kernel holds them, since IK magnifies the last bit.
          pose.getLocalRotation(edit.bone, edit.rotation);
          pose.getLocalPosition(edit.bone, edit.position);
        }
      });
      const partial = model.worldTransformMatrices.slice();
      const originals = edits.map(({ bone }) => ({
        bone,
        rotation: bone.linkedBone.rotationQuaternion.clone(),
        position: bone.linkedBone.position.clone(),
      }));
      const write = ({ bone, rotation, position }) =>
        Object.assign(bone.linkedBone, { rotationQuaternion: rotation, position });
      edits.forEach(write);
      run();
      expectNear(partial, model.worldTransformMatrices, 0, edits.map(({ bone }) => bone.name).join(" and "));
      originals.forEach(write);
    }
  }

  it("solving only what depends on it equals a full solve, on the character", () =>
    expectSameAsFullSolve(character, danceVmd()));

  it.skipIf(!hasCorpus).each(CORPUS_MODELS)("solving only what depends on it equals a full solve, on %s", (name) =>
    expectSameAsFullSolve(corpusModel(name), corpusMotion("galaxias")),
  );

  it("solving only what depends on it equals a full solve, on tangles of orders, appends and IK", async () => {
    for (let seed = 0; seed < 40; seed++) {
      const dice = new Dice(seed);
      const parents = Array.from({ length: 14 }, (_, i) => (i ? Math.floor(dice.between(Math.max(0, i - 3), i)) : -1));
      const any = () => Math.floor(dice.between(0, parents.length));
      const chainTo = (target) => ({
        target,
        links: [parents[target], parents[parents[target]]].filter((bone) => bone >= 0).map((bone) => ({ bone })),
        iterations: 4,
      });
      const bones = parents.map((parent, i) => ({
        name: `bone${i}`,
        parent,
        position: dice.triple(-3, 3),
        transformOrder: dice.pick([0, 0, 0, 1]),
        afterPhysics: dice.between(0, 1) < 0.1,
        append:
          dice.between(0, 1) < 0.2
            ? { from: any(), ratio: 0.5, rotation: true, move: true, local: dice.pick([true, false]) }
            : undefined,
        ik: dice.between(0, 1) < 0.15 ? chainTo(any()) : undefined,
      }));
      await expectSameAsFullSolve({ model: { bones }, extension: ".pmx" }, undefined).catch((cause) =>
        expect.fail(`seed ${seed}: ${cause.message}`),
      );
    }
  });
});
