import { type Rotation, type Vector, newRotation, newVector } from "../support/vectors.js";
import { WORD_BYTES } from "../wasm/Kernel.js";
import { BodyResult, BodyState, Transform, Velocity } from "../wasm/records.generated.js";
import type { ActorRegistry } from "./ActorRegistry.js";

/** The offsets of a body's state from the start of its `BodyResult`. */
const POSE = BodyResult.offsets.state + BodyState.offsets.pose;
const VELOCITY = BodyResult.offsets.state + BodyState.offsets.velocity;
const POSITION = (POSE + Transform.offsets.position) / WORD_BYTES;
const ROTATION = (POSE + Transform.offsets.rotation) / WORD_BYTES;
const LINEAR = (VELOCITY + Velocity.offsets.linear) / WORD_BYTES;
const ANGULAR = (VELOCITY + Velocity.offsets.angular) / WORD_BYTES;

/** What the app has written, which stands until the front buffer has the batch that took it to the solver. */
class PendingWrite implements Rotation {
  x = 0;
  y = 0;
  z = 0;
  w = 1;
  batch = Infinity;

  take({ x, y, z }: Readonly<Vector>, batch: number): void {
    this.x = x;
    this.y = y;
    this.z = z;
    this.batch = batch;
  }

  copyTo<Result extends Vector>(result: Result): Result {
    result.x = this.x;
    result.y = this.y;
    result.z = this.z;
    return result;
  }
}

/** A body's state in the app's coordinates: that of the front buffer, under any later writes. */
export class BodyReading {
  readonly #registry: ActorRegistry;
  readonly #body: { readonly _id: number };
  readonly #position = new PendingWrite();
  readonly #rotation = new PendingWrite();
  readonly #linear = new PendingWrite();
  readonly #angular = new PendingWrite();
  #isAsleep = false;
  #sleepBatch = Infinity;
  #firstBatch = Infinity;

  constructor(registry: ActorRegistry, body: { readonly _id: number }) {
    this.#registry = registry;
    this.#body = body;
  }

  /** Notes that the front buffer knows nothing of the body before this batch. */
  startAt(batch: number): void {
    this.#firstBatch = this.#sleepBatch = batch;
    for (const written of [this.#position, this.#rotation, this.#linear, this.#angular]) written.batch = batch;
  }

  /** Keeps showing the present state, for a body that is about to start again. */
  freeze(): void {
    this.notePosition(this.position(newVector()));
    this.noteRotation(this.rotation(newRotation()));
    this.noteVelocity(this.linearVelocity(), false);
    this.noteVelocity(this.angularVelocity(), true);
    this.noteAsleep(this.isAsleep);
  }

  notePosition(position: Readonly<Vector>): void {
    this.#position.take(position, this.#openBatch);
  }

  noteRotation(rotation: Readonly<Rotation>): void {
    const { x, y, z, w } = rotation;
    const size = Math.sqrt(x * x + y * y + z * z + w * w);
    const written = this.#rotation;
    written.take(rotation, this.#openBatch);
    written.x /= size;
    written.y /= size;
    written.z /= size;
    written.w = w / size;
  }

  noteVelocity(velocity: Readonly<Vector>, isAngular: boolean): void {
    (isAngular ? this.#angular : this.#linear).take(velocity, this.#openBatch);
  }

  noteAsleep(isAsleep: boolean): void {
    this.#isAsleep = isAsleep;
    this.#sleepBatch = this.#openBatch;
  }

  get isAsleep(): boolean {
    return this.#isPending(this.#sleepBatch) ? this.#isAsleep : this.#flag(BodyResult.offsets.isAsleep);
  }

  get hasMoved(): boolean {
    if (this.#isPending(this.#firstBatch)) return false;
    const { hasMoved, hasJustStopped } = BodyResult.offsets;
    return this.#flag(hasMoved) || (this.#registry.hasFrames && this.#flag(hasJustStopped));
  }

  position(result: Vector): Vector {
    if (this.#isPending(this.#position.batch)) return this.#position.copyTo(result);
    return this.#registry.frontSpace.pointFrom(this.#floats, this.#start + POSITION, result);
  }

  rotation(result: Rotation): Rotation {
    if (!this.#isPending(this.#rotation.batch))
      return this.#registry.frontSpace.rotationFrom(this.#floats, this.#start + ROTATION, result);
    result.w = this.#rotation.w;
    return this.#rotation.copyTo(result);
  }

  linearVelocity(): Vector {
    if (this.#isPending(this.#linear.batch)) return this.#linear.copyTo(newVector());
    return this.#registry.frontSpace.vectorFrom(this.#floats, this.#start + LINEAR);
  }

  angularVelocity(): Vector {
    const result = newVector();
    if (this.#isPending(this.#angular.batch)) return this.#angular.copyTo(result);
    return this.#registry.frontSpace.spinFrom(this.#floats, this.#start + ANGULAR, result);
  }

  shownPose(position: Vector, rotation: Rotation): void {
    if (this.#isPending(Math.max(this.#position.batch, this.#rotation.batch))) {
      this.position(position);
      this.rotation(rotation);
      return;
    }
    const { world, leadExpiry, frontSpace } = this.#registry;
    const { timeStep } = world.settings;
    const lead = this.#isPending(leadExpiry) ? this.#registry.lead : -timeStep;
    const { kernel, front } = world.channel;
    const pose = kernel.exports.shownPose(front.pointer, world.id, this.#body._id, lead, timeStep);
    frontSpace.pointFrom(kernel.floats, (pose + Transform.offsets.position) / WORD_BYTES, position);
    frontSpace.rotationFrom(kernel.floats, (pose + Transform.offsets.rotation) / WORD_BYTES, rotation);
  }

  get #openBatch(): number {
    return this.#registry.world.channel.openBatch;
  }

  get #floats(): Float32Array {
    return this.#registry.world.channel.kernel.floats;
  }

  get #start(): number {
    return this.#registry.world.resultAddress(this.#body._id) / WORD_BYTES;
  }

  #isPending(batch: number): boolean {
    return batch > this.#registry.world.channel.frontBatch;
  }

  #flag(offset: number): boolean {
    const { world } = this.#registry;
    return world.channel.kernel.view.getUint8(world.resultAddress(this.#body._id) + offset) !== 0;
  }
}
