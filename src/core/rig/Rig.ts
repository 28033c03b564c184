import { type BulletParts, changeBulletBody, liftBulletParts } from "../../solver/bulletBodies.js";
import type { SimulatedCloth } from "../../solver/SimulatedCloth.js";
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
import { preRoll, preRollCloths } from "./input/preRoll.js";
import { RigInput } from "./input/RigInput.js";
import { KernelRig } from "./KernelRig.js";
import { type Leap, ResetSchedule } from "./ResetSchedule.js";
import type { RigTable } from "./RigTable.js";
import { type Role, assignRoles, isAsInFile } from "./roles.js";
import {
  type ExactRig,
  type LastFrame,
  type PendingRig,
  type SavedRig,
  resumeRigMotion,
  rolesWithout,
  saveRig,
} from "./savedRig.js";
import { RigTuning } from "./tuning/RigTuning.js";
import type { WorldFrame } from "./WorldFrame.js";

/**
 * A model's bodies and joints in one world. It owns the corrections, in two halves: `RigInput` turns the final pose of
 * a frame into commands, and `RigDisplay` turns results into the pose on screen. Others only report what has happened.
 */
export class Rig {
  readonly root: Root;
  readonly tuning: RigTuning;
  readonly skeleton: KernelSkeleton;
  readonly pointer: RigSimPointer;
  readonly divergenceGuard: DivergenceGuard;
  /** The batch that brings the rig's bodies to the solver. */
  readonly firstBatch: number;
  /** Replaced and never changed, since an app may add or remove one in the middle of a frame. */
  attachments: readonly Attachment[] = [];
  /** Whether the rig's model is paused. */
  isPaused = false;
  /** Whether post-swap hooks have yet to give this frame's pose its last changes. */
  awaitsHooks = false;
  /** Is called before the picture is read, which a frame may have put off composing. */
  onPictureRead: (() => void) | undefined;
  private readonly world: World;
  private readonly kernel: KernelExports;
  private readonly kernelRig: KernelRig;
  private readonly input: RigInput;
  private readonly display: RigDisplay;
  /** The roles that the next submit gives the bodies, if the app has switched any. */
  private nextRoles: readonly Role[] | undefined;
  private readonly resets = new ResetSchedule();
  /** Whether any frame has composed the rig, and whether any has submitted it. A listener may add a rig after either. */
  private isComposed = false;
  private isSubmitted = false;
  /** The front batch by which this frame has been classified, or NaN if anything has been reported since. */
  private classifiedBatch = NaN;

  /** @param host The model's own rig, if this one is added to it. */
  constructor(def: RigTable, skeleton: KernelSkeleton, root: Root, world: World, host?: Rig) {
    world.bodies.checkRoom(def.bodyCount);
    world.colliders.checkRoom(def.bodyCount);
    world.springJoints.checkRoom(def.jointCount);
    this.firstBatch = world.channel.openBatch;
    this.root = root;
    this.world = world;
    this.kernel = world.channel.kernel.exports;
    this.kernelRig = new KernelRig(def, skeleton, world, host && host.kernelRig);
    this.tuning = new RigTuning(this.kernelRig, () => this.wake());
    this.input = new RigInput(this.kernelRig, this.tuning);
    this.display = new RigDisplay(this.kernelRig, this.tuning);
    this.skeleton = skeleton;
    this.pointer = this.kernelRig.pointer;
    this.divergenceGuard = this.input.divergenceGuard;
    this.chooseIk();
  }

  /** The rig as the solver has it, after the corrections of its definition. */
  get def(): RigTable {
    return this.kernelRig.def;
  }

  /** The ids of the rig's bodies, colliders and joints in the world. Bodies are in the order of `def`. */
  get parts(): BulletParts {
    return this.kernelRig.parts;
  }

  get corrections(): Corrections {
    return this.kernelRig.corrections;
  }

  /** Whether the rig is made of anchors alone, as is a model's copy in another's world. */
  get isAllAnchors(): boolean {
    return this.kernelRig.isAllAnchors;
  }

  /** Whether the next submit puts the bodies back at their animated poses. */
  get awaitsReset(): boolean {
    return this.resets.isDue;
  }

  /** Whether the front buffer has the rig as it has been since its last reset. */
  private get hasResults(): boolean {
    return this.world.channel.frontBatch >= this.resets.batch;
  }

  /** Whether the reset that is due is to owe nothing to the past, so that the world's clock must start over with it. */
  get awaitsRestart(): boolean {
    return this.resets.isRestart;
  }

  /** Whether the picture is of results that came after the last reset. */
  get isPictureCurrent(): boolean {
    return this.display.isCurrent;
  }

  /** Whether the frame that has just run should be drawn anew once the solver has caught up. */
  get isSettling(): boolean {
    if (this.isPaused || !this.isSubmitted || this.awaitsReset) return false;
    return !this.isPictureCurrent || this.attachments.some(({ isSettling }) => isSettling);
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
    this.classifiedBatch = NaN;
    this.input.wake();
  }

  /** @param isAutomatic Whether a leap is the cause, in which case the pre-roll may wait for the end of a drag. */
  requestReset(isAutomatic = false): void {
    this.classifiedBatch = NaN;
    this.resets.request(isAutomatic);
    this.display.outdate();
    for (const attachment of this.attachments) attachment.requestReset();
    this.chooseIk();
  }

  /** Asks for a reset that forgets everything. */
  requestRestart(): void {
    this.resets.isRestart = true;
    this.tuning.advance(Infinity);
    this.requestReset();
  }

  /** Notes that the picture is of results that came too early for the frame. */
  outdatePicture(): void {
    this.display.outdate();
    for (const attachment of this.attachments) attachment.outdatePicture();
  }

  /** Takes `rigidBodyStates`. The bodies change over at the next submit. */
  switchBodies(states: Uint8Array): void {
    this.nextRoles = assignRoles(this.def, this.skeleton.hierarchy, states);
    this.chooseIk();
  }

  /** Sets where the model's root is in the world. */
  placeRoot(x: number, y: number, z: number): void {
    const { rotation } = this.root;
    this.kernel.setRigRoot(this.pointer, x, y, z, rotation[0], rotation[1], rotation[2], rotation[3]);
  }

  /** Reports that a change of the world's origin or unit has moved the root by this much in the world. */
  reportOriginShift(shift: ArrayLike<number>): void {
    this.kernel.reportOriginShift(this.pointer, shift[0], shift[1], shift[2]);
  }

  /** Reports that the animation's speed has changed by this share. */
  reportPlaybackSpeedChange(share: number): void {
    this.classifiedBatch = NaN;
    this.kernel.reportPlaybackSpeedChange(this.pointer, share);
  }

  /** Reports that the next pose has another source than the last, such as a new motion. */
  reportPoseReplaced(): void {
    this.classifiedBatch = NaN;
    this.kernel.reportPoseReplaced(this.pointer);
  }

  /** Reports a leap of the animation. If the next pose is far from the last, the rig is reset. */
  reportLeap(leap: Leap): void {
    this.resets.reportLeap(leap);
    this.reportPoseReplaced();
  }

  /** Reports a force or an impulse on a body of the world, or a floor that has moved. */
  reportPush(): void {
    this.wake();
    this.kernel.reportPush(this.pointer);
  }

  /** Call it when the world's settings have changed. */
  followSettings(): void {
    this.kernelRig.followTimeStep();
  }

  /** Whether the rig can do without this frame's steps. Cloth never stops, so a rig with a garment never can. */
  canSleep(): boolean {
    const isBusy = this.resets.isDue || this.attachments.length > 0 || this.nextRoles !== undefined;
    return !isBusy && this.input.canSleep(!this.awaitsHooks);
  }

  /** Opens a frame of this length (s), once the root is placed and before the world's clock moves. */
  beginFrame({ isInstant, isStepped }: WorldFrame, seconds: number): void {
    this.classifiedBatch = NaN;
    this.kernel.filterRigRoot(this.pointer, isInstant ? 0 : seconds);
    if (this.kernelRig.def.hasMotors) this.wake();
    if (this.tuning.isInUse && !isInstant && !this.isPaused) this.tuning.advance(seconds);
    if (!isInstant && this.resets.isProvisional) this.requestReset();
    if (!isStepped || !this.awaitsRestart || !this.awaitsReset) return;
    // Nobody will see this picture but the hooks, which would pass the past on to what follows.
    this.display.outdate(true);
    for (const attachment of this.attachments) attachment.dropPicture();
  }

  /** Places the simulated bones in the skeleton's shown layer. A frame calls it again after a hook has moved a bone. */
  compose(frame: WorldFrame): void {
    this.isComposed = true;
    if (!this.hasResults || (frame.isInstant && this.isPictureCurrent)) return this.display.carry();
    this.classify(frame, true);
    this.classifiedBatch = this.world.channel.frontBatch;
    this.display.compose();
  }

  /** The address of the `Transform` at which a body is on screen, in the world; or 0 before the first frame. */
  shownPose(body: number): number {
    this.onPictureRead?.();
    return this.isComposed ? this.display.shownPose(body) : 0;
  }

  /** The names of bodies that have run away from their anchors, if any. The next submit puts their chains back. */
  findRunaways(frame: WorldFrame): string[] | undefined {
    return this.hasResults ? this.divergenceGuard.check(frame.elapsed) : undefined;
  }

  /** Records the final pose of a frame, and queues all that must come before its steps. */
  submit(frame: WorldFrame): void {
    const { leap } = this.resets;
    if (leap !== null && this.isDisplaced(leap, frame.elapsed)) this.requestReset(true);
    this.resets.advance(frame);
    if (frame.isInstant && !this.awaitsReset) return this.resetAttachments(frame);
    // Placing the bodies now lets this frame's steps start soundly. `reset` places them again after those steps.
    if (this.resets.isDue) this.placeBodies();
    if (this.nextRoles) this.changeRoles(this.nextRoles, frame.elapsed);
    this.isSubmitted = true;
    const hasResults = this.hasResults;
    if (this.classifiedBatch !== this.world.channel.frontBatch) this.classify(frame, hasResults);
    this.input.submit(hasResults);
    this.display.finishFrame();
    if (this.attachments.length > 0) this.resetAttachments(frame);
    for (let i = 0; i < this.attachments.length; i++) this.attachments[i].sample();
  }

  /** Makes those of the attachments' resets that are due. They must have been posed in this frame. */
  resetAttachments({ isInstant, settlingTime }: WorldFrame): void {
    let cloths: SimulatedCloth[] | undefined;
    for (let i = 0; i < this.attachments.length; i++) {
      const cloth = this.attachments[i].makeReset(isInstant);
      if (cloth) (cloths ??= []).push(cloth);
    }
    if (cloths) preRollCloths(this.kernelRig, cloths, settlingTime);
  }

  /** Within a step: moves the anchors to where they were this far between the last frame and this one. */
  moveAnchors(fraction: number): void {
    if (!this.isSubmitted) return;
    this.input.moveAnchors(fraction);
    for (let i = 0; i < this.attachments.length; i++) this.attachments[i].move(fraction);
  }

  /** Puts the bodies at their animated poses and pre-rolls them, unless that has to wait. */
  reset(frame: WorldFrame): void {
    if (!this.resets.admit(this.world.channel.openBatch, frame.isInstant)) return;
    this.placeBodies();
    preRoll(this.kernelRig, this.tuning, frame);
  }

  /** After the world was built anew: goes on from the front buffer, or else starts afresh. */
  recover(trustsFront: boolean): void {
    if (trustsFront && this.hasResults) {
      this.input.resume();
      for (const attachment of this.attachments) attachment.resume();
    } else {
      this.placeBodies();
      this.requestReset();
    }
  }

  save(): PendingRig {
    return saveRig(this, this.world, {
      roles: this.kernelRig.roles,
      nextRoles: this.nextRoles,
      resets: this.resets.save(),
    });
  }

  /** Leaves the world, and returns the function that comes back as saved, under the ids of an exact part if there is one. */
  lift(): (saved: SavedRig, exact: ExactRig | undefined) => void {
    const restoreAttachments = this.attachments.map((attachment) => attachment.lift());
    const putBack = liftBulletParts(this.world, this.parts);
    return (saved, exact) => {
      putBack((this.kernelRig.parts = exact?.parts ?? this.parts));
      this.followSettings();
      this.divergenceGuard.reset();
      this.tuning.restore(saved.tuning);
      this.parts.bodies.forEach((id, body) => {
        this.kernel.renumberRigBody(this.pointer, body, id);
        changeBulletBody(this.world, id, saved.responses[body]);
      });
      this.changeRoles(rolesWithout(this, saved.switchedOff), 0);
      this.nextRoles = saved.nextSwitchedOff ? rolesWithout(this, saved.nextSwitchedOff) : undefined;
      this.resets.restore(saved, this.world.channel.openBatch);
      this.isComposed = false;
      this.chooseIk();
      restoreAttachments.forEach((restore, i) => restore(saved.garments[i], exact?.garments[i]));
      if (this.awaitsReset) for (const attachment of this.attachments) attachment.requestReset();
    };
  }

  /** After `lift`, goes on without an exact part. It takes the bodies' poses by id, and returns the cloths' state. */
  resumeSaved(saved: SavedRig, lastFrame: LastFrame, poses: ReadonlyMap<number, Transform>): ClothState[] {
    resumeRigMotion(this, this.world.channel.kernel, saved);
    this.input.restart(lastFrame.length, lastFrame.wasPredicted);
    this.display.restart();
    // Whatever abrupt motion came before the snapshot is no longer known, so the picture is guarded as after any.
    this.reportPoseReplaced();
    return this.attachments.map((attachment, i) => attachment.resumeSaved(saved.garments[i], poses));
  }

  /** Saves or loads what the main thread's kernel knows of the rig. */
  serialize(archive: ArchivePointer): void {
    this.kernel.serializeRig(this.pointer, archive);
    this.input.serialize(archive);
    this.display.serialize(archive);
    for (const attachment of this.attachments) attachment.serialize(archive);
  }

  dispose(): void {
    for (const attachment of this.attachments) this.detach(attachment);
    this.display.dispose();
    this.input.dispose();
    this.tuning.dispose();
    this.kernelRig.dispose();
  }

  private classify({ now, elapsed, floorHeight, windSpeed }: WorldFrame, hasResults: boolean): void {
    const front = this.world.channel.front.pointer;
    const load = this.tuning.loadOf(windSpeed);
    this.kernel.classifyFrame(this.pointer, front, hasResults, now, elapsed, floorHeight, load);
  }

  private isDisplaced(leap: Leap, elapsed: number): boolean {
    if (this.kernel.isResetWorthwhile(this.pointer, elapsed, leap === "far")) return true;
    return leap === "far" && this.attachments.some((attachment) => attachment.isDisplaced(elapsed));
  }

  private placeBodies(): void {
    this.input.placeBodies();
    this.display.outdate();
    this.display.reset();
  }

  private changeRoles(roles: readonly Role[], elapsed: number): void {
    this.classifiedBatch = NaN;
    this.nextRoles = undefined;
    this.display.rebase();
    this.input.changeRoles(roles, elapsed);
    this.display.followRoles();
    this.chooseIk();
  }

  /**
   * IK over simulated bones is skipped, unless a body is switched off and follows its bone. One that is switched on
   * starts from the pose that it had, so IK goes on until the solver has taken over.
   */
  private chooseIk(): void {
    if (this.isAllAnchors || this.kernelRig.host) return;
    const { roles } = this.kernelRig;
    const skips = (this.nextRoles ?? roles).every(isAsInFile) && (this.awaitsReset || roles.every(isAsInFile));
    this.kernel.skipSimulatedIkChains(this.skeleton.pointer, skips);
  }
}
