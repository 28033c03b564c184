import { IDENTITY, scale } from "../support/algebra.js";
import type { Transform, Vec3 } from "../support/tuples.js";
import { massOf } from "./geometry/mass.js";
import { type ActorSettings, amount } from "./actorOptions.js";
import type { ShapePlan } from "./shapeOptions.js";
import { toQuat, toTransform, toVec3 } from "../support/vectors.js";

export interface MassProperties {
  readonly mass: number;
  readonly inertia: Vec3;
  /** The centre of mass and the principal axes, in the actor's frame. */
  readonly frame: Transform;
}

const NO_MASS: MassProperties = { mass: 0, inertia: [0, 0, 0], frame: IDENTITY };

/**
 * Checks that the settings and the shapes make a sound actor together, and computes its mass properties.
 *
 * @param meter In the units of the shapes.
 */
export function computeMassProperties(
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
      ? massOf(solids.map(({ solid, settings }) => ({ solid, pose: toTransform(settings) })))
      : { volume: 1, frame: IDENTITY, inertia: [ballMoment, ballMoment, ballMoment] as const };
  const mass = settings.mass ?? amount(`The mass that ${name}.density gives`, (density ?? 0) * unit.volume);
  return {
    mass,
    inertia: settings.inertia ? toVec3(settings.inertia) : scale(unit.inertia, mass / unit.volume),
    frame: {
      position: settings.centerOfMass ? toVec3(settings.centerOfMass) : unit.frame.position,
      rotation: settings.inertia ? toQuat(settings.inertiaRotation) : unit.frame.rotation,
    },
  };
}
