import { compose } from "../support/algebra.js";
import { checkVector } from "../support/checks.js";
import { neverProxy } from "../support/reactivity.js";
import { type Rotation, type Vector, newRotation, newVector, toTransform } from "../support/vectors.js";
import { quote } from "../support/text.js";
import type { Transform } from "../support/tuples.js";
import { CommandKind, Wrench } from "../wasm/records.generated.js";
import type { ActorWorld } from "./ActorWorld.js";
import { BodyReading } from "./BodyReading.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { Frame } from "./Frame.js";
import type { Joint } from "./Joint.js";
import type { AnyRenderer } from "./renderers.js";
import type { Shape } from "./Shape.js";
import { newVec3 } from "./SolverSpace.js";

/**
 * - `static` never moves.
 * - `kinematic` goes where it is told, and pushes dynamic bodies without being pushed.
 * - `dynamic` is moved by forces, contacts and joints.
 */
export type BodyType = "static" | "kinematic" | "dynamic";

const wrench = { linear: newVec3(), angular: newVec3(), point: newVec3(), hasPoint: false };
const NOTHING: Readonly<Vector> = { x: 0, y: 0, z: 0 };

/**
 * What an app's actors and a model's own bodies have in common: they can be read, pushed and joined.
 * Reads come from the front buffer, or from what has been written since. Vectors are in the world.
 */
export abstract class Body {
  static {
    neverProxy(this);
  }

  name = "";
  userData: unknown;
  /** Whether a debug view draws the body. */
  showsInDebugView = true;

  /** @internal */
  readonly _registry: ActorRegistry;
  /** @internal */
  readonly _reading: BodyReading;
  /** @internal */
  readonly _joints = new Set<Joint>();
  /** @internal The body's id in the solver's world. It is negative once the body is removed. */
  _id = -1;
  /** @internal The last frame in which the body took an impulse, as `ForceAccumulator` numbers them. */
  _impulseFrame = 0;

  /** @internal */
  constructor(registry: ActorRegistry) {
    this._registry = registry;
    this._reading = new BodyReading(registry, this);
  }

  abstract get type(): BodyType;
  /** The body's mass. It is zero for a body that has never been given one. */
  abstract get mass(): number;
  abstract get shapes(): readonly Shape[];
  /** @internal The pose of the mass frame in the body's own frame. */
  abstract get _localMassFrame(): Transform;

  get world(): ActorWorld {
    return this._registry.owner;
  }

  /** The model that the body belongs to, if any. */
  get model(): AnyRenderer["model"] | undefined {
    return undefined;
  }

  /** The body's bone in that model, if it has one. */
  get bone(): AnyRenderer["bone"] | undefined {
    return undefined;
  }

  get isRemoved(): boolean {
    return this._id < 0 || this._registry.isDisposed;
  }

  get position(): Readonly<Vector> {
    return this.#read().position(newVector());
  }

  get rotation(): Readonly<Rotation> {
    return this.#read().rotation(newRotation());
  }

  /** The velocity of the centre of mass. */
  get linearVelocity(): Readonly<Vector> {
    return this.#read().linearVelocity();
  }

  get angularVelocity(): Readonly<Vector> {
    return this.#read().angularVelocity();
  }

  get isAsleep(): boolean {
    return this.#read().isAsleep;
  }

  /** The body's own frame, in which its shapes and joints are given. */
  get frame(): Frame {
    return new Frame(this._pose);
  }

  /** The centre of mass, with the principal axes of inertia. */
  get massFrame(): Frame {
    return new Frame(compose(this._pose, this._localMassFrame));
  }

  /** Fills in the pose to draw, which lies between two steps when the frame does. It allocates nothing. */
  readPose(position: Vector, rotation: Rotation): void {
    this.#read().shownPose(position, rotation);
  }

  /**
   * Applies a force at `point`, or else at the centre of mass, for the time that the coming frame simulates. It is thus
   * as strong at any frame rate, and is dropped if time stands still. From a `beforeStep` listener, or before
   * `PhysicsWorld.step`, it acts for the one next step. Only dynamic bodies heed it.
   */
  applyForce(force: Readonly<Vector>, point?: Readonly<Vector>): void {
    checkVector("force", force);
    this.#push(CommandKind.ApplyForce, force, NOTHING, point);
  }

  /** Applies a torque, which acts for as long as a force of `applyForce` does. */
  applyTorque(torque: Readonly<Vector>): void {
    checkVector("torque", torque);
    this.#push(CommandKind.ApplyForce, NOTHING, torque);
  }

  /** Changes the velocity at once. While time stands still, a body takes only the first frame's impulses. */
  applyImpulse(impulse: Readonly<Vector>, point?: Readonly<Vector>): void {
    checkVector("impulse", impulse);
    this.#push(CommandKind.ApplyImpulse, impulse, NOTHING, point);
  }

  applyAngularImpulse(impulse: Readonly<Vector>): void {
    checkVector("impulse", impulse);
    this.#push(CommandKind.ApplyImpulse, NOTHING, impulse);
  }

  /** @internal */
  get _pose(): Transform {
    return toTransform(this);
  }

  /** @internal The body's name in error messages. */
  get _label(): string {
    return this.name ? `The actor ${quote(String(this.name))}` : "This actor";
  }

  /** @internal */
  _checkAlive(): void {
    this._registry.checkAlive();
    if (this._id < 0) throw new Error(`${this._label} has been removed from its world.`);
  }

  /** @internal */
  _checkMovable(what: string): void {
    this._checkAlive();
    if (this.type === "static") throw new TypeError(`${this._label} has the type "static", so it cannot ${what}.`);
  }

  #read(): BodyReading {
    this._checkAlive();
    return this._reading;
  }

  #push(kind: number, linear: Readonly<Vector>, angular: Readonly<Vector>, point?: Readonly<Vector>): void {
    this._checkMovable("be pushed");
    if (point !== undefined) checkVector("point", point);
    const { space, world, forces, isBeforeStep } = this._registry;
    if (kind === CommandKind.ApplyImpulse && !isBeforeStep && !forces.admitImpulse(this)) return;
    const isHeld = kind === CommandKind.ApplyForce && !isBeforeStep;
    if (isHeld) forces.noteHeldForce();
    space.vector(linear, wrench.linear);
    space.axial(angular, 2, wrench.angular);
    space.point(point ?? NOTHING, wrench.point);
    wrench.hasPoint = point !== undefined;
    world.write(isHeld ? CommandKind.HoldForce : kind, this._id, Wrench, wrench);
    this._registry.onForce?.();
    this._reading.noteAsleep(false);
  }
}
