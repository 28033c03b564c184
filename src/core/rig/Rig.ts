import { type BulletParts, changeBulletBody, liftBulletParts } from "../../solver/bulletBodies.js";
import type { ClothState } from "../../solver/snapshot/DurableState.js";
import type { World } from "../../solver/World.js";
import type { Transform } from "../../support/tuples.js";
import type { ArchivePointer, KernelExports, RigSimPointer } from "../../wasm/exports.generated.js";
import type { Root } from "../skeleton/Root.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { Attachment } from "./Attachment.js";
import type { Corrections } from "./Corrections.js";
import { RigDisplay } from "./display/RigDisplay.js";
import type { DivergenceGuard } from "./input/DivergenceGuard.js";
import { preRoll } from "./input/preRoll.js";
import { RigInput } from "./input/RigInput.js";
import { KernelRig } from "./KernelRig.js";
import type { RigDef } from "./RigDef.js";
import { type Role, assignRoles } from "./roles.js";
import {
  type ExactRig,
  type LastFrame,
  type PendingRig,
  type SavedRig,
  resumeRigMotion,
  rolesWithout,
  saveRig,
} from "./savedRig.js";

/** What is the same, in one frame, for all the rigs of a world. Lengths are in the world's units. */
export interface WorldFrame {
  /** The time of display, on the clock of the world's steps (s). */
  now: number;
  /** The simulated time since the last frame (s). */
  elapsed: number;
  /** −∞ if there is no floor. */
  floorHeight: number;
  /** At the height of a gust (per second). */
  windSpeed: number;
}

/**
 * A model's bodies and joints in one world. It owns the corrections, in two halves: `RigInput` turns the final pose of
 * a frame into commands, and `RigDisplay` turns results into the pose on screen. Others only report what has happened.
 */
export class Rig {
  readonly root: Root;
  /** The batch that brings the rig's bodies to the solver. */
  readonly firstBatch: number;
  /** Replaced and never changed, since an app may add or remove one in the middle of a frame. */
  attachments: readonly Attachment[] = [];
  /** Whether the rig's model is paused. */
  isPaused = false;
  readonly #world: World;
  readonly #kernel: KernelExports;
  readonly #kernelRig: KernelRig;
  readonly #input: RigInput;
  readonly #display: RigDisplay;
  /** The roles that the next submit gives the bodies, if the app has switched any. */
  #nextRoles: readonly Role[] | undefined;
  /** The batch that holds the last reset, or Infinity while one is due. Until the front buffer has it, bones stay as animated. */
  #resetBatch = Infinity;
  /** The batch that holds the last pre-roll. */
  #preRollBatch = 0;
  /** The animation has leapt since the last submit. */
  #hasLeapt = false;
  /** Whether any frame has composed the rig, and whether any has submitted it. A listener may add a rig after either. */
  #isComposed = false;
  #isSubmitted = false;

  constructor(def: RigDef, skeleton: KernelSkeleton, root: Root, world: World) {
    world.bodies.checkRoom(def.bodies.length);
    world.colliders.checkRoom(def.bodies.length);
    world.springJoints.checkRoom(def.joints.length);
    this.firstBatch = world.channel.openBatch;
    this.root = root;
    this.#world = world;
    this.#kernel = world.channel.kernel.exports;
    this.#kernelRig = new KernelRig(def, skeleton, world);
    this.#input = new RigInput(this.#kernelRig);
    this.#display = new RigDisplay(this.#kernelRig);
  }

  /** The rig as the solver has it, after the corrections of its definition. */
  get def(): RigDef {
    return this.#kernelRig.def;
  }

  get skeleton(): KernelSkeleton {
    return this.#kernelRig.skeleton;
  }

  get pointer(): RigSimPointer {
    return this.#kernelRig.pointer;
  }

  /** The ids of the rig's bodies, colliders and joints in the world. Bodies are in the order of `def`. */
  get parts(): BulletParts {
    return this.#kernelRig.parts;
  }

  get corrections(): Corrections {
    return this.#kernelRig.corrections;
  }

  get divergenceGuard(): DivergenceGuard {
    return this.#input.divergenceGuard;
  }

  /** Whether the rig is made of anchors alone, as is a model's copy in another's world. */
  get isAllAnchors(): boolean {
    return this.#kernelRig.isAllAnchors;
  }

  /** Whether the next submit puts the bodies back at their animated poses. */
  get awaitsReset(): boolean {
    return this.#resetBatch === Infinity;
  }

  /** Whether the front buffer has the rig as it has been since its last reset. */
  get #hasResults(): boolean {
    return this.#world.channel.frontBatch >= this.#resetBatch;
  }

  attach(attachment: Attachment): void {
    this.attachments = [...this.attachments, attachment];
  }

  /** Disposes the attachment, if it is still attached. */
  detach(attachment: Attachment): void {
    if (!this.attachments.includes(attachment)) return;
    this.attachments = this.attachments.filter((other) => other !== attachment);
    attachment.dispose();
  }

  /** Restarts the wait for sleep. */
  wake(): void {
    this.#input.wake();
  }

  requestReset(): void {
    this.#resetBatch = Infinity;
  }

  /** Takes `rigidBodyStates`. The bodies change over at the next submit. */
  switchBodies(states: Uint8Array): void {
    this.#nextRoles = assignRoles(this.def, this.skeleton.hierarchy, states);
  }

  /** Sets where the model's root is in the world. */
  placeRoot(x: number, y: number, z: number): void {
    const { rotation } = this.root;
    this.#kernel.setRigRoot(this.pointer, x, y, z, rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  /** Reports that a change of the world's origin or unit has moved the root by this much in the world. */
  reportOriginShift(shift: ArrayLike<number>): void {
    this.#kernel.reportOriginShift(this.pointer, shift[0], shift[1], shift[2]);
  }

  /** Reports that the animation's speed has changed by this share. */
  reportPlaybackSpeedChange(share: number): void {
    this.#kernel.reportPlaybackSpeedChange(this.pointer, share);
  }

  /** Reports that the next pose has another source than the last, such as a new motion. */
  reportPoseReplaced(): void {
    this.#kernel.reportPoseReplaced(this.pointer);
  }

  /** Reports a leap of the animation. If the next pose is far from the last, the rig is reset. */
  reportLeap(): void {
    this.#hasLeapt = true;
    this.reportPoseReplaced();
  }

  /** Reports a force or an impulse on a body of the world, or a floor that has moved. */
  reportPush(): void {
    this.wake();
    this.#kernel.reportPush(this.pointer);
  }

  /** Call it when the world's settings have changed. */
  followSettings(): void {
    this.#kernelRig.followTimeStep();
  }

  /** Whether the rig can do without this frame's steps. Cloth never stops, so a rig with a garment never can. */
  canSleep(): boolean {
    const isBusy = this.awaitsReset || this.attachments.length > 0 || this.#nextRoles !== undefined;
    return !isBusy && this.#input.canSleep();
  }

  /** Places the simulated bones in the skeleton's shown layer. A frame calls it again after a hook has moved a bone. */
  compose(frame: WorldFrame): void {
    this.#isComposed = true;
    if (!this.#hasResults) return;
    this.#classify(frame);
    this.#display.compose();
  }

  /** The address of the `Transform` at which a body is on screen, in the world; or 0 before the first frame. */
  shownPose(body: number): number {
    return this.#isComposed ? this.#display.shownPose(body, this.#hasResults) : 0;
  }

  /** The names of bodies that have run away from their anchors, if any. The next submit puts their chains back. */
  findRunaways(frame: WorldFrame): string[] | undefined {
    return this.#hasResults ? this.divergenceGuard.check(frame.elapsed) : undefined;
  }

  /** Records the final pose of a frame, and queues all that must come before its steps. */
  submit(frame: WorldFrame): void {
    if (this.#hasLeapt && this.#kernel.isResetWorthwhile(this.pointer)) this.requestReset();
    this.#hasLeapt = false;
    // Placing the bodies now lets this frame's steps start soundly. `reset` places them again after those steps.
    if (this.awaitsReset) this.#placeBodies();
    if (this.#nextRoles) this.#changeRoles(this.#nextRoles);
    this.#nextRoles = undefined;
    this.#isSubmitted = true;
    this.#classify(frame);
    this.#input.submit(this.#hasResults);
    this.#display.finishFrame();
    for (let i = 0; i < this.attachments.length; i++) this.attachments[i].sample();
  }

  /** Within a step: moves the anchors to where they were this far between the last frame and this one. */
  moveAnchors(fraction: number): void {
    if (!this.#isSubmitted) return;
    this.#input.moveAnchors(fraction);
    for (let i = 0; i < this.attachments.length; i++) this.attachments[i].move(fraction);
  }

  /** Puts the bodies at their animated poses, pre-rolls them for this long (s), and shows them from then on. */
  reset(preRollTime: number, frame: WorldFrame): void {
    const { openBatch } = this.#world.channel;
    this.#placeBodies();
    // An app that resets in every frame must not pile up pre-rolls for a busy worker. It then waits for the next batch.
    if (this.#preRollBatch === openBatch) return;
    this.#preRollBatch = openBatch;
    preRoll(this.#kernelRig, preRollTime, frame.floorHeight);
    for (const attachment of this.attachments) attachment.reset();
    this.#resetBatch = openBatch;
  }

  /** After the world was built anew: goes on from the front buffer, or else starts afresh. */
  recover(trustsFront: boolean): void {
    if (trustsFront && this.#hasResults) {
      this.#input.resume();
      for (const attachment of this.attachments) attachment.resume();
    } else {
      this.#placeBodies();
      this.requestReset();
    }
  }

  save(): PendingRig {
    return saveRig(this, this.#world, {
      roles: this.#kernelRig.roles,
      nextRoles: this.#nextRoles,
      hasLeapt: this.#hasLeapt,
    });
  }

  /** Leaves the world, and returns the function that comes back as saved, under the ids of an exact part if there is one. */
  lift(): (saved: SavedRig, exact: ExactRig | undefined) => void {
    const restoreAttachments = this.attachments.map((attachment) => attachment.lift());
    const putBack = liftBulletParts(this.#world, this.parts);
    return (saved, exact) => {
      putBack((this.#kernelRig.parts = exact?.parts ?? this.parts));
      this.followSettings();
      this.divergenceGuard.reset();
      this.parts.bodies.forEach((id, body) => {
        this.#kernel.renumberRigBody(this.pointer, body, id);
        changeBulletBody(this.#world, id, saved.responses[body]);
      });
      this.#changeRoles(rolesWithout(this, saved.switchedOff));
      this.#nextRoles = saved.nextSwitchedOff ? rolesWithout(this, saved.nextSwitchedOff) : undefined;
      this.#resetBatch = saved.awaitsReset ? Infinity : this.#world.channel.openBatch;
      this.#hasLeapt = saved.hasLeapt;
      this.#isComposed = false;
      const isAllOn = (saved.nextSwitchedOff ?? saved.switchedOff).length === 0;
      if (!this.isAllAnchors) this.#kernel.skipSimulatedIkChains(this.skeleton.pointer, isAllOn);
      restoreAttachments.forEach((restore, i) => restore(saved.garments[i], exact?.garments[i]));
    };
  }

  /** After `lift`, goes on without an exact part. It takes the bodies' poses by id, and returns the cloths' state. */
  resumeSaved(saved: SavedRig, lastFrame: LastFrame, poses: ReadonlyMap<number, Transform>): ClothState[] {
    resumeRigMotion(this, this.#world.channel.kernel, saved);
    this.#input.restart(lastFrame.length, lastFrame.wasPredicted);
    this.#display.restart();
    // Whatever abrupt motion came before the snapshot is no longer known, so the picture is guarded as after any.
    this.reportPoseReplaced();
    return this.attachments.map((attachment, i) => attachment.resumeSaved(saved.garments[i], poses));
  }

  /** Saves or loads what the main thread's kernel knows of the rig. */
  serialize(archive: ArchivePointer): void {
    this.#kernel.serializeRig(this.pointer, archive);
    this.#input.serialize(archive);
    this.#display.serialize(archive);
    for (const attachment of this.attachments) attachment.serialize(archive);
  }

  dispose(): void {
    for (const attachment of this.attachments) this.detach(attachment);
    this.#display.dispose();
    this.#input.dispose();
    this.#kernelRig.dispose();
  }

  #classify({ now, elapsed, floorHeight, windSpeed }: WorldFrame): void {
    const front = this.#world.channel.front.pointer;
    this.#kernel.classifyFrame(this.pointer, front, this.#hasResults, now, elapsed, floorHeight, windSpeed);
  }

  #placeBodies(): void {
    this.#input.placeBodies();
    this.#display.reset();
  }

  #changeRoles(roles: readonly Role[]): void {
    this.#input.changeRoles(roles);
    this.#display.followRoles();
  }
}
