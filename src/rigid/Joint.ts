import { IDENTITY, compose, length, normalizeQuat, relativeTo } from "../support/algebra.js";
import type { Quat, Transform, Vec3 } from "../support/tuples.js";
import type { JointDef } from "../wasm/records.generated.js";
import { Body } from "./Body.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { Frame } from "./Frame.js";
import {
  type JointEnds,
  type JointKind,
  type JointOptions,
  type JointSettings,
  describeCoordinates,
  jointKind,
  settingsChecks,
} from "./jointOptions.js";
import { newQuat, newVec3 } from "./SolverSpace.js";
import * as is from "../support/checks.js";
import { neverProxy } from "../support/reactivity.js";
import { fromQuat, fromVec3, toTransform, toVec3 } from "../support/vectors.js";

/** @internal All that a joint is made from, checked. */
export interface JointPlan {
  readonly kind: JointKind;
  readonly a: Body | null;
  readonly b: Body;
  /** The joint's frames, each in its body's own frame, or in the world's. */
  readonly frameA: Transform;
  readonly frameB: Transform;
  /** The distance between the two frames when the joint was made. */
  readonly length: number;
  readonly collides: boolean;
  readonly settings: JointSettings;
}

const ENDS: is.Checks<JointEnds> = {
  a: is.anything,
  b: is.anything,
  anchor: is.vector,
  anchorB: is.vector,
  axis: is.direction,
  frameA: is.record(is.PLACEMENT),
  frameB: is.record(is.PLACEMENT),
  collides: is.flag,
  name: is.text,
  userData: is.anything,
};

/** Holds two bodies together, or one to the world. */
export class Joint<Kind extends JointKind = JointKind> {
  static {
    neverProxy(this);
  }

  name = "";
  userData: unknown;

  /** @internal The number by which a snapshot finds this handle again. */
  _serial = 0;
  /** @internal */
  _plan!: JointPlan;
  /** @internal The joint's id in the solver's world. It is negative once the joint is removed. */
  _id = -1;
  readonly #registry: ActorRegistry;
  #tag = 0;
  #isBroken = false;

  /** @internal */
  constructor(registry: ActorRegistry) {
    this.#registry = registry;
  }

  /** @internal Checks all the options before it changes anything. */
  static _create<Kind extends JointKind>(registry: ActorRegistry, given: JointOptions<Kind>): Joint<Kind> {
    const checks = { kind: jointKind, ...ENDS, ...settingsChecks(jointKind("joint.kind", given?.kind)) };
    const options = is.checked<object>("joint", given, checks) as JointOptions;
    const {
      kind,
      a = null,
      b,
      anchor,
      anchorB,
      axis,
      frameA,
      frameB,
      collides = false,
      name = "",
      userData,
      ...settings
    } = options;
    if (a !== null) checkEnd("joint.a", a, registry);
    checkEnd("joint.b", b, registry);
    if (a === b) throw new TypeError("joint.a and joint.b must be two bodies, not the same one.");
    if (anchorB && kind !== "distance") throw new TypeError("joint.anchorB is only for a distance joint.");
    if ((frameA ?? frameB) && (anchor ?? anchorB ?? axis))
      throw new TypeError("joint.frameA and joint.frameB cannot be given along with joint.anchor or joint.axis.");
    registry.world.joints.checkRoom(1);

    const poseA = a?._pose ?? IDENTITY;
    const poseB = b._pose;
    const rotation = fromXTo(axis ? toVec3(axis) : [1, 0, 0]);
    let inWorldA: Transform = {
      position: anchor ? toVec3(anchor) : (kind === "distance" ? poseA : poseB).position,
      rotation,
    };
    let inWorldB = kind === "distance" ? { position: anchorB ? toVec3(anchorB) : poseB.position, rotation } : inWorldA;
    // A frame that is given alone decides where the other is.
    if (frameA) inWorldA = inWorldB = compose(poseA, toTransform(frameA));
    if (frameB) inWorldB = compose(poseB, toTransform(frameB));
    if (frameB && !frameA) inWorldA = inWorldB;

    const joint = Object.assign(new Joint<Kind>(registry), { name, userData, _serial: ++registry.lastSerial });
    joint._enter(registry.world.joints.freeId, false, {
      kind,
      a,
      b,
      frameA: frameA ? toTransform(frameA) : relativeTo(poseA, inWorldA),
      frameB: frameB ? toTransform(frameB) : relativeTo(poseB, inWorldB),
      length: length(relativeTo(inWorldA, inWorldB).position),
      collides,
      settings,
    });
    return joint;
  }

  get kind(): Kind {
    return this._plan.kind as Kind;
  }

  /** The joint's first body, or null for the world itself. */
  get a(): Body | null {
    return this._plan.a;
  }

  get b(): Body {
    return this._plan.b;
  }

  /** The settings that have been given. Those left at their defaults are absent. */
  get settings(): JointSettings<Kind> {
    return this._plan.settings;
  }

  /** The joint's frame as each body carries it. */
  get frameA(): Frame {
    return new Frame(this.#inWorld(this.a, this._plan.frameA));
  }

  get frameB(): Frame {
    return new Frame(this.#inWorld(this.b, this._plan.frameB));
  }

  /** How far B has turned about the axis, from −π to π. */
  get angle(): number {
    const { a, b, frameA, frameB } = this._plan;
    const [x, , , w] = relativeTo(this.#inWorld(a, frameA), this.#inWorld(b, frameB)).rotation;
    return 2 * (w < 0 ? Math.atan2(-x, -w) : Math.atan2(x, w));
  }

  /** Whether the joint has broken. It then holds nothing, and stays in its world until it is removed. */
  get isBroken(): boolean {
    return this.#isBroken;
  }

  get isRemoved(): boolean {
    return this._id < 0 || this.#registry.isDisposed;
  }

  /** Changes the settings that are given, and wakes its bodies. */
  set(changes: JointSettings<Kind>): void {
    this.#checkAlive();
    const settings = { ...this.settings, ...is.checked("joint", changes, settingsChecks(this.kind)) };
    this._plan = { ...this._plan, settings };
    this._define();
  }

  remove(): void {
    this.#checkAlive();
    const registry = this.#registry;
    registry.world.joints.remove(this._id);
    registry.retire(this.#tag);
    registry.joints.delete(this);
    this.a?._joints.delete(this);
    this.b._joints.delete(this);
    this._id = -1;
  }

  /** @internal */
  _enter(id: number, isBroken: boolean, plan: JointPlan): void {
    this._id = id;
    this._plan = plan;
    this.#isBroken = isBroken;
    this.#tag = this.#registry.register(this);
    this.#registry.joints.add(this);
    plan.a?._joints.add(this);
    plan.b._joints.add(this);
    this._define();
  }

  /** @internal Sends the joint's present definition to the solver. */
  _define(): void {
    this.#registry.world.joints.set(this._id, this.#describe());
  }

  /** @internal Takes the report of a break. It returns false if a snapshot has replaced the joint since. */
  _noteBreak(tag: number): boolean {
    if (tag !== this.#tag) return false;
    this.#isBroken = true;
    if (this._id >= 0) this.#registry.world.joints.amend(this._id, this.#describe());
    return true;
  }

  #describe(): JointDef {
    const { space } = this.#registry;
    const { kind, a, b, frameA, frameB, length, collides, settings } = this._plan;
    const onBody = (body: Body, frame: Transform): Transform => space.local(relativeTo(body._localMassFrame, frame));
    const inWorld = ({ position, rotation }: Transform): Transform => ({
      position: space.point(fromVec3(position), newVec3()),
      rotation: space.rotation(fromQuat(rotation), newQuat()),
    });
    return {
      ...describeCoordinates(kind, settings, length, space),
      frameA: a ? onBody(a, frameA) : inWorld(frameA),
      frameB: onBody(b, frameB),
      bodyA: a?._id ?? -1,
      bodyB: b._id,
      tag: this.#tag,
      collides,
      isBroken: this.#isBroken,
    };
  }

  #inWorld(body: Body | null, frame: Transform): Transform {
    return body ? compose(body._pose, frame) : frame;
  }

  #checkAlive(): void {
    this.#registry.checkAlive();
    if (this._id < 0) throw new Error("This joint has been removed from its world.");
  }
}

function checkEnd(name: string, body: Body, registry: ActorRegistry): void {
  if (!(body instanceof Body)) throw new TypeError(`${name} must be an actor, or a body of a model.`);
  if (body._registry !== registry) throw new TypeError(`${name} is in another world.`);
  if (body.isRemoved) throw new Error(`${name} has been removed from its world.`);
}

/** The shortest turn that takes +X to a direction. */
function fromXTo(direction: Vec3): Quat {
  const [x, y, z] = direction;
  const w = length(direction) + x;
  return w > 1e-9 * length(direction) ? normalizeQuat([0, -z, y, w]) : [0, 1, 0, 0];
}
