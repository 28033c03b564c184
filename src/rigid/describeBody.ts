import { scale } from "../support/algebra.js";
import type { Vec3 } from "../support/tuples.js";
import { type BodyDef, Motion } from "../wasm/records.generated.js";
import type { ActorSettings, Axis } from "./actorOptions.js";
import type { SolverSpace } from "./SolverSpace.js";
import type { MassProperties } from "./computeMassProperties.js";

const MOTIONS = { static: Motion.Static, kinematic: Motion.Kinematic, dynamic: Motion.Dynamic };

/** Returns the solver's definition of an actor's body. `meter` is a metre in the app's units. */
export function describeBody(
  settings: ActorSettings,
  massProperties: MassProperties,
  space: SolverSpace,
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
    massFrame: space.local(massProperties.frame),
    inertia: scale(massProperties.inertia, perUnit * perUnit),
    linearFactor: free(settings.frozenPosition),
    angularFactor: free(settings.frozenRotation),
    sleep: {
      linearSpeed: (settings.sleepLinearThreshold ?? 0.05 * meter) * perUnit,
      angularSpeed: settings.sleepAngularThreshold ?? 0.1,
      energy: (settings.sleepEnergyThreshold ?? 0) * perUnit * perUnit,
      damping: settings.sleepDamping ?? 0,
      delay: settings.canSleep === false ? Infinity : (settings.sleepDelay ?? 0.5),
      isFiltered: settings.sleepFilter ?? false,
    },
    reporting: {
      minForce: (settings.contactForceThreshold ?? 0) * perUnit,
      begin: events.includes("begin"),
      stay: events.includes("stay"),
      end: events.includes("end"),
    },
    mass: massProperties.mass,
    linearDamping: settings.linearDamping ?? 0,
    angularDamping: settings.angularDamping ?? 0.05,
    linearSpeedLoss: 0,
    angularSpeedLoss: 0,
    gravityScale: settings.gravityScale ?? 1,
    maxAngularSpeed: settings.maxAngularVelocity ?? 100,
    ccdThreshold: (settings.continuousThreshold ?? -1) * perUnit,
    windResponse: settings.windResponse ?? 1,
    fieldResponse: settings.fieldResponse ?? 1,
    substeps: settings.iterations ?? 0,
    dominance: settings.dominance ?? 0,
    motion: MOTIONS[settings.type ?? "dynamic"],
    tag,
    isBulletBody: false,
    isFloor: false,
  };
}
