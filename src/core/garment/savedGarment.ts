// A garment as a snapshot holds it. The durable part goes by the vertices of the model's meshes and not by particles, so
// it fits any way of laying the same triangles out as cloth.
import { MAX_CLOTHS } from "../../solver/limits.js";
import {
  count,
  height,
  indexBelow,
  indicesBelow,
  savedRecord,
  withLength,
  words,
} from "../../solver/snapshot/checks.js";
import { fingerprintOf } from "../../solver/snapshot/parts.js";
import * as rows from "../../solver/snapshot/rows.js";
import * as is from "../../support/checks.js";
import type { Vector } from "../../support/vectors.js";
import type { ExactAttachment, SavedAttachment } from "../rig/Attachment.js";
import type { Selection } from "./selection.js";

/** The vertices at which a cloth is sampled: for each, its mesh's place among the model's, and its index in that mesh. */
export interface SampledVertices {
  readonly meshes: Int32Array;
  readonly vertices: Int32Array;
}

/** A cloth's state in the world, with a row of three floats for each sampled vertex. */
export interface ClothSamples {
  readonly positions: Float32Array;
  readonly velocities: Float32Array;
  /** Where the skin had the vertex at the solver's last step, and in the last frame. */
  readonly stepSkin: Float32Array;
  readonly frameSkin: Float32Array;
}

export interface SavedGarment extends SavedAttachment, SampledVertices, ClothSamples {
  readonly weight: number;
  readonly rootMotion: number;
  readonly windVelocity: Vector;
  readonly groundHeight: number | null;
  readonly awaitsReset: boolean;
  /** The limbs have leapt after a stall, so the next frame starts the cloth afresh. */
  readonly hasLeapt: boolean;
  /** The bone that the cloth hangs from, with its pose and velocity in the last frame. */
  readonly anchorBone: number;
  readonly anchorPose: Float32Array;
  readonly anchorVelocity: Float32Array;
}

export interface ExactGarment extends ExactAttachment {
  readonly framesSinceSample: number;
}

/** Identifies a garment by the vertices that its options choose. Snapshots hold this number, so it must never change. */
export function fingerprintOfGarment({ meshes }: Selection): number {
  const used = meshes.filter(({ corners }) => corners.length > 0);
  return fingerprintOf(used.map(({ mesh, corners }) => [mesh.name, [...new Set(corners)].sort((a, b) => a - b)]));
}

export function checkSavedGarment({ meshes }: Selection, boneCount: number): is.Check<SavedGarment> {
  return (name, given) => {
    const { length } = words(`${name}.vertices`, given.vertices);
    const saved = savedRecord<SavedGarment>({
      fingerprint: count,
      weight: is.share,
      rootMotion: is.share,
      windVelocity: is.vector,
      groundHeight: height,
      awaitsReset: is.flag,
      hasLeapt: is.flag,
      anchorBone: indexBelow(boneCount),
      anchorPose: rows.poseRows(1),
      anchorVelocity: rows.velocityRows(1),
      meshes: (name, list) => withLength(name, indicesBelow(meshes.length)(name, list), length),
      vertices: words,
      positions: rows.vectorRows(length),
      velocities: rows.vectorRows(length),
      stepSkin: rows.vectorRows(length),
      frameSkin: rows.vectorRows(length),
    })(name, given);
    const chosen = meshes.map(({ corners }) => new Set(corners));
    if (length > 0 && saved.vertices.every((vertex, i) => chosen[saved.meshes[i]].has(vertex))) return saved;
    throw new RangeError(`${name}.vertices must be some of the garment's`);
  };
}

export const checkExactGarment = savedRecord<ExactGarment>({ cloth: indexBelow(MAX_CLOTHS), framesSinceSample: count });
