import { IDENTITY, scale } from "../../support/algebra.js";
import type { Rotation, Vector } from "../../support/checks.js";
import type { Transform, Vec3 } from "../../support/tuples.js";
import { type BodyDef, Motion } from "../../wasm/records.generated.js";
import { massOf } from "../geometry/mass.js";
import { MOST_ITERATIONS } from "../limits.js";
import type { BodyType } from "./Body.js";
import type { ShapeOptions, ShapePlan } from "./shapeOptions.js";
import type { Space } from "./Space.js";
import * as is from "./values.js";

export type Axis = "x" | "y" | "z";

/** What can be changed after an actor is made. Null goes back to what would be worked out. */
export interface ActorSettings {
  /** The default is `dynamic`. An actor can change between that and `kinematic`. */
  readonly type?: BodyType;

  /** A dynamic actor needs one of these two. Setting either clears the other. */
  readonly mass?: number;
  readonly density?: number;
  /** In the actor's frame. The default comes from the shapes. */
  readonly centerOfMass?: Readonly<Vector> | null;
  /** Principal moments about the centre of mass. The default comes from the shapes, or is that of a ball 1 m across. */
  readonly inertia?: Readonly<Vector> | null;
  /** The axes of a given `inertia`, in the actor's frame. */
  readonly inertiaRotation?: Readonly<Rotation>;

  /** The rates (1/s) at which its velocities decay. The defaults are 0 and 0.05. */
  readonly linearDamping?: number;
  readonly angularDamping?: number;
  /** Radians per second. The default is 100. */
  readonly maxAngularVelocity?: number;
  /** Zero turns gravity off. The default is 1. */
  readonly gravityScale?: number;
  /** The world's axes along which its centre of mass cannot move, and about which it cannot turn. */
  readonly frozenPosition?: readonly Axis[];
  readonly frozenRotation?: readonly Axis[];
  /** The speed above which it gets continuous collision. By default, that at which a step is half its thickness. */
  readonly continuousThreshold?: number | null;
  /** An island takes the most that any of its actors asks for. The default is the world's. */
  readonly iterations?: number | null;
  /** In a contact, the actor with the higher number is not pushed. Joints ignore it. The default is 0. */
  readonly dominance?: number;
  /** The rate (1/s) at which it takes on the wind's speed. The default is 1. */
  readonly windResponse?: number;
  /** Scales what force fields do to it. The default is 1. */
  readonly fieldResponse?: number;

  /** The default is true. */
  readonly canSleep?: boolean;
  /** It is slow below both of these speeds. The defaults are 0.05 m/s and 0.1 rad/s. */
  readonly sleepLinearThreshold?: number;
  readonly sleepAngularThreshold?: number;
  /** If set, it is slow below this kinetic energy per mass instead. */
  readonly sleepEnergyThreshold?: number | null;
  /** Judge it by a running mean of its velocity, in which jitter cancels. The default is false. */
  readonly sleepFilter?: boolean;
  /** The rate (1/s) at which its velocities decay while it is slow. The default is 0. */
  readonly sleepDamping?: number;
  /** Seconds for which all of an island must be slow before it sleeps. The default is 0.5. */
  readonly sleepDelay?: number;

  /** The events that its contacts give. The default is none. */
  readonly contactEvents?: readonly ("begin" | "stay" | "end")[];
  /** For those events, a contact that presses with less force counts as none. The default is 0. */
  readonly contactForceThreshold?: number;
}

export interface ActorOptions extends ActorSettings, is.Placement {
  readonly shapes?: readonly ShapeOptions[];
  readonly linearVelocity?: Readonly<Vector>;
  readonly angularVelocity?: Readonly<Vector>;
  readonly isAsleep?: boolean;
  readonly name?: string;
  readonly userData?: unknown;
  readonly showsInDebugView?: boolean;
}

export interface MassProperties {
  readonly mass: number;
  readonly inertia: Vec3;
  /** In the actor's frame. */
  readonly frame: Transform;
}

const MOTIONS = { static: Motion.Static, kinematic: Motion.Kinematic, dynamic: Motion.Dynamic };
const NO_MASS: MassProperties = { mass: 0, inertia: [0, 0, 0], frame: IDENTITY };

const amount = is.between(1e-12, 1e15);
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
  iterations: is.orNull(is.whole(1, MOST_ITERATIONS)),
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

/**
 * Checks that the settings and the shapes make a sound actor together, and weighs it.
 *
 * @param meter In the units of the shapes.
 */
export function weigh(
  name: string,
  settings: ActorSettings,
  shapes: readonly ShapePlan[],
  meter: number,
): MassProperties {
  const { type = "dynamic", density } = settings;
  const unbounded = shapes.findIndex(({ solid }) => solid.kind === "plane" || solid.kind === "mesh");
  if (type === "static" && shapes.length === 0)
    throw new TypeError(`${name}.shapes must hold a shape, since the actor is static.`);
  if (type !== "static" && unbounded >= 0)
    throw new TypeError(
      `${name}.shapes[${unbounded}] is a ${shapes[unbounded].solid.kind}, which only a static actor may have.`,
    );
  if (settings.mass !== undefined && density !== undefined)
    throw new TypeError(`${name}.mass and ${name}.density cannot both be given.`);
  if (type === "dynamic" && (settings.mass ?? density) === undefined)
    throw new TypeError(`${name}.mass or ${name}.density is required, since the actor is dynamic.`);
  if (type === "static" || (settings.mass ?? density) === undefined) return NO_MASS;

  const solids = shapes.filter((shape) => !shape.settings.isTrigger);
  if (solids.length === 0 && density !== undefined)
    throw new TypeError(`${name}.density needs a shape that is not a trigger. Give ${name}.mass instead.`);
  const ballMoment = 0.1 * meter * meter;
  const unit =
    solids.length > 0
      ? massOf(solids.map(({ solid, settings }) => ({ solid, pose: is.toTransform(settings) })))
      : { volume: 1, frame: IDENTITY, inertia: [ballMoment, ballMoment, ballMoment] as const };
  const mass = settings.mass ?? amount(`The mass that ${name}.density gives`, (density ?? 0) * unit.volume);
  return {
    mass,
    inertia: settings.inertia ? is.toVec3(settings.inertia) : scale(unit.inertia, mass / unit.volume),
    frame: {
      position: settings.centerOfMass ? is.toVec3(settings.centerOfMass) : unit.frame.position,
      rotation: settings.inertia ? is.toQuat(settings.inertiaRotation) : unit.frame.rotation,
    },
  };
}

/** @param meter In the app's units. */
export function describeBody(
  settings: ActorSettings,
  weight: MassProperties,
  space: Space,
  meter: number,
  tag: number,
): BodyDef {
  const perUnit = 1 / space.scale;
  const free = (frozen: readonly Axis[] = []): Vec3 => [
    +!frozen.includes("x"),
    +!frozen.includes("y"),
    +!frozen.includes("z"),
  ];
  const events = settings.contactEvents ?? [];
  return {
    massFrame: space.local(weight.frame),
    inertia: scale(weight.inertia, perUnit * perUnit),
    freeMoves: free(settings.frozenPosition),
    freeTurns: free(settings.frozenRotation),
    sleep: {
      speed: (settings.sleepLinearThreshold ?? 0.05 * meter) * perUnit,
      spin: settings.sleepAngularThreshold ?? 0.1,
      energy: (settings.sleepEnergyThreshold ?? 0) * perUnit * perUnit,
      damping: settings.sleepDamping ?? 0,
      delay: settings.canSleep === false ? Infinity : (settings.sleepDelay ?? 0.5),
      isFiltered: settings.sleepFilter ?? false,
    },
    reporting: {
      leastForce: (settings.contactForceThreshold ?? 0) * perUnit,
      begin: events.includes("begin"),
      stay: events.includes("stay"),
      end: events.includes("end"),
    },
    mass: weight.mass,
    linearDamping: settings.linearDamping ?? 0,
    angularDamping: settings.angularDamping ?? 0.05,
    gravityScale: settings.gravityScale ?? 1,
    mostSpin: settings.maxAngularVelocity ?? 100,
    sweepSpeed: (settings.continuousThreshold ?? -1) * perUnit,
    windResponse: settings.windResponse ?? 1,
    fieldResponse: settings.fieldResponse ?? 1,
    iterations: settings.iterations ?? 0,
    dominance: settings.dominance ?? 0,
    motion: MOTIONS[settings.type ?? "dynamic"],
    tag,
    isTuned: false,
  };
}
