import { setBulletBodyDynamic } from "../../../solver/bulletBodies.js";
import type {
  ArchivePointer,
  KernelExports,
  PacketPointer,
  RigInputSimPointer,
} from "../../../wasm/exports.generated.js";
import { BodyRow } from "../../../wasm/records.generated.js";
import { Workspace } from "../../../wasm/Workspace.js";
import type { KernelRig } from "../KernelRig.js";
import { BODY } from "../RigTable.js";
import { type Role, followsBone } from "../roles.js";
import type { RigTuning } from "../tuning/RigTuning.js";
import { DivergenceGuard } from "./DivergenceGuard.js";

/** The half of a rig that turns the animated pose into commands. It never reads the picture. See assembly/rig/input. */
export class RigInput {
  readonly divergenceGuard: DivergenceGuard;
  private readonly rig: KernelRig;
  private readonly tuning: RigTuning;
  private readonly kernel: KernelExports;
  private readonly pointer: RigInputSimPointer;
  private readonly queue: PacketPointer;
  private readonly front: PacketPointer;
  private hasSteeredBodies = false;

  constructor(rig: KernelRig, tuning: RigTuning) {
    this.tuning = tuning;
    this.rig = rig;
    this.kernel = rig.kernel.exports;
    this.pointer = this.kernel.createRigInput(rig.pointer);
    this.queue = rig.world.channel.queue.pointer;
    this.front = rig.world.channel.front.pointer;
    this.divergenceGuard = new DivergenceGuard(rig);
    this.followRoles();
  }

  /** Whether the rig has stopped, and this frame's pose would not move it. */
  canSleep(isPoseFinal: boolean): boolean {
    return !!this.kernel.canRigSleep(this.pointer, isPoseFinal);
  }

  /** Restarts the wait for sleep. */
  wake(): void {
    this.kernel.wakeRig(this.pointer);
  }

  /** Gives the bodies new roles, in the world and in the kernel's record, in a frame of this length (s). */
  changeRoles(roles: readonly Role[], elapsed: number): void {
    const rig = this.rig;
    // Among the kernel's anchors, the held bodies follow the permanent ones.
    let anchor = rig.permanentAnchors.length - 1;
    roles.forEach((role, body) => {
      if (rig.roles[body] === "held") anchor++;
      if (followsBone(role) === followsBone(rig.roles[body])) return;
      setBulletBodyDynamic(rig.world, rig.parts.bodies[body], role !== "held");
      if (role === "held") this.kernel.placeRigBody(rig.pointer, this.queue, body);
      else this.kernel.launchAnchor(rig.pointer, this.queue, anchor, elapsed);
    });
    rig.setRoles(roles);
    this.followRoles();
    this.tuning.followAnchors();
    this.wake();
  }

  /**
   * Records the final pose of a classified frame, and queues all that must come before its steps.
   *
   * @param hasResults The front buffer has the rig as it has been since its last reset.
   */
  submit(hasResults: boolean): void {
    const { pointer } = this.rig;
    this.kernel.submitRig(this.pointer, this.queue, this.front, hasResults);
    if (this.tuning.isInUse) this.tuning.followFrame();
    if (this.divergenceGuard.hasDueBodies)
      for (const body of this.divergenceGuard.takeDueBodies()) this.kernel.placeRigBody(pointer, this.queue, body);
    if (this.hasSteeredBodies && hasResults) this.kernel.steerBodies(pointer, this.queue, this.front);
  }

  /** Within a step: moves the anchors to where they were this far between the last frame and this one. */
  moveAnchors(fraction: number): void {
    this.kernel.moveAnchors(this.pointer, this.queue, fraction);
    if (this.tuning.isInUse) this.tuning.drive(fraction);
  }

  /** Puts every body at its animated pose, at rest. */
  placeBodies(): void {
    this.kernel.resetRig(this.pointer, this.queue);
    this.tuning.followAnchors();
  }

  /** Gives a new solver's bodies the state that they have in the front buffer. */
  resume(): void {
    this.kernel.resumeRig(this.pointer, this.queue, this.front);
  }

  /** Starts the corrections afresh in mid-motion, after a frame of this length (s) whose last step may have run ahead. */
  restart(frameLength: number, wasPredicted: boolean): void {
    this.kernel.restartRigInput(this.pointer, frameLength, wasPredicted);
    this.tuning.followAnchors();
  }

  serialize(archive: ArchivePointer): void {
    this.kernel.serializeRigInput(this.pointer, archive);
    this.tuning.serialize(archive);
  }

  dispose(): void {
    this.kernel.releaseRigInput(this.pointer);
  }

  private followRoles(): void {
    const { kernel, def, skeleton, roles, permanentAnchors, tolerances } = this.rig;
    const { timeStep, legCosine } = tolerances;
    const rows = def.bodyRows;
    for (let at = 0; at < rows.length; at += BODY.length)
      rows[at + BODY.drag] = (1 - (1 - rows[at + BODY.linearDamping]) ** timeStep) / timeStep;
    this.kernel.fitInputToRoles(this.pointer, permanentAnchors.length);
    Workspace.use(kernel, (space) =>
      space.run("findTunnelPairs", this.pointer, space.lendRows(BodyRow, rows), skeleton.hierarchy.parents, legCosine),
    );
    this.divergenceGuard.followRoles();
    this.hasSteeredBodies = roles.includes("steered");
  }
}
