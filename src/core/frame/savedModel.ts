// A model's bones, morphs and switches as a snapshot's durable data.
import { count, numbers, optional, savedRecord } from "../../solver/snapshot/checks.js";
import { damaged, foreign } from "../../solver/snapshot/errors.js";
import type { Quat, Vec3 } from "../../support/tuples.js";
import * as is from "../../support/checks.js";
import { type SavedClip, checkSavedClip } from "../clips/savedClips.js";
import { type HookState, checkHookState } from "../hooks/StatefulHook.js";

export interface SavedModel {
  /** The fingerprint of the bones' names. */
  readonly fingerprint: number;
  /** The number of the world that holds the model's rig, then those that hold its copies. It is empty without physics. */
  readonly worlds: readonly number[];
  /** Any other bone is at rest. */
  readonly bones: readonly SavedBone[];
  readonly morphWeights: readonly number[];
  readonly ikSolverStates: readonly number[];
  readonly rigidBodyStates: readonly number[];
  /** `rigidBodyStates` as the model's rig was last given them. */
  readonly appliedBodyStates: readonly number[];
  /** Whether the last frame found the model paused, so that the first one that does not must land it. */
  readonly wasPaused?: boolean;
  /** The number of parts that were made with `sway`. */
  readonly swayingParts?: number;
  /** The state of each gaze, in the order in which they were made. */
  readonly gazes?: readonly HookState[];
  /** From the lowest layer up, and within a layer the oldest first. */
  readonly clips?: readonly SavedClip[];
}

/** A bone's local transform. */
export interface SavedBone {
  readonly index: number;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly scaling: Vec3;
}

const lengths = numbers<Vec3>(3, 1e9);
const switches = is.listOf(is.whole(0, 255));

export const checkSavedModel = savedRecord<SavedModel>({
  fingerprint: count,
  worlds: is.listOf(count),
  bones: is.listOf(
    savedRecord<SavedBone>({
      index: count,
      position: lengths,
      rotation: numbers(4, Number.MAX_VALUE),
      scaling: lengths,
    }),
  ),
  morphWeights: is.listOf(is.between(-Infinity, Infinity)),
  ikSolverStates: switches,
  rigidBodyStates: switches,
  appliedBodyStates: switches,
  wasPaused: optional(is.flag),
  swayingParts: optional(count),
  gazes: optional(is.listOf(checkHookState)),
  clips: optional(is.listOf(checkSavedClip)),
});

/** Throws unless a saved model is the one that would be saved as `present`. */
export function checkSameModel(name: string, boneCount: number, present: SavedModel, saved: SavedModel): void {
  const lists = ["morphWeights", "ikSolverStates", "rigidBodyStates", "appliedBodyStates"] as const;
  if (saved.fingerprint !== present.fingerprint) throw foreign(`the model ${name} has other bones`);
  if (saved.worlds.join() !== present.worlds.join())
    throw foreign(`the model ${name} was created with other physics options`);
  if (lists.some((list) => saved[list].length !== present[list].length))
    throw foreign(`the model ${name} has other morphs, IK chains or bodies`);
  const [had, has] = [saved.swayingParts ?? 0, present.swayingParts ?? 0];
  if (had !== has) throw foreign(`the model ${name} had ${had} of its parts made with sway, and has ${has}`);
  if (saved.bones.some(({ index }) => index >= boneCount)) throw damaged("a bone is missing");
}
