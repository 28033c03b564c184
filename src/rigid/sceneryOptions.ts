import { vertexAt } from "../solver/GeometryData.js";
import { length } from "../support/algebra.js";
import * as is from "../support/checks.js";
import { type Placement, toVec3 } from "../support/vectors.js";
import type { SolidDef } from "./geometry/SolidDef.js";
import type { SceneryPlan } from "./SceneryBody.js";
import { type ShapeOptions, planShape } from "./shapeOptions.js";

export interface SceneryOptions extends Placement {
  readonly shapes: readonly ShapeOptions[];
  /** The `name` of the body that stands for the scenery in rays and contacts. The default is `scenery`. */
  readonly name?: string;
  /** That body's `userData`. */
  readonly userData?: unknown;
  readonly showsInDebugView?: boolean;
}

const checkOptions = is.record<SceneryOptions>(
  {
    shapes: is.listOf(is.anything),
    ...is.PLACEMENT,
    name: is.text,
    userData: is.anything,
    showsInDebugView: is.flag,
  },
  "shapes",
);

/** Checks the options, and does once all the work on the shapes that no world has a part in. */
export function planScenery(given: SceneryOptions): SceneryPlan & Placement {
  const { shapes: list, name = "scenery", userData, showsInDebugView = true, ...pose } = checkOptions("scenery", given);
  if (list.length === 0) throw new TypeError("scenery.shapes must hold a shape.");
  const shapes = list.map((shape, i) => ({
    plan: planShape(`scenery.shapes[${i}]`, shape),
    name: shape.name ?? "",
    userData: shape.userData,
  }));
  const radius = shapes.reduce(
    (most, { plan }) => Math.max(most, length(toVec3(plan.settings.position)) + radiusOf(plan.solid)),
    0,
  );
  const type = radius === Infinity ? "static" : "kinematic";
  return { type, name, userData, showsInDebugView, shapes, radius, ...pose };
}

/** The radius of a ball about a solid's origin that holds it. It is infinite for the kinds that only static bodies have. */
export function radiusOf(solid: SolidDef): number {
  if (solid.kind === "sphere") return solid.radius;
  if (solid.kind === "capsule") return solid.radius + solid.length / 2;
  if (solid.kind === "box") return length(solid.halfExtents);
  if (solid.kind !== "hull") return Infinity;
  const { vertices } = solid.geometry;
  let most = 0;
  for (let i = 0; i < vertices.length / 3; i++) most = Math.max(most, length(vertexAt(vertices, i)));
  return most;
}
