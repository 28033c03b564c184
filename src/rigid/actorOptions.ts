import * as is from "../support/checks.js";
import type { Placement, Rotation, Vector } from "../support/vectors.js";
import { MAX_ITERATIONS } from "../solver/limits.js";
import type { BodyType } from "./Body.js";
import type { ShapeOptions } from "./shapeOptions.js";

export type Axis = "x" | "y" | "z";

/** What can be changed after an actor is made. Null goes back to what would be worked out. */
export interface ActorSettings {
  /** How the actor moves. The default is `dynamic`. An actor can change between that and `kinematic`. */
  readonly type?: BodyType;

  /** A dynamic actor needs either `mass` or `density`. Setting either clears the other. */
  readonly mass?: number;
  readonly density?: number;
  /** The centre of mass, in the actor's frame. The default comes from the shapes. */
  readonly centerOfMass?: Readonly<Vector> | null;
  /** Principal moments about the centre of mass. The default comes from the shapes, or is that of a ball 1 m across. */
  readonly inertia?: Readonly<Vector> | null;
  /** The axes of a given `inertia`, in the actor's frame. */
  readonly inertiaRotation?: Readonly<Rotation>;

  /** The rates (1/s) at which the actor's linear and angular velocities decay. The defaults are 0 and 0.05. */
  readonly linearDamping?: number;
  readonly angularDamping?: number;
  /** The fastest that the actor may spin, in radians per second. The default is 100. */
  readonly maxAngularVelocity?: number;
  /** Scales gravity for this actor, and zero turns it off. The default is 1. */
  readonly gravityScale?: number;
  /** The world's axes along which the actor's centre of mass cannot move, and about which it cannot turn. */
  readonly frozenPosition?: readonly Axis[];
  readonly frozenRotation?: readonly Axis[];
  /** The speed above which the actor gets continuous collision. By default, that at which a step is half its thickness. */
  readonly continuousThreshold?: number | null;
  /** The number of substeps. An island takes the most that any of its actors asks for. The default is the world's. */
  readonly iterations?: number | null;
  /** In a contact, the actor with the higher number is not pushed. Joints ignore it. The default is 0. */
  readonly dominance?: number;
  /** The rate (1/s) at which the actor takes on the wind's speed. The default is 1. */
  readonly windResponse?: number;
  /** Scales what force fields do to the actor. The default is 1. */
  readonly fieldResponse?: number;

  /** Whether the actor may fall asleep. The default is true. */
  readonly canSleep?: boolean;
  /** The actor counts as slow below both its linear and its angular threshold. The defaults are 0.05 m/s and 0.1 rad/s. */
  readonly sleepLinearThreshold?: number;
  readonly sleepAngularThreshold?: number;
  /** If set, the actor counts as slow below this kinetic energy per mass instead. */
  readonly sleepEnergyThreshold?: number | null;
  /** Whether sleep goes by a running mean of the actor's velocity, in which jitter cancels. The default is false. */
  readonly sleepFilter?: boolean;
  /** The rate (1/s) at which the actor's velocities decay while it is slow. The default is 0. */
  readonly sleepDamping?: number;
  /** Seconds for which all of an island must be slow before it sleeps. The default is 0.5. */
  readonly sleepDelay?: number;

  /** The events that the actor's contacts give. The default is none. */
  readonly contactEvents?: readonly ("begin" | "stay" | "end")[];
  /** For `contactEvents`, a contact that presses with less force counts as none. The default is 0. */
  readonly contactForceThreshold?: number;
}

export interface ActorOptions extends ActorSettings, Placement {
  readonly shapes?: readonly ShapeOptions[];
  readonly linearVelocity?: Readonly<Vector>;
  readonly angularVelocity?: Readonly<Vector>;
  readonly isAsleep?: boolean;
  readonly name?: string;
  readonly userData?: unknown;
  readonly showsInDebugView?: boolean;
}

/** A mass, a density or a moment of inertia. */
export const amount = is.between(1e-12, 1e15);
const axes = is.listOf(is.oneOf<Axis>("x", "y", "z"));

export const ACTOR_SETTINGS: is.Checks<ActorSettings> = {
  type: is.oneOf<BodyType>("static", "kinematic", "dynamic"),
  mass: amount,
  density: amount,
  centerOfMass: is.orNull(is.vector),
  inertia: is.orNull((name, value) => ({
    x: amount(`${name}.x`, value?.x),
    y: amount(`${name}.y`, value?.y),
    z: amount(`${name}.z`, value?.z),
  })),
  inertiaRotation: is.rotation,
  linearDamping: is.notNegative,
  angularDamping: is.notNegative,
  maxAngularVelocity: is.upToInfinity,
  gravityScale: is.between(-1e6, 1e6),
  frozenPosition: axes,
  frozenRotation: axes,
  continuousThreshold: is.orNull(is.upToInfinity),
  iterations: is.orNull(is.whole(1, MAX_ITERATIONS)),
  dominance: is.whole(-128, 127),
  windResponse: is.notNegative,
  fieldResponse: is.between(-1e6, 1e6),
  canSleep: is.flag,
  sleepLinearThreshold: is.notNegative,
  sleepAngularThreshold: is.notNegative,
  sleepEnergyThreshold: is.orNull(is.between(1e-18, 1e12)),
  sleepFilter: is.flag,
  sleepDamping: is.notNegative,
  sleepDelay: is.between(1e-3, 1e6),
  contactEvents: is.listOf(is.oneOf("begin", "stay", "end")),
  contactForceThreshold: is.notNegative,
};
