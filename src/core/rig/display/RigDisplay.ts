import type { ArchivePointer, KernelExports, RigDisplaySimPointer } from "../../../wasm/exports.generated.js";
import { Rigging } from "../../skeleton/Hierarchy.js";
import { NO_BONE } from "../../skeleton/SkeletonDef.js";
import type { KernelRig } from "../KernelRig.js";
import { BODY, JOINT } from "../RigTable.js";
import { followsBone } from "../roles.js";
import type { RigTuning } from "../tuning/RigTuning.js";

/** The half of a rig that turns results into the pose on screen. It queues no command. See assembly/rig/display. */
export class RigDisplay {
  private readonly rig: KernelRig;
  private readonly tuning: RigTuning;
  private readonly kernel: KernelExports;
  private readonly pointer: RigDisplaySimPointer;

  constructor(rig: KernelRig, tuning: RigTuning) {
    this.tuning = tuning;
    this.rig = rig;
    this.kernel = rig.kernel.exports;
    this.pointer = this.kernel.createRigDisplay(rig.pointer);
    this.followRoles();
  }

  /** Places the simulated bones in the skeleton's shown layer. The frame must be classified, and have results. */
  compose(): void {
    this.kernel.composeRig(this.pointer, this.rig.world.channel.front.pointer);
    if (this.tuning.isInUse) this.tuning.blend();
  }

  /** Places the simulated bones as they were last composed, each chain carried along by its anchor. */
  carry(): void {
    this.kernel.carryRig(this.pointer);
    if (this.tuning.isInUse) this.tuning.blend();
  }

  /** Whether the results that were last composed are not outdated. */
  get isCurrent(): boolean {
    return !!this.kernel.isPictureCurrent(this.pointer);
  }

  /** Notes that newer results are wanted. Until then the picture is carried along, unless it is dropped. */
  outdate(isDropped = false): void {
    this.kernel.outdatePicture(this.pointer, isDropped);
  }

  /** Call it before the rig's roles change. */
  rebase(): void {
    this.kernel.rebasePicture(this.pointer);
  }

  /** Ends a frame that has been submitted. */
  finishFrame(): void {
    this.kernel.finishRigDisplay(this.pointer);
  }

  /** The address of the `Transform` at which a body is on screen, in the world. */
  shownPose(body: number): number {
    const isOnItsBone = followsBone(this.rig.roles[body]) || this.tuning.isBlended(body);
    return this.kernel.shownBodyPose(this.pointer, body, !isOnItsBone);
  }

  /** Starts the filter afresh. */
  reset(): void {
    this.kernel.resetRigDisplay(this.pointer);
  }

  /** Call it after the rig's roles have changed. */
  followRoles(): void {
    const { def, skeleton, permanentAnchors, isAllAnchors } = this.rig;
    this.kernel.fitDisplayToRoles(this.pointer, permanentAnchors.length);
    // A model's copy in another world has no say in what follows physics on screen.
    if (isAllAnchors) return;
    const { bodyRows, jointRows } = def;
    const rigging = new Uint8Array(skeleton.def.bones.length);
    const isJointed = new Uint8Array(def.bodyCount);
    for (let at = 0; at < jointRows.length; at += JOINT.length)
      isJointed[jointRows[at + JOINT.a]] = isJointed[jointRows[at + JOINT.b]] = 1;
    for (let body = 0, at = 0; at < bodyRows.length; body++, at += BODY.length) {
      const bone = bodyRows[at + BODY.bone];
      if (bone === NO_BONE) continue;
      if (!bodyRows[at + BODY.followsBone]) rigging[bone] |= Rigging.simulated;
      // A bone whose anchor holds a joint is pinned: the chain hangs from its animated pose, and must not look torn off.
      else if (isJointed[body]) rigging[bone] |= Rigging.pinned;
    }
    skeleton.setRigging(this, rigging);
  }

  /** Starts the corrections afresh in mid-motion. The anchors must have their velocities. */
  restart(): void {
    this.kernel.restartRigDisplay(this.pointer);
  }

  serialize(archive: ArchivePointer): void {
    this.kernel.serializeRigDisplay(this.pointer, archive);
  }

  dispose(): void {
    if (this.rig.host) this.rig.skeleton.setRigging(this, undefined);
    this.kernel.releaseRigDisplay(this.pointer);
  }
}
