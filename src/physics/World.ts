import type { Quat, Transform, Vec3 } from "../support/tuples.js";
import type { KernelExports, PacketPointer } from "../wasm/exports.generated.js";
import { VECTOR_WORDS, WORD_BYTES } from "../wasm/Kernel.js";
import type { Channel } from "./Channel.js";
import type { BodyDef, BodyState, ColliderDef, JointDef, WorldSettings } from "./definitions.js";
import { IdPool } from "./IdPool.js";
import { roundedBoxOf } from "./shapes.js";

/** Ids of things in one world. */
export interface Contents {
  readonly bodies: readonly number[];
  readonly colliders: readonly number[];
  readonly joints: readonly number[];
}

/** A rigid-body world, seen from the main thread: writes join the channel's queue, and reads come from its front. */
export class World {
  readonly channel: Channel;
  readonly id: number;
  /** Kept by each `SimulatedCloth`. */
  readonly cloths = { ids: new IdPool(), particles: 0 };
  readonly #kernel: KernelExports;
  readonly #queue: PacketPointer;
  readonly #bodies = new IdPool();
  readonly #colliders = new IdPool();
  readonly #joints = new IdPool();

  constructor(channel: Channel, settings: WorldSettings) {
    this.channel = channel;
    this.id = channel.openWorld(this);
    this.#kernel = channel.kernel.exports;
    this.#queue = channel.queue.pointer;
    this.configure(settings);
  }

  /** Room enough for this world's part of the results. */
  get resultBytes(): number {
    return this.#kernel.resultBytes(this.#bodies.size, this.cloths.ids.size, this.cloths.particles);
  }

  configure({ timeStep, iterations, gravity }: WorldSettings): void {
    this.#kernel.queueConfigureWorld(this.#queue, this.id, timeStep, iterations, ...gravity);
  }

  dispose(): void {
    this.#kernel.queueDestroyWorld(this.#queue, this.id);
    this.channel.closeWorld(this.id);
  }

  /** The body starts at the origin. */
  addBody({ mass, linearDamping, angularDamping, inertia }: BodyDef): number {
    const id = this.#bodies.take();
    this.#kernel.queueAddBody(this.#queue, this.id, id, mass, linearDamping, angularDamping, ...inertia);
    return id;
  }

  addCollider(body: number, { shape, friction, restitution, groups, mask }: ColliderDef): number {
    const id = this.#colliders.take();
    const { core, radius } = roundedBoxOf(shape);
    this.#kernel.queueAddCollider(this.#queue, this.id, id, body, friction, restitution, groups, mask, radius, ...core);
    return id;
  }

  addJoint(bodyA: number, bodyB: number, { frameA, frameB, linear, angular, usesFrameOffset }: JointDef): number {
    const kernel = this.#kernel;
    const id = this.#joints.take();
    const joint = kernel.queueAddJoint(this.#queue, this.id, id, bodyA, bodyB, usesFrameOffset);
    kernel.setJointFrame(joint, false, ...frameA.position, ...frameA.rotation);
    kernel.setJointFrame(joint, true, ...frameB.position, ...frameB.rotation);
    kernel.setJointAxes(joint, false, ...linear.lower, ...linear.upper, ...linear.stiffness);
    kernel.setJointAxes(joint, true, ...angular.lower, ...angular.upper, ...angular.stiffness);
    return id;
  }

  /** A body's colliders and joints must go with it, or before it. */
  remove({ bodies, colliders, joints }: Contents): void {
    for (const id of joints) this.#kernel.queueRemoveJoint(this.#queue, this.id, id);
    for (const id of colliders) this.#kernel.queueRemoveCollider(this.#queue, this.id, id);
    for (const id of bodies) this.#kernel.queueRemoveBody(this.#queue, this.id, id);
    this.#joints.giveBack(joints);
    this.#colliders.giveBack(colliders);
    this.#bodies.giveBack(bodies);
  }

  /** Switches a body that has mass between dynamic and kinematic, and stops it. */
  setDynamic(body: number, dynamic: boolean): void {
    this.#kernel.queueSetDynamic(this.#queue, this.id, body, dynamic);
  }

  /** Puts a body somewhere, at rest. */
  place(body: number, { position, rotation }: Transform): void {
    this.#kernel.queuePose(this.#queue, this.id, body, false, ...position, ...rotation);
  }

  setVelocity(body: number, linear: Vec3, angular: Vec3): void {
    this.#kernel.queueSetVelocity(this.#queue, this.id, body, ...linear, ...angular);
  }

  /** Opens a step. Until `finishStep`, queue only the moves of kinematic bodies. */
  beginStep(): void {
    this.#kernel.queueBeginStep(this.#queue, this.id);
  }

  /** Moves a kinematic body in the open step, with the velocity that this takes. */
  move(body: number, { position, rotation }: Transform): void {
    this.#kernel.queuePose(this.#queue, this.id, body, true, ...position, ...rotation);
  }

  /** @param time The caller's clock at the end of the step, in seconds. */
  finishStep(time: number): void {
    this.#kernel.queueFinishStep(this.#queue, this.id, time);
  }

  /** A body's state in the front buffer, which must be from after the body was added. */
  read(body: number): BodyState {
    const start = this.#kernel.resultAddress(this.channel.front.pointer, this.id, body) / WORD_BYTES;
    const field = (index: number, length: number): readonly number[] => {
      const at = start + index * VECTOR_WORDS;
      return [...this.channel.kernel.floats.subarray(at, at + length)];
    };
    return {
      position: field(0, 3) as Vec3,
      rotation: field(1, 4) as Quat,
      linearVelocity: field(2, 3) as Vec3,
      angularVelocity: field(3, 3) as Vec3,
    };
  }
}
