// Each private member that src/babylon/privates.ts relies on, tried on the installed Babylon and babylon-mmd.
import { readFileSync, readdirSync } from "node:fs";
import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { ThinEngine } from "@babylonjs/core/Engines/thinEngine.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { MmdAnimationSpan, MmdCompositeAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdCompositeAnimation.js";
import "babylon-mmd/esm/Runtime/Animation/mmdCompositeRuntimeModelAnimation.js";
import {
  MmdModelAnimationContainer,
  MmdModelAnimationContainerBezierBuilder,
} from "babylon-mmd/esm/Loader/Animation/mmdModelAnimationContainer.js";
import { StreamAudioPlayer } from "babylon-mmd/esm/Runtime/Audio/streamAudioPlayer.js";
import { MmdMorphController } from "babylon-mmd/esm/Runtime/mmdMorphController.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { createHeadless, loadMotion } from "../../scenes/harness/headless.js";
import { scriptRuntime } from "../../scenes/harness/runtimes.js";
import { writeVmd } from "../../scenes/index.js";
import * as privates from "../../src/babylon/privates.js";
import { play, ponytail } from "../support/rigs.js";

function createBone() {
  const { scene } = createHeadless();
  onTestFinished(() => scene.dispose());
  const skeleton = new Skeleton("skeleton", "skeleton", scene);
  return { scene, skeleton, bone: new Bone("bone", skeleton) };
}

const SMILE = { name: "smile", type: "vertex", offsets: [{ vertex: 0, move: [0, 1, 0] }] };
const loadHairMotion = (scene) =>
  loadMotion(scene, writeVmd({ boneKeys: [{ bone: "hair1", frame: 0, rotation: [1, 0, 0, 0] }] }));

describe("in the installed Babylon", () => {
  it("a write flags a vector or a quaternion, and a bone leaves the flag alone", () => {
    const { bone } = createBone();
    for (const value of [bone.position, bone.rotationQuaternion, bone.scaling]) {
      privates.clearWritten(value);
      expect(privates.isWritten(value)).toBe(false);
      value.x = 0.5;
      bone.markAsDirty().getLocalMatrix();
      expect(privates.isWritten(value)).toBe(true);
    }
  });

  it("a bone has no vectors until one is asked for", () => {
    const { bone } = createBone();
    expect(privates.hasNoVectorsYet(bone)).toBe(true);
    expect(bone.position).toBeInstanceOf(Vector3);
    expect(privates.hasNoVectorsYet(bone)).toBe(false);
  });

  it.each([
    ["a read", false, (bone) => bone.scaling],
    ["a setter", false, (bone) => (bone.rotationQuaternion = new Quaternion(1, 0, 0, 0))],
    ["a method", false, (bone) => bone.translate(Vector3.Up())],
    ["a read of its matrix", false, (bone) => bone.getAbsoluteMatrix()],
    ["a bare markAsDirty", false, (bone) => bone.markAsDirty()],
    ["a return to rest", true, (bone) => bone.returnToRest()],
  ])("%s is noticed as the first access to a bone's transform, once", (_, isReplaced, access) => {
    const { bone } = createBone();
    const accessed = vi.fn();
    privates.onFirstTransformAccess([bone], () => true, accessed);
    access(bone);
    access(bone);
    expect(accessed.mock.calls).toEqual([[0, isReplaced]]);
  });

  it.each([
    ["a read of its world matrix", (bone) => bone.getWorldMatrix()],
    ["a new bind matrix", (bone) => bone.updateMatrix(bone.getRestMatrix())],
    [
      "an attached node",
      (bone, scene) =>
        new TransformNode("node", scene).attachToBone(bone, new TransformNode("root", scene)).computeWorldMatrix(true),
    ],
  ])("%s is noticed as the first access to a bone's matrices, once", (_, access) => {
    const { bone, scene } = createBone();
    const accessed = vi.fn();
    privates.onFirstMatrixAccess([bone], () => true, accessed);
    access(bone, scene);
    access(bone, scene);
    expect(accessed).toHaveBeenCalledOnce();
  });

  it("a bone keeps the skinning slot that it was made with", () => {
    const { skeleton, bone } = createBone();
    expect(privates.skinningSlotOf(bone, 0)).toBe(0);
    expect(privates.skinningSlotOf(new Bone("other", skeleton, null, null, null, null, 5), 1)).toBe(5);
  });

  it("a matrix reads the array that it was moved into, until it is moved back", () => {
    const matrix = createBone().bone.getFinalMatrix().setTranslationFromFloats(1, 2, 3);
    const elements = new Float32Array(16);
    const moveBack = privates.moveMatricesInto([matrix], elements);
    elements[12] = 7;
    expect(matrix.getTranslation().asArray()).toEqual([7, 2, 3]);
    moveBack();
    elements[12] = 9;
    expect(matrix.getTranslation().asArray()).toEqual([7, 2, 3]);
  });

  it("a node that is attached to a bone notices the mark", () => {
    const { scene, bone } = createBone();
    const node = new TransformNode("node", scene).attachToBone(bone, new TransformNode("root", scene));
    node.computeWorldMatrix(true);
    expect(node.isSynchronizedWithParent()).toBe(true);
    privates.markAttachedNodesDirty(bone);
    expect(node.isSynchronizedWithParent()).toBe(false);
  });

  it("a skeleton that is marked dirty fills its skinning matrices through the replaced method", () => {
    const { skeleton } = createBone();
    const firstValue = () => (skeleton.prepare(true), skeleton.getTransformMatrices(null)[0]);
    expect(firstValue()).toBe(1);
    const restore = privates.replaceSkinningMethod(skeleton, (target) => target.fill(7));
    expect(firstValue()).toBe(1);
    privates.markSkeletonDirty(skeleton);
    expect(firstValue()).toBe(7);
    restore();
    privates.markSkeletonDirty(skeleton);
    expect(firstValue()).toBe(1);
  });

  it("a mesh's visibility is set only if it is new, whoever has changed it", () => {
    const mesh = new Mesh("mesh", createBone().scene);
    const setVisibility = privates.visibilitySetterOf([mesh]);
    mesh.visibility = 0.5;
    setVisibility(1);
    expect(mesh.visibility).toBe(1);
    const write = vi.spyOn(mesh, "visibility", "set");
    setVisibility(1);
    expect(write).not.toHaveBeenCalled();
  });

  it.each([
    ["a write in place", (mesh) => (mesh.position.x = 1)],
    ["a new vector", (mesh) => (mesh.scaling = new Vector3(2, 2, 2))],
    ["a quaternion", (mesh) => (mesh.rotationQuaternion = new Quaternion(0, 1, 0, 0))],
    ["a pivot", (mesh) => mesh.setPivotPoint(Vector3.Up())],
    ["a parent", (mesh) => (mesh.parent = new TransformNode("parent", mesh.getScene()))],
  ])("a mesh's world matrix is current until %s", (_, move) => {
    const mesh = new Mesh("mesh", createBone().scene);
    mesh.computeWorldMatrix(true);
    expect(privates.isWorldMatrixCurrent(mesh)).toBe(true);
    move(mesh);
    expect(privates.isWorldMatrixCurrent(mesh)).toBe(false);
  });

  it("a mesh binds its morph targets' vertex buffers when told to", async () => {
    const { mesh } = await play({ ...ponytail(), morphs: [SMILE] }, {}, scriptRuntime);
    const [morphed] = mesh.metadata.meshes;
    morphed.morphTargetManager.getTarget(0).influence = 1;
    morphed.geometry.removeVerticesData("position0");
    expect(morphed.isVerticesDataPresent("position0")).toBe(false);
    privates.rebindMorphTargets(morphed);
    expect(morphed.isVerticesDataPresent("position0")).toBe(true);
  });

  it("a morph target manager is read when a target becomes active, and not when its influence only changes", async () => {
    const { mesh } = await play({ ...ponytail(), morphs: [SMILE] }, {}, scriptRuntime);
    const { morphTargetManager: manager } = mesh.metadata.meshes[0];
    const read = vi.spyOn(manager, "numInfluencers", "get");
    const setTo = (influence) => ((manager.getTarget(0).influence = influence), privates.syncActiveTargets(manager));
    expect(setTo(1)).toBe(1);
    read.mockClear();
    expect(setTo(0.5)).toBe(1);
    expect(read).not.toHaveBeenCalled();
    expect(setTo(0)).toBe(0);
  });

  it("a mesh that is skinned on the CPU is skinned from its source arrays", async () => {
    const { mesh } = await play(ponytail(), {}, scriptRuntime);
    const [skinned] = mesh.metadata.meshes;
    Object.assign(skinned, { computeBonesUsingShaders: false, alwaysSelectAsActiveMesh: true });
    expect(privates.cpuSkinningSourceOf(skinned, "position")).toBeNull();
    skinned.getScene().render();
    privates.cpuSkinningSourceOf(skinned, "position")[0] = 7;
    privates.cpuSkinningSourceOf(skinned, "normal")[0] = 0.5;
    skinned.getScene().render();
    expect([skinned.getVerticesData("position")[0], skinned.getVerticesData("normal")[0]]).toEqual([7, 0.5]);
  });

  it("picking reads a mesh's positions again when told to", async () => {
    const [picked] = (await play(ponytail(), {}, scriptRuntime)).mesh.metadata.meshes;
    picked.material = new StandardMaterial("plain");
    const depth = () => picked.intersects(new Ray(new Vector3(0.2, 0.2, -5), Vector3.Forward())).pickedPoint.z;
    expect(depth()).toBeCloseTo(0);
    for (const z of [2, 5, 8]) picked.getVerticesData("position")[z] = 1;
    expect(depth()).toBeCloseTo(0);
    privates.forgetPickingPoints(picked);
    expect(depth()).toBeCloseTo(1);
  });

  it("an engine keeps its WebGL context where it is looked for", () => {
    expect(ThinEngine.prototype.getError.call({ _gl: { getError: () => 7 } })).toBe(7);
    const gl = { getBufferSubData() {} };
    expect([privates.webGl2Of({ _gl: gl }), privates.webGl2Of({ _gl: {} })]).toEqual([gl, undefined]);
  });
});

describe("in the installed babylon-mmd", () => {
  it("an audio player can be moved and paced without an event", () => {
    const element = {};
    vi.stubGlobal("Audio", function Audio() {
      return element;
    });
    onTestFinished(() => vi.unstubAllGlobals());
    const player = new StreamAudioPlayer(null);
    const heard = vi.fn();
    player.onSeekObservable.add(heard);
    player.onPlaybackRateChangedObservable.add(heard);
    privates.seekSilently(player, 3);
    element.onseeked();
    privates.setRateSilently(player, 2);
    expect([player.currentTime, player.playbackRate]).toEqual([3, 2]);
    expect(heard).not.toHaveBeenCalled();
  });

  it("a bound composite keeps a live list of its spans' bindings", async () => {
    const { scene, model } = await play(ponytail(), {}, scriptRuntime);
    const motion = await loadHairMotion(scene);
    const composite = new MmdCompositeAnimation("composite");
    const spans = privates.spanBindingsOf(composite.createRuntimeModelAnimation(model));
    composite.addSpan(new MmdAnimationSpan(motion));
    expect(spans.map(({ animation }) => animation)).toEqual([motion]);
    expect(privates.spanBindingsOf(spans[0])).toBeUndefined();
  });

  it("an animation group switches a body through a view of rigidBodyStates", async () => {
    const { scene, model } = await play(ponytail());
    const container = new MmdModelAnimationContainer(
      await loadHairMotion(scene),
      new MmdModelAnimationContainerBezierBuilder(),
    );
    const views = container
      .createAnimationGroup(model)
      .targetedAnimations.map(({ target }) => privates.storageOf(target));
    const switches = views.filter((view) => view?.buffer === model.rigidBodyStates.buffer);
    expect(switches.map(({ byteOffset }) => byteOffset)).toEqual([1]);
  });

  it("a morph controller applies its active morphs from the weights that it is given", async () => {
    const { model, mesh } = await play({ ...ponytail(), morphs: [SMILE] }, {}, scriptRuntime);
    privates.shareMorphWeights(model.morph, Float32Array.of(0.25));
    privates.activeMorphsOf(model.morph).add("smile");
    model.morph.update();
    expect(model.morph.getMorphWeight("smile")).toBe(0.25);
    expect(mesh.metadata.morphs[0].morphTargets[0].influence).toBe(0.25);
  });

  it("a morph controller's subclass defines two methods for bone morphs", () => {
    const privateMethods = Object.getOwnPropertyNames(MmdMorphController.prototype).filter((name) => name[0] === "_");
    expect(privateMethods.toSorted()).toEqual(["_applyBoneMorph", "_resetBoneMorph"]);
  });
});

describe("the private members", () => {
  const folder = new URL("../../src/babylon/", import.meta.url);

  it("are each tried above", () => {
    const thisFile = readFileSync(new URL(import.meta.url), "utf8");
    expect(Object.keys(privates).filter((name) => !thisFile.includes(`privates.${name}(`))).toEqual([]);
  });

  it("are used in no other file of the adapter", () => {
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".ts"));
    const users = files.filter((file) => /(\.|\[")_[a-z]/i.test(readFileSync(new URL(file, folder), "utf8")));
    expect(users).toEqual(["privates.ts"]);
  });
});
