import {
  type BulletParts,
  changeBulletBody,
  liftBulletParts,
  removeBulletParts,
  setBulletBodyDynamic,
} from "../../solver/bulletBodies.js";
import type { World } from "../../solver/World.js";
import type { ArchivePointer, KernelExports, PacketPointer, RigPointer } from "../../wasm/exports.generated.js";
import type { BodyDef } from "../../wasm/records.generated.js";
import { LinkDef } from "../../wasm/records.generated.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Root } from "../skeleton/Root.js";
import type { Skeleton } from "../skeleton/Skeleton.js";
import { NO_BONE } from "../skeleton/SkeletonDef.js";
import { type SavedRig, fingerprintOf } from "../snapshot/saved.js";
import type { Attachment } from "./Attachment.js";
import { scaled } from "../../support/repair.js";
import { findLinks } from "./links.js";
import { populate } from "./populate.js";
import type { RigDef } from "./RigDef.js";
import { NO_BODY, type Role, assignRoles, findCarriers, followsBone } from "./roles.js";
import { DivergenceGuard } from "./DivergenceGuard.js";
import { preRoll } from "./preRoll.js";
import { findSnags } from "./snags.js";

/** A model's bodies and joints in one world, and the kernel's record of which bones they belong to. */
export class Rig {
  readonly root: Root;
  readonly def: RigDef;
  readonly skeleton: Skeleton;
  readonly pointer: RigPointer;
  /** The ids of its things in the world. Bodies are in the order of `def`. */
  parts: BulletParts;
  /** The batch that brings them to the solver. */
  readonly firstBatch: number;
  /** Replaced and never changed, since an app may add or remove one in the middle of a frame. */
  attachments: readonly Attachment[] = [];
  /** Its model is. */
  isPaused = false;
  divergenceGuard: DivergenceGuard;
  readonly #world: World;
  readonly #kernel: KernelExports;
  readonly #queue: PacketPointer;
  /** The bodies that follow bones, in the kernel's order: those that always do come first. */
  readonly #permanentAnchors: readonly number[];
  #roles: readonly Role[];
  #nextRoles: readonly Role[] | undefined;
  #hasSteeredBodies = false;
  /** The batch that holds the last reset. Until the front buffer has it, the bones stay as animated. */
  #resetBatch = Infinity;
  #settledBatch = 0;
  #hasLeapt = false;
  /** A frame has composed it, and one has sampled it. A listener may add a rig after either. */
  #isPosed = false;
  #isSampled = false;

  constructor(def: RigDef, skeleton: Skeleton, root: Root, world: World) {
    world.bodies.checkRoom(def.bodies.length);
    world.colliders.checkRoom(def.bodies.length);
    world.springJoints.checkRoom(def.joints.length);
    this.firstBatch = world.channel.openBatch;
    this.root = root;
    this.def = def;
    this.skeleton = skeleton;
    this.#world = world;
    this.#kernel = world.channel.kernel.exports;
    this.#queue = world.channel.queue.pointer;
    this.pointer = this.#kernel.createRig(skeleton.pointer, world.id, def.scale);

    this.parts = populate(world, def);
    this.divergenceGuard = this.#watchForRunaways();
    this.#roles = def.bodies.map(({ isAnchor }) => (isAnchor ? "anchor" : "free"));
    this.#permanentAnchors = this.#bodiesIn("anchor");
    this.#tieBodiesToBones();
    for (const body of this.#permanentAnchors) this.#kernel.makeAnchor(this.pointer, body);
    this.#defineRoles();
  }

  /** Whether the next submit puts the bodies back at their animated poses. */
  get awaitsReset(): boolean {
    return this.#resetBatch === Infinity;
  }

  /** Whether it has stopped, and this frame's pose would not move it. Cloth never counts as stopped. */
  get isAtRest(): boolean {
    const isBusy = this.awaitsReset || this.attachments.length > 0 || this.#nextRoles !== undefined;
    return !isBusy && !!this.#kernel.isRigAtRest(this.pointer);
  }

  /** Whether it is made of anchors alone, as is a model's copy in another's world. */
  get isAllAnchors(): boolean {
    return this.#permanentAnchors.length === this.#roles.length;
  }

  get #isOnShow(): boolean {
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

  /** Keeps it from resting for a while. */
  stir(): void {
    this.#kernel.stirRig(this.pointer);
  }

  requestReset(): void {
    this.#resetBatch = Infinity;
  }

  /** Its motion has changed abruptly, so its chains are kept from stretching on screen for a moment. */
  upset(): void {
    this.#kernel.upsetRig(this.pointer);
  }

  /** Time has leapt: if the next pose is a distant one, the rig is reset. */
  noteLeap(): void {
    this.#hasLeapt = true;
    this.upset();
  }

  /** Decides that, once a frame's pose is final. Long hair that was carried into a distant pose would whip about. */
  land(): void {
    if (this.#hasLeapt && this.#kernel.isPoseDistant(this.pointer)) this.requestReset();
    this.#hasLeapt = false;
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

  /** A change of the world's origin or unit has moved its root by this much in the world. */
  drift(shift: ArrayLike<number>): void {
    this.#kernel.driftRig(this.pointer, shift[0], shift[1], shift[2]);
  }

  /** Places the simulated bones in the skeleton's shown layer. */
  compose(now: number, elapsed: number, timeStep: number): void {
    this.#isPosed = true;
    if (this.#isOnShow)
      this.#kernel.composeRig(this.pointer, this.#world.channel.front.pointer, now, elapsed, timeStep);
  }

  /** The address of the `Transform` at which a body is on screen, in the world; or 0 before the first frame. */
  shownPose(body: number): number {
    if (!this.#isPosed) return 0;
    return this.#kernel.shownBodyPose(this.pointer, body, this.#isOnShow && !followsBone(this.#roles[body]));
  }

  /** Reads the final pose of a frame, for the steps that follow. The floor's height is in the world's coordinates. */
  sample(elapsed: number, timeStep: number, groundHeight: number | null): void {
    if (this.#nextRoles) this.#changeRoles(this.#nextRoles);
    this.#nextRoles = undefined;
    this.#isSampled = true;
    this.#kernel.sampleAnchors(this.pointer, this.#queue, elapsed, timeStep);
    if (groundHeight !== null && this.#kernel.hangsBelow(this.pointer, groundHeight)) this.upset();
    if (this.divergenceGuard.areDue)
      for (const body of this.divergenceGuard.take()) this.#kernel.placeRigBody(this.pointer, this.#queue, body);
    if (this.#isOnShow) this.#kernel.untangleRig(this.pointer, this.#queue, elapsed);
    if (this.#hasSteeredBodies && this.#isOnShow)
      this.#kernel.steerBodies(this.pointer, this.#queue, this.#world.channel.front.pointer);
    for (let i = 0; i < this.attachments.length; i++) this.attachments[i].sample(elapsed, timeStep);
  }

  /** Within a step: moves the anchors to where they were this far between the last frame and this one. */
  moveAnchors(fraction: number): void {
    if (!this.#isSampled) return;
    this.#kernel.moveAnchors(this.pointer, this.#queue, fraction);
    for (let i = 0; i < this.attachments.length; i++) this.attachments[i].move(fraction);
  }

  /** Puts every body at its animated pose, at rest. */
  placeBodies(): void {
    this.#kernel.resetRig(this.pointer, this.#queue);
  }

  /** Places the bodies, lets them settle, and shows them from then on. */
  reset(physics: PhysicsSettings, groundHeight: number | null): void {
    const { channel } = this.#world;
    this.placeBodies();
    // An app that resets in every frame must not pile up settling for a busy worker. It then waits for the next batch.
    if (this.#settledBatch === channel.openBatch) return;
    this.#settledBatch = channel.openBatch;
    preRoll(this.pointer, this.def, this.#roles, channel, physics, groundHeight);
    for (const attachment of this.attachments) attachment.reset();
    this.#resetBatch = channel.openBatch;
  }

  save(): SavedRig {
    const { bodies, joints } = this.def;
    const outline = bodies.map(({ name, bone, isAnchor, pose }) => [
      name,
      bone,
      isAnchor,
      pose.position.map(Math.fround),
    ]);
    return {
      fingerprint: fingerprintOf([outline, joints.map(({ a, b }) => `${a} ${b}`).sort()]),
      parts: this.parts,
      responses: this.parts.bodies.map((id) => {
        const { windResponse, fieldResponse } = this.#world.bodies.get(id) as BodyDef;
        return { windResponse, fieldResponse };
      }),
      roles: this.#roles,
      nextRoles: this.#nextRoles ?? null,
      awaitsReset: this.awaitsReset,
      hasLeapt: this.#hasLeapt,
      garments: this.attachments.map((attachment) => attachment.save()),
    };
  }

  /** Leaves the world, and returns the function that comes back as saved. Ids fix the order of solving, so it takes those too. */
  lift(): (saved: SavedRig) => void {
    const restoreAttachments = this.attachments.map((attachment) => attachment.lift());
    const putBack = liftBulletParts(this.#world, this.parts);
    return (saved) => {
      putBack((this.parts = saved.parts));
      this.divergenceGuard = this.#watchForRunaways();
      saved.parts.bodies.forEach((id, body) => {
        this.#kernel.renumberRigBody(this.pointer, body, id);
        changeBulletBody(this.#world, id, saved.responses[body]);
      });
      this.#changeRoles(saved.roles);
      this.#nextRoles = saved.nextRoles ?? undefined;
      this.#resetBatch = saved.awaitsReset ? Infinity : this.#world.channel.openBatch;
      this.#hasLeapt = saved.hasLeapt;
      this.#isPosed = false;
      const isAllOn = (saved.nextRoles ?? saved.roles).every((role) => role === "anchor" || role === "free");
      if (!this.isAllAnchors) this.#kernel.skipSimulatedChains(this.skeleton.pointer, isAllOn);
      restoreAttachments.forEach((restore, i) => restore(saved.garments[i]));
    };
  }

  /** Saves or loads what the main thread's kernel knows of it. */
  serialize(archive: ArchivePointer): void {
    this.#kernel.serializeRig(this.pointer, archive);
    for (const attachment of this.attachments) attachment.serialize(archive);
  }

  /** The names of bodies that have been flung far from their anchors, if any. The next submit puts their chains back. */
  findFlung(elapsed: number): string[] | undefined {
    return this.#isOnShow ? this.divergenceGuard.look(elapsed) : undefined;
  }

  /** After its world was built anew: goes on from the front buffer, or else starts afresh. */
  recover(trustsFront: boolean): void {
    if (trustsFront && this.#isOnShow) {
      this.#kernel.resumeRig(this.pointer, this.#queue, this.#world.channel.front.pointer);
      for (const attachment of this.attachments) attachment.resume();
    } else {
      this.placeBodies();
      this.requestReset();
    }
  }

  dispose(): void {
    for (const attachment of this.attachments) this.detach(attachment);
    removeBulletParts(this.#world, this.parts);
    this.#kernel.releaseRig(this.pointer);
  }

  #watchForRunaways(): DivergenceGuard {
    const isAnyBeyond = (distance: number): boolean => !!this.#kernel.hasDistantBodies(this.pointer, distance);
    return new DivergenceGuard(this.def, this.#world, this.parts.bodies, isAnyBeyond);
  }

  #bodiesIn(wanted: Role): number[] {
    return this.#roles.flatMap((role, body) => (role === wanted ? [body] : []));
  }

  /** A dynamic body without a bone writes none, but is reset beside the body that it hangs from. */
  #tieBodiesToBones(): void {
    const { bodies, scale } = this.def;
    const carriers = findCarriers(this.def, this.skeleton.hierarchy, this.#roles);
    bodies.forEach(({ bone: ownBone, keepsBonePosition, pose }, i) => {
      const bone = ownBone !== NO_BONE || carriers[i] === NO_BODY ? ownBone : bodies[carriers[i]].bone;
      const [x, y, z] = scaled(this.skeleton.def.bones[bone]?.position ?? [0, 0, 0], scale);
      const offset = [pose.position[0] - x, pose.position[1] - y, pose.position[2] - z] as const;
      this.#kernel.defineRigBody(
        this.pointer,
        this.parts.bodies[i],
        bone,
        ownBone !== NO_BONE,
        keepsBonePosition,
        ...offset,
        ...pose.rotation,
      );
    });
  }

  #changeRoles(roles: readonly Role[]): void {
    roles.forEach((role, body) => {
      if (followsBone(role) === followsBone(this.#roles[body])) return;
      setBulletBodyDynamic(this.#world, this.parts.bodies[body], role !== "held");
      if (role === "held") this.#kernel.placeRigBody(this.pointer, this.#queue, body);
    });
    this.#roles = roles;
    this.#defineRoles();
    this.stir();
  }

  #defineRoles(): void {
    const held = this.#bodiesIn("held");
    this.#kernel.clearRoles(this.pointer, this.#permanentAnchors.length);
    for (const body of held) this.#kernel.makeAnchor(this.pointer, body);

    const anchorIndices = new Map([...this.#permanentAnchors, ...held].map((body, index) => [body, index]));
    const carriers = findCarriers(this.def, this.skeleton.hierarchy, this.#roles);
    carriers.forEach((carrier, body) => {
      const role = this.#roles[body];
      if (!followsBone(role))
        this.#kernel.makeSimulated(this.pointer, body, anchorIndices.get(carrier) ?? NO_BODY, role === "steered");
    });
    this.#defineChains(carriers, anchorIndices);
    this.#hasSteeredBodies = this.#roles.includes("steered");
    // A copy has no say in what follows physics on screen.
    if (!this.isAllAnchors) this.#defineFollowers();
  }

  #defineChains(carriers: readonly number[], anchorIndices: ReadonlyMap<number, number>): void {
    const links = findLinks(this.def, this.#roles);
    this.divergenceGuard.watch(links, this.#roles);
    const { kernel } = this.#world.channel;
    links.forEach((link) => {
      const address = this.#kernel.linkBodies(this.pointer, link.body, link.parent);
      // A parent that carries nothing is not placed on screen, and a steered body goes wherever its bone is animated to.
      const isTied = this.#roles[link.body] === "free" && carriers[link.parent] === carriers[link.body];
      LinkDef.write(kernel.view, address, isTied ? link : { ...link, play: Infinity });
    });
    const hanging = new Map(links.map(({ body }) => [body, carriers[body]]));
    for (const { body, leg, side, halfLength, reach } of findSnags(this.def, this.skeleton.hierarchy, hanging))
      this.#kernel.addSnag(this.pointer, body, anchorIndices.get(leg) ?? NO_BODY, ...side, halfLength, reach);
  }

  /** A bone whose anchor holds a joint is pinned: the chain hangs from its animated pose, and must not look torn off. */
  #defineFollowers(): void {
    const { bodies, joints } = this.def;
    const bonesOf = (indices: readonly number[], followers: boolean): Set<number> =>
      new Set(indices.filter((body) => followsBone(this.#roles[body]) === followers).map((body) => bodies[body].bone));
    const simulated = bonesOf([...bodies.keys()], false);
    simulated.delete(NO_BONE);
    this.skeleton.setSimulatedBones(
      simulated,
      bonesOf(
        joints.flatMap(({ a, b }) => [a, b]),
        true,
      ),
    );
  }
}
