// A rig as a snapshot holds it. Its bodies' poses and velocities are saved with those of the world's other bodies.
// The durable part says nothing of the corrections: they start afresh from the motion of the root and the anchors.
import { RIG_BODY_SETTINGS, type RigBodySettings } from "../../rigid/RigBody.js";
import type { BulletParts } from "../../solver/bulletBodies.js";
import { MAX_BODIES, MAX_JOINTS, MAX_SHAPES } from "../../solver/limits.js";
import {
  count,
  indexBelow,
  indicesBelow,
  optional,
  savedRecord,
  someRecord,
  withLength,
} from "../../solver/snapshot/checks.js";
import type { DurableState } from "../../solver/snapshot/DurableState.js";
import { counted, foreign } from "../../solver/snapshot/errors.js";
import { type Parts, fingerprintOf } from "../../solver/snapshot/parts.js";
import * as rows from "../../solver/snapshot/rows.js";
import type { World } from "../../solver/World.js";
import * as is from "../../support/checks.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { type BodyDef, BodyState, DurableRoot } from "../../wasm/records.generated.js";
import type { ExactAttachment, SavedAttachment } from "./Attachment.js";
import type { SavedResets } from "./ResetSchedule.js";
import type { Rig } from "./Rig.js";
import type { RigDef } from "./RigDef.js";
import { type Role, assignRoles } from "./roles.js";
import { type SavedTune, checkSavedTuning } from "./tuning/savedTuning.js";

export interface SavedRig extends SavedResets {
  /** The fingerprint of the rig's bodies and joints. */
  readonly fingerprint: number;
  /** One for each body. */
  readonly responses: readonly RigBodySettings[];
  /** The simulated bodies that are switched off, and those that will be at the next frame if that is to change. */
  readonly switchedOff: Int32Array;
  readonly nextSwitchedOff: Int32Array | null;
  /** The root's pose and velocity in the last frame, and how far a change of the world's origin has moved it since. */
  readonly rootPose: Float32Array;
  readonly rootVelocity: Float32Array;
  readonly originShift: Float32Array;
  /** The bodies that follow their bones, and a row for each: its pose and velocity in the last frame. */
  readonly anchors: Int32Array;
  readonly anchorPoses: Float32Array;
  readonly anchorVelocities: Float32Array;
  readonly tuning?: readonly SavedTune[];
  readonly garments: readonly SavedAttachment[];
}

export interface ExactRig {
  readonly parts: BulletParts;
  readonly garments: readonly ExactAttachment[];
}

/** What a rig keeps to itself, and tells only a snapshot. */
export interface RigStatus {
  readonly roles: readonly Role[];
  readonly nextRoles: readonly Role[] | undefined;
  readonly resets: SavedResets;
}

/** The last frame before a snapshot. */
export interface LastFrame {
  /** Seconds. */
  readonly length: number;
  /** Its last step started after it, so the anchors' poses in that step were predicted. */
  readonly wasPredicted: boolean;
}

export type PendingRig = Parts<(state: DurableState) => SavedRig, ExactRig>;

export function saveRig(rig: Rig, world: World, { roles, nextRoles, resets }: RigStatus): PendingRig {
  const { kernel } = world.channel;
  const root = DurableRoot.read(kernel.view, kernel.exports.rigRootAddress(rig.pointer));
  const anchors = anchorsOf(roles);
  const motions = anchors.map((_, i) =>
    BodyState.read(kernel.view, kernel.exports.anchorMotionAddress(rig.pointer, i)),
  );
  const garments = rig.attachments.map((attachment) => attachment.save());
  const known = {
    fingerprint: fingerprintOfRig(rig.def),
    responses: rig.parts.bodies.map((id) => {
      const { windResponse, fieldResponse } = world.bodies.get(id) as BodyDef;
      return { windResponse, fieldResponse };
    }),
    switchedOff: switchedOffIn(roles),
    nextSwitchedOff: nextRoles ? switchedOffIn(nextRoles) : null,
    ...resets,
    tuning: rig.tuning.save(),
    rootPose: rows.packPoses([root.motion.pose]),
    rootVelocity: rows.packVelocities([root.motion.velocity]),
    originShift: rows.packNumbers(root.originShift),
    anchors: Int32Array.from(anchors),
    anchorPoses: rows.packPoses(motions.map(({ pose }) => pose)),
    anchorVelocities: rows.packVelocities(motions.map(({ velocity }) => velocity)),
  };
  return {
    durable: (state) => ({ ...known, garments: garments.map(({ durable }) => durable(state)) }),
    exact: { parts: rig.parts, garments: garments.map(({ exact }) => exact) },
  };
}

/** Returns the roles that a rig's bodies have while these are switched off. */
export function rolesWithout({ def, skeleton }: Rig, switchedOff: Int32Array): Role[] {
  const states = new Uint8Array(def.bodies.length).fill(1);
  for (const body of switchedOff) states[body] = 0;
  return assignRoles(def, skeleton.hierarchy, states);
}

/** Gives the kernel the saved motion of a rig's root and anchors. The bodies must have their saved roles. */
export function resumeRigMotion(rig: Rig, kernel: Kernel, saved: SavedRig): void {
  const { exports } = kernel;
  const rowOf = new Map(Array.from(saved.anchors, (body, row) => [body, row]));
  anchorsOf(rolesWithout(rig, saved.switchedOff)).forEach((body, anchor) => {
    const row = rowOf.get(body);
    if (row === undefined) return;
    const motion = {
      pose: rows.poseAt(saved.anchorPoses, row),
      velocity: rows.velocityAt(saved.anchorVelocities, row),
    };
    BodyState.write(kernel.view, exports.anchorMotionAddress(rig.pointer, anchor), motion);
    exports.resumeAnchor(rig.pointer, anchor);
  });
  const root = {
    motion: { pose: rows.poseAt(saved.rootPose, 0), velocity: rows.velocityAt(saved.rootVelocity, 0) },
    originShift: rows.vectorAt(saved.originShift, 0),
  };
  DurableRoot.write(kernel.view, exports.rigRootAddress(rig.pointer), root);
  exports.resumeRigRoot(rig.pointer);
}

/** Returns the check of what has been saved of this rig, whose model has this name. */
export function checkSavedRig({ def, attachments }: Rig, model: string): is.Check<SavedRig> {
  const bodies = indicesBelow(def.bodies.length);
  return (name, saved) => {
    checkSameBodies(model, count(`${name}.fingerprint`, someRecord(name, saved).fingerprint), def);
    const anchorCount = bodies(`${name}.anchors`, saved.anchors).length;
    return savedRecord<SavedRig>({
      fingerprint: count,
      responses: (name, list) =>
        withLength(name, is.listOf(savedRecord(RIG_BODY_SETTINGS))(name, list), def.bodies.length),
      switchedOff: bodies,
      nextSwitchedOff: is.orNull(bodies),
      awaitsReset: is.flag,
      awaitsRestart: optional(is.flag),
      hasLeapt: is.flag,
      hasLeaptFar: optional(is.flag),
      rootPose: rows.poseRows(1),
      rootVelocity: rows.velocityRows(1),
      originShift: rows.vectorRows(1),
      anchors: bodies,
      anchorPoses: rows.poseRows(anchorCount),
      anchorVelocities: rows.velocityRows(anchorCount),
      tuning: optional(checkSavedTuning(def)),
      garments: (name, list) => {
        const garments = is.listOf<SavedAttachment>(someRecord)(name, list);
        checkSameGarments(model, garments, attachments);
        return garments.map((garment, i) => attachments[i].checkSaved(`${name}[${i}]`, garment));
      },
    })(name, saved);
  };
}

/** Throws unless a saved fingerprint is that of a model's present rig. */
export function checkSameBodies(model: string, fingerprint: number, def: RigDef): void {
  if (fingerprint !== fingerprintOfRig(def))
    throw foreign(`the model ${model} has other bodies or joints, or another size beside those in its world`);
}

/** Throws unless the saved garments of a model are its present ones. */
export function checkSameGarments(
  model: string,
  saved: readonly SavedAttachment[],
  present: readonly SavedAttachment[],
): void {
  if (saved.length !== present.length)
    throw foreign(`the model ${model} had ${counted(saved, "garment")}, and has ${present.length}`);
  if (saved.some(({ fingerprint }, i) => fingerprint !== present[i].fingerprint))
    throw foreign(`the model ${model} has other garments`);
}

export function checkExactRig({ parts, attachments }: Rig): is.Check<ExactRig> {
  const ids =
    ({ length }: readonly number[], limit: number): is.Check<readonly number[]> =>
    (name, list) =>
      withLength(name, is.listOf(indexBelow(limit))(name, list), length);
  return savedRecord<ExactRig>({
    parts: savedRecord<BulletParts>({
      bodies: ids(parts.bodies, MAX_BODIES),
      colliders: ids(parts.colliders, MAX_SHAPES),
      joints: ids(parts.joints, MAX_JOINTS),
    }),
    garments: (name, list) =>
      withLength(name, is.listOf<ExactAttachment>(is.anything)(name, list), attachments.length).map((exact, i) =>
        attachments[i].checkExact(`${name}[${i}]`, exact),
      ),
  });
}

/** Snapshots of every format hold this number, so what goes into it must never change. */
function fingerprintOfRig({ bodies, joints }: RigDef): number {
  const outline = bodies.map(({ name, bone, isAnchor, pose }) => [
    name,
    bone,
    isAnchor,
    pose.position.map(Math.fround),
  ]);
  // Format 1 was written by a version that left PMX 2.1's joints out.
  return fingerprintOf([
    outline,
    joints
      .filter(({ isOfPmx21 }) => !isOfPmx21)
      .map(({ a, b }) => `${a} ${b}`)
      .sort(),
  ]);
}

/** Returns the bodies that follow their bones, in the order of the kernel's anchors. */
function anchorsOf(roles: readonly Role[]): number[] {
  return [...bodiesIn(roles, "anchor"), ...bodiesIn(roles, "held")];
}

function switchedOffIn(roles: readonly Role[]): Int32Array {
  return Int32Array.from(bodiesIn(roles, "held", "steered"));
}

function bodiesIn(roles: readonly Role[], ...wanted: Role[]): number[] {
  return [...roles.keys()].filter((body) => wanted.includes(roles[body]));
}
