import { IDENTITY, relativeTo, scale } from "../support/algebra.js";
import * as is from "../support/checks.js";
import { describe } from "../support/checks.js";
import { type Placement, toTransform } from "../support/vectors.js";
import type { Transform } from "../support/tuples.js";
import { type ColliderDef, Combine } from "../wasm/records.generated.js";
import { hullOf } from "./geometry/hullOf.js";
import { meshOf } from "./geometry/meshOf.js";
import type { SolidDef } from "./geometry/SolidDef.js";
import { roundedBoxOf, shapeCodeOf } from "../solver/shapes.js";
import { PRIMITIVE_SIZES, type PrimitiveGeometry, describePrimitive } from "../solver/primitives.js";
import type { SolverSpace } from "./SolverSpace.js";

export type ShapeGeometry =
  | PrimitiveGeometry
  /** The smallest convex solid around these points, given as x, y, z, x, y, z… */
  | { readonly kind: "hull"; readonly points: ArrayLike<number> }
  /** All that lies below y = 0. Only a static actor may have one. */
  | { readonly kind: "plane" }
  /** Triangles with two sides and no inside. Only a static actor may have one. */
  | { readonly kind: "mesh"; readonly positions: ArrayLike<number>; readonly indices: ArrayLike<number> };

/** Where two materials ask for different rules, the later one in this list wins. */
export type CombineRule = "average" | "min" | "multiply" | "max";

export interface ShapeMaterial {
  /** The coefficient of friction. The default is 0.5. */
  readonly friction?: number;
  /** The share of its speed that an impact gives back, from 0, the default, to 1. */
  readonly restitution?: number;
  /** How the values of two materials make a contact's. The default is `average`. */
  readonly frictionCombine?: CombineRule;
  readonly restitutionCombine?: CombineRule;
}

/** What can be changed after a shape is made. Its position and rotation are in its actor's frame. */
export interface ShapeSettings extends Placement {
  readonly material?: ShapeMaterial;
  /** Two shapes meet if each one's mask shares a bit with the other's groups. The defaults are 1, and all 32 bits. */
  readonly groups?: number;
  readonly mask?: number;
  /** A trigger reports what overlaps it. It pushes nothing and has no mass. */
  readonly isTrigger?: boolean;
}

export type ShapeOptions = ShapeGeometry & ShapeSettings & { readonly name?: string; readonly userData?: unknown };

/** Checked options, with the solid that they describe. */
export interface ShapePlan {
  readonly geometry: ShapeGeometry;
  readonly settings: ShapeSettings;
  readonly solid: SolidDef;
}

export const ALL_GROUPS = 0xffff_ffff;

const RULES = { average: Combine.Average, min: Combine.Min, multiply: Combine.Multiply, max: Combine.Max };
const rule = is.oneOf<CombineRule>("average", "min", "multiply", "max");

export const SHAPE_SETTINGS: is.Checks<ShapeSettings> = {
  ...is.PLACEMENT,
  material: is.record<ShapeMaterial>({
    friction: is.between(0, 1e6),
    restitution: is.share,
    frictionCombine: rule,
    restitutionCombine: rule,
  }),
  groups: is.bits,
  mask: is.bits,
  isTrigger: is.flag,
};

const numbers: is.Check<ArrayLike<number>> = (name, value) => {
  if (typeof value === "object" && typeof value?.length === "number") return value;
  throw new TypeError(`${name} must be a list of numbers, not ${describe(value)}.`);
};

const SIZES = {
  ...PRIMITIVE_SIZES,
  hull: { points: numbers },
  plane: {},
  mesh: { positions: numbers, indices: numbers },
};

const kind = is.oneOf(...(Object.keys(SIZES) as ShapeGeometry["kind"][]));

export function planShape(name: string, options: ShapeOptions): ShapePlan {
  const sizes = SIZES[kind(`${name}.kind`, options?.kind)];
  const checks = { kind, ...sizes, ...SHAPE_SETTINGS, name: is.text, userData: is.anything };
  const entries = Object.entries(is.checked<object>(name, options, checks));
  const given = Object.fromEntries(entries.filter(([key]) => key === "kind" || key in sizes));
  for (const key of Object.keys(sizes)) is.required(`${name}.${key}`, given[key]);
  const solid = solidOf(name, given as ShapeGeometry);
  // The lists are copied only now that they are known to be of a sound size.
  for (const [key, check] of Object.entries(sizes))
    if (check === numbers) given[key] = Array.from(given[key] as number[]);
  const settings = Object.fromEntries(entries.filter(([key]) => key in SHAPE_SETTINGS));
  return { geometry: given as ShapeGeometry, settings, solid };
}

function solidOf(name: string, geometry: ShapeGeometry): SolidDef {
  if (geometry.kind === "hull") return { kind: "hull", geometry: hullOf(`${name}.points`, geometry.points) };
  if (geometry.kind === "mesh") return { kind: "mesh", geometry: meshOf(name, geometry.positions, geometry.indices) };
  return geometry.kind === "plane" ? geometry : describePrimitive(geometry);
}

/** All of a collider's definition but its body, its geometry and its tag. */
export function describeCollider(
  { settings, solid }: ShapePlan,
  space: SolverSpace,
  massFrame: Transform = IDENTITY,
): Omit<ColliderDef, "body" | "geometry" | "tag"> {
  const { material = {}, groups = 1, mask = ALL_GROUPS, isTrigger = false } = settings;
  const isRounded = solid.kind === "box" || solid.kind === "capsule" || solid.kind === "sphere";
  const { core, radius } = isRounded ? roundedBoxOf(solid) : { core: IDENTITY.position, radius: 0 };
  return {
    pose: space.local(relativeTo(massFrame, toTransform(settings))),
    core: scale(core, 1 / space.scale),
    radius: radius / space.scale,
    shape: shapeCodeOf(solid.kind),
    friction: material.friction ?? 0.5,
    restitution: material.restitution ?? 0,
    frictionCombine: RULES[material.frictionCombine ?? "average"],
    restitutionCombine: RULES[material.restitutionCombine ?? "average"],
    groups,
    mask,
    isTrigger,
  };
}
