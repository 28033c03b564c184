import { type BulletParts, removeBulletParts } from "../../solver/bulletBodies.js";
import type { World } from "../../solver/World.js";
import { MMD_GRAVITY } from "../../support/units.js";
import type { RigSimPointer } from "../../wasm/exports.generated.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { BodyRow, JointRow, RigTolerances } from "../../wasm/records.generated.js";
import { Workspace } from "../../wasm/Workspace.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import { Corrections } from "./Corrections.js";
import { populate } from "./populate.js";
import { BODY, type RigTable } from "./RigTable.js";
import { type Role, followsBone } from "./roles.js";
import { type Tolerances, tolerancesOf } from "./tolerances.js";

/** h² times gravity at MMD's values (units). A world's own may change later, and a definition must not depend on when. */
const FALL = MMD_GRAVITY / 60 ** 2;

/**
 * What a rig's input and display share: its bodies in the world, their roles, and the kernel's record of which bones
 * they belong to and how they hang. Bodies go by their index in `def`.
 */
export class KernelRig {
  readonly kernel: Kernel;
  readonly pointer: RigSimPointer;
  readonly world: World;
  readonly skeleton: KernelSkeleton;
  readonly def: RigTable;
  /** The model's own rig, if this one was added to it. */
  readonly host: KernelRig | undefined;
  readonly corrections: Corrections;
  /** The bodies that follow their bones whatever is switched. They come first among the kernel's anchors. */
  readonly permanentAnchors: readonly number[];
  tolerances: Tolerances;
  /** The ids of the rig's bodies, colliders and joints in the world. */
  parts: BulletParts;
  roles: readonly Role[];
  /** How the bodies hang in their present roles. See `RigTable.readLinks`. */
  linkWords: Int32Array;

  /** The world must have room for the rig, whose table this corrects. */
  constructor(table: RigTable, skeleton: KernelSkeleton, world: World, host?: KernelRig) {
    const { kernel } = world.channel;
    this.kernel = kernel;
    this.world = world;
    this.host = host;
    this.skeleton = skeleton;
    this.def = table;
    this.pointer = kernel.exports.createRig(skeleton.pointer, world.id, table.scale);
    this.corrections = new Corrections(kernel, this.pointer);
    this.tolerances = this.#deriveTolerances(table.scale);
    const roles: Role[] = [];
    const anchors: number[] = [];
    for (let body = 0; body < table.bodyCount; body++) {
      const isAnchor = table.bodyRows[body * BODY.length + BODY.isAnchor];
      roles.push(isAnchor ? "anchor" : "free");
      if (isAnchor) anchors.push(body);
    }
    this.roles = roles;
    this.permanentAnchors = anchors;
    [this.parts, this.linkWords] = Workspace.use(kernel, (space) => {
      this.#correct(space);
      const parts = populate(world, table, space);
      return [parts, this.#defineRoles(space, parts)];
    });
    table.finish(this.linkWords);
  }

  /** Whether the rig is made of anchors alone, as is a model's copy in another's world. */
  get isAllAnchors(): boolean {
    return this.permanentAnchors.length === this.roles.length;
  }

  /** Derives the tolerances again if the world's step has changed. */
  followTimeStep(): void {
    if (this.world.settings.timeStep !== this.tolerances.timeStep)
      this.tolerances = this.#deriveTolerances(this.def.scale);
  }

  /** Tells the kernel of new roles. The caller sees to the bodies in the world. */
  setRoles(roles: readonly Role[]): void {
    this.roles = roles;
    roles.forEach((role, body) => {
      this.def.bodyRows[body * BODY.length + BODY.followsBone] = +followsBone(role);
      this.def.bodyRows[body * BODY.length + BODY.isSteered] = +(role === "steered");
    });
    this.linkWords = Workspace.use(this.kernel, (space) => this.#defineRoles(space, this.parts));
  }

  dispose(): void {
    removeBulletParts(this.world, this.parts);
    this.kernel.exports.releaseRig(this.pointer);
  }

  #deriveTolerances(unit: number): Tolerances {
    const tolerances = tolerancesOf(unit, this.world.settings.timeStep);
    RigTolerances.write(this.kernel.view, this.kernel.exports.rigTolerancesAddress(this.pointer), tolerances);
    return tolerances;
  }

  #correct(space: Workspace): void {
    const { bodyRows, jointRows, jointOrder } = this.def;
    const { unstableLoad, stableLoad } = this.tolerances;
    const bodies = space.lendRows(BodyRow, bodyRows);
    const joints = space.lendRows(JointRow, jointRows);
    space.run("correctRig", this.pointer, bodies, joints, jointOrder, FALL, unstableLoad, stableLoad);
    space.takeBack(bodyRows);
    space.takeBack(jointRows);
    space.takeBack(jointOrder);
  }

  /** Returns the links. */
  #defineRoles(space: Workspace, parts: BulletParts): Int32Array {
    const { bodyRows, jointRows, jointOrder, scale } = this.def;
    const bodies = space.lendRows(BodyRow, bodyRows);
    const joints = space.lendRows(JointRow, jointRows);
    const { parents } = this.skeleton.hierarchy;
    const { maxJointArm } = this.tolerances;
    const ids = new Int32Array(parts.bodies);
    const links = space.list();
    space.run("defineRoles", this.pointer, bodies, joints, jointOrder, parents, ids, scale, maxJointArm, links);
    return space.take(Int32Array, links);
  }
}
