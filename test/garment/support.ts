// Ways to see a garment as the GPU would, and a model's bodies as its file has them. None uses the garment's own code.
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { MmdStandardMaterialBuilder } from "babylon-mmd/esm/Loader/mmdStandardMaterialBuilder.js";
import { onTestFinished } from "vitest";
import { createHeadless } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { MmdWorkerRuntime } from "../../src/entries/index.js";
import { matrixOf, play, skinningOf } from "../support/rigs.js";

/** 5 mm in model units. */
export const THICKNESS = 0.0625;

export const pointsOf = (floats) =>
  Array.from({ length: floats.length / 3 }, (_, i) => Vector3.FromArray(floats, 3 * i));

export function buffersOf(mesh) {
  const kinds = mesh.getVerticesDataKinds();
  return Object.fromEntries(kinds.map((kind) => [kind, Float32Array.from(mesh.getVertexBuffer(kind).getData())]));
}

/** What the vertex shader makes of a mesh, in model space: morphs, then linear skinning. */
export function drawn(model, mesh, kind = "position", buffers = buffersOf(mesh)) {
  const matrices = skinningOf(model);
  const manager = mesh.morphTargetManager;
  const points = pointsOf(buffers[kind]);
  for (let i = 0; kind === "position" && manager?.supportsPositions && i < manager.numTargets; i++) {
    const target = manager.getTarget(i);
    if (target.influence === 0) continue;
    const base = pointsOf(buffers.position);
    pointsOf(target.getPositions()).forEach((to, k) =>
      points[k].addInPlace(to.subtract(base[k]).scale(target.influence)),
    );
  }
  const transform = kind === "position" ? Vector3.TransformCoordinates : Vector3.TransformNormal;
  const bones = Array.from({ length: matrices.length / 16 }, (_, bone) => Matrix.FromArray(matrices, 16 * bone));
  return points.map((point, vertex) => {
    const sum = Vector3.Zero();
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
      const weight = buffers.matricesWeights[slot];
      if (weight > 0) sum.addInPlace(transform(point, bones[buffers.matricesIndices[slot]]).scale(weight));
    }
    return sum;
  });
}

export const gaps = (points, others) => points.map((point, i) => Vector3.Distance(point, others[i]));
export const farthest = (points, others) => Math.max(...gaps(points, others));
export const mean = (points) => points.reduce((sum, point) => sum.add(point)).scale(1 / points.length);

/** Stages a model, with ways to watch one of its meshes. `wear` makes that mesh cloth. */
export async function fitting(def, { material = "cloth", ...fixture } = {}, factory = undefined) {
  const dancer = await play(def, fixture, factory);
  const { model } = dancer;
  const part = model.mesh.metadata.meshes.find(({ name }, index) => name === material || index === material);
  const original = buffersOf(part);
  const rest = pointsOf(original.position);
  const bottom = Math.min(...rest.map(({ y }) => y));
  return {
    ...dancer,
    part,
    original,
    rest,
    wear: (options = {}) => new Garment(model, { material, ...options }),
    shown: (kind = "position") => drawn(model, part, kind),
    /** Where the mesh would be without cloth. */
    skinned: (kind = "position") => drawn(model, part, kind, original),
    /** The middle of the vertices that are lowest at rest. */
    hem: () => mean(drawn(model, part).filter((_, i) => rest[i].y < bottom + 1e-3)),
    /** The most that any edge is longer than at rest, as a ratio. */
    stretch() {
      const [points, indices] = [drawn(model, part), part.getIndices()];
      const ratios = Array.from(indices, (a, i) => {
        const b = indices[i % 3 === 2 ? i - 2 : i + 1];
        return Vector3.Distance(points[a], points[b]) / Vector3.Distance(rest[a], rest[b]);
      });
      return ratios.reduce((most, ratio) => Math.max(most, ratio));
    },
    turn(name, pitch, yaw = 0) {
      dancer.bone(name).linkedBone.rotationQuaternion = Quaternion.RotationYawPitchRoll(yaw, pitch, 0);
    },
  };
}

/** A model loaded as one mesh, with a submesh for each material. */
export async function asOneMesh(def) {
  const { scene } = createHeadless();
  onTestFinished(() => scene.dispose());
  const runtime = await MmdWorkerRuntime.create(scene, { threading: "inline" });
  const assets = await LoadAssetContainerAsync(writePmx(def), scene, {
    pluginExtension: ".pmx",
    pluginOptions: { mmdmodel: { materialBuilder: new MmdStandardMaterialBuilder(), optimizeSubmeshes: false } },
  });
  assets.addAllToScene();
  const model = runtime.createMmdModel(assets.meshes[0]);
  const run = async (count) => {
    for (let frame = 0; frame < count; frame++) await runtime.stepAsync(1000 / 60);
  };
  return { model, part: model.mesh.metadata.meshes[0], run };
}

/** The distance from a file's body to a point, which is negative inside. Without `posed`, the model is at rest. */
export function distanceFrom(model, { boneIndex, shapeType, shapeSize, shapePosition, shapeRotation }, posed = true) {
  const bone = model.runtimeBones[boneIndex];
  const placed = Matrix.Compose(
    Vector3.One(),
    Quaternion.FromEulerAngles(...shapeRotation),
    Vector3.FromArray(shapePosition),
  );
  const skinning = bone.linkedBone.getAbsoluteInverseBindMatrix().multiply(matrixOf(bone));
  const toLocal = (posed ? placed.multiply(skinning) : placed).invert();
  const [a, b, c] = shapeSize;
  return (point) => {
    const { x, y, z } = Vector3.TransformCoordinates(point, toLocal);
    if (shapeType !== 1) return Math.hypot(x, Math.max(0, Math.abs(y) - (shapeType === 2 ? b / 2 : 0)), z) - a;
    const beyond = [Math.abs(x) - a, Math.abs(y) - b, Math.abs(z) - c];
    return Math.hypot(...beyond.map((side) => Math.max(side, 0))) + Math.min(0, Math.max(...beyond));
  };
}

export const nearest = (points, distance) =>
  points.reduce((least, point) => Math.min(least, distance(point)), Infinity);

/** How far along a ray some triangles are first met, or Infinity. */
export function distanceTo(points, corners, origin, direction) {
  const ray = new Ray(origin, direction, 1e6);
  let least = Infinity;
  for (let i = 0; i < corners.length; i += 3) {
    const hit = ray.intersectsTriangle(points[corners[i]], points[corners[i + 1]], points[corners[i + 2]]);
    if (hit && hit.distance >= 0) least = Math.min(least, hit.distance);
  }
  return least;
}
