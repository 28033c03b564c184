import { type BulletParts, removeBulletParts } from "../../solver/bulletBodies.js";
import type { World } from "../../solver/World.js";
import { ZERO, dot, scale, subtract } from "../../support/algebra.js";
import type { RigSimPointer } from "../../wasm/exports.generated.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { LinkDef, RigTolerances } from "../../wasm/records.generated.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { Corrections } from "./Corrections.js";
import { correctDefinition } from "./input/correctDefinition.js";
import { type Link, findLinks } from "./links.js";
import { populate } from "./populate.js";
import type { RigDef } from "./RigDef.js";
import { NO_BODY, type Role, findAnchors, followsBone } from "./roles.js";
import { type Tolerances, tolerancesOf } from "./tolerances.js";

/**
 * What a rig's input and display share: its bodies in the world, their roles, and the kernel's record of which bones
 * they belong to and how they hang. Bodies go by their index in `def`.
 */
export class KernelRig {
  readonly kernel: Kernel;
  readonly pointer: RigSimPointer;
  readonly world: World;
  readonly skeleton: KernelSkeleton;
  readonly def: RigDef;
  /** The model's own rig, if this one was added to it. */
  readonly host: KernelRig | undefined;
  readonly corrections: Corrections;
  /** The bodies that follow their bones whatever is switched. They come first among the kernel's anchors. */
  readonly permanentAnchors: readonly number[];
  /** Whether a joint's motor keeps the rig moving, so that it must not sleep. */
  readonly hasMotors: boolean;
  tolerances: Tolerances;
  /** The ids of the rig's bodies, colliders and joints in the world. */
  parts: BulletParts;
  roles: readonly Role[];
  links: readonly Link[] = [];
  /** For each body, the body that is its anchor, or NO_BODY. */
  anchorOf: readonly number[];
  /** For each body that is an anchor, its index among the kernel's anchors. */
  anchorIndices: ReadonlyMap<number, number> = new Map();

  /** The world must have room for the rig. */
  constructor(given: RigDef, skeleton: KernelSkeleton, world: World, host?: KernelRig) {
    const { kernel } = world.channel;
    this.kernel = kernel;
    this.world = world;
    this.host = host;
    this.skeleton = skeleton;
    this.pointer = kernel.exports.createRig(skeleton.pointer, world.id, given.scale);
    this.corrections = new Corrections(kernel, this.pointer);
    this.tolerances = this.#deriveTolerances(given.scale);
    this.def = correctDefinition(given, this.corrections, this.tolerances);
    this.hasMotors = given.joints.some(({ joint }) =>
      joint.motorForce?.some((most, i) => most && joint.motorSpeed?.[i]),
    );
    this.parts = populate(world, this.def);
    this.roles = this.def.bodies.map(({ isAnchor }) => (isAnchor ? "anchor" : "free"));
    this.anchorOf = findAnchors(this.def, skeleton.hierarchy, this.roles);
    this.permanentAnchors = this.#bodiesIn("anchor");
    this.#defineBodies();
    for (const body of this.permanentAnchors) kernel.exports.makeAnchor(this.pointer, body);
    this.#defineRoles();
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
    this.anchorOf = findAnchors(this.def, this.skeleton.hierarchy, roles);
    this.#defineRoles();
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

  #bodiesIn(wanted: Role): number[] {
    return this.roles.flatMap((role, body) => (role === wanted ? [body] : []));
  }

  /** A dynamic body without a bone writes none, but is reset beside its anchor. */
  #defineBodies(): void {
    const { def, anchorOf, pointer, parts } = this;
    def.bodies.forEach(({ bone: ownBone, keepsBonePosition, pose }, i) => {
      const writesBone = ownBone !== NO_BONE;
      const bone = writesBone || anchorOf[i] === NO_BODY ? ownBone : def.bodies[anchorOf[i]].bone;
      const offset = subtract(pose.position, scale(this.skeleton.def.bones[bone]?.position ?? ZERO, def.scale));
      const { exports } = this.kernel;
      exports.defineRigBody(pointer, parts.bodies[i], bone, writesBone, keepsBonePosition, ...offset, ...pose.rotation);
    });
  }

  #defineRoles(): void {
    const { pointer, roles, permanentAnchors } = this;
    const { exports } = this.kernel;
    const held = this.#bodiesIn("held");
    exports.clearRoles(pointer, permanentAnchors.length);
    for (const body of held) exports.makeAnchor(pointer, body);
    this.anchorIndices = new Map([...permanentAnchors, ...held].map((body, index) => [body, index]));
    this.anchorOf.forEach((anchor, body) => {
      if (followsBone(roles[body])) return;
      exports.makeSimulated(pointer, body, this.anchorIndices.get(anchor) ?? NO_BODY, roles[body] === "steered");
    });
    this.links = findLinks(this.def, roles);
    for (const link of this.links) {
      const address = exports.linkBodies(pointer, link.body, link.parent);
      LinkDef.write(this.kernel.view, address, this.#isSeam(link) ? link : { ...link, play: Infinity });
    }
  }

  /** Whether a link is a seam that would look torn if it opened, so that joint projection should hold it. */
  #isSeam({ body, parent, joint }: Link): boolean {
    // A steered body goes wherever its bone is animated to, and a parent of other chains may not be placed on screen.
    const hangsFreely = this.roles[body] === "free" && this.anchorOf[parent] === this.anchorOf[body];
    return hangsFreely && dot(joint, joint) <= this.tolerances.maxJointArm ** 2;
  }
}
