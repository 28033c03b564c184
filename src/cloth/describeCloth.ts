import type { ClothData, FabricSettings } from "../solver/ClothData.js";
import { ZERO, scale as scaleVector } from "../support/algebra.js";
import * as is from "../support/checks.js";
import { EdgeDef, Face, HingeDef } from "../wasm/records.generated.js";
import type { Workspace } from "../wasm/Workspace.js";
import { type FabricChoice, resolveFabric } from "./fabrics.js";
import { geodesicsFrom } from "./mesh/Graph.js";
import { indicesMarked, pointAt } from "./mesh/points.js";
import type { Sheet } from "./mesh/Sheet.js";

/** The density of air, in kg/m³. */
const AIR_DENSITY = 1.2;

/** How far a cloth keeps from what it touches by default, in metres. */
const DEFAULT_THICKNESS = 0.005;

/** Contacts with the body under a garment are made this far ahead of a touch, in metres. */
const CONTACT_MARGIN = 0.006;

/** Cloth that keeps its shape holds it firmly up to this distance from it, in metres. */
const SHAPE_REACH = 0.019;

/** On a coarse mesh neighbours are far apart, and viscosity would brake the whole sway; nor does such a mesh flutter. */
const MAX_VISCOSITY_PER_POINT = 0.06;

const MAX_SUBSTEPS = 200;

/** How a cloth behaves, alone or on a model. */
export interface ClothBehaviour {
  /** What the cloth is made of. The default is cotton. */
  readonly fabric?: FabricChoice;
  /** Solver substeps in each step. More make fine, stiff cloth stretch less, at a cost in proportion. The default is 10. */
  readonly substeps?: number;
  /** How far the cloth keeps from what it touches. The default is 5 mm. */
  readonly thickness?: number;
  /** Tethers keep each vertex within its rest distance of the nearest pin, plus this share. `Infinity` removes them. The default is 0.03. */
  readonly maxStretch?: number;
  /** Whether the cloth keeps out of itself. The default is false. */
  readonly selfCollision?: boolean;
}

export const BEHAVIOUR_OPTIONS = [
  "fabric",
  "substeps",
  "thickness",
  "maxStretch",
  "selfCollision",
] satisfies (keyof ClothBehaviour)[];

export interface ClothPlan {
  readonly sheet: Sheet;
  /** This and the two limits have an entry for each point of the sheet. */
  readonly isPinned: Uint8Array;
  readonly maxDistances: Float32Array;
  readonly backstops: Float32Array;
  /** The sheet's units in a metre. */
  readonly unitsPerMeter: number;
  /** The world's units in one of the sheet's. */
  readonly scale: number;
}

export interface DescribedCloth {
  readonly def: ClothData;
  readonly settings: FabricSettings;
  /** The distance from each point to the nearest pin, along the sheet and in its units. */
  readonly pinDistances: Float64Array;
}

/** Turns a sheet and a fabric into the solver's terms. A point that no triangle holds stays on its target. */
export function describeCloth(
  space: Workspace,
  { sheet, isPinned, maxDistances, backstops, unitsPerMeter, scale }: ClothPlan,
  behaviour: ClothBehaviour,
): DescribedCloth {
  const fabric = resolveFabric(behaviour.fabric ?? "cotton");
  const substeps = Math.round(is.between(1, MAX_SUBSTEPS)("substeps", behaviour.substeps ?? 10));
  const thickness = is.notNegative("thickness", behaviour.thickness ?? DEFAULT_THICKNESS * unitsPerMeter);
  const maxStretch = is.upToInfinity("maxStretch", behaviour.maxStretch ?? 0.03);
  if (sheet.triangles.length === 0)
    throw new RangeError("A cloth needs at least one triangle with three distinct corners.");

  const isHeld = isPinned.map((pinned, point) => pinned || Number(sheet.adjacency.sizeOf(point) === 0));
  const tethers = geodesicsFrom(space, sheet, indicesMarked(isHeld));
  const { positions, triangles, ends } = sheet;
  const wings = sheet.wings.packed;
  const areas = space.collect(Float64Array, (list) => space.run("measurePointAreas", positions, triangles, ends, list));
  const massPerArea = fabric.density / unitsPerMeter ** 2;
  const airPerCoefficient = AIR_DENSITY / 2 / (unitsPerMeter * scale) ** 3;
  const inWorld = (length: number): number => length * scale;
  const def: ClothData = {
    particles: Array.from(areas, (area, point) => {
      const pinDistance = tethers.distances[point];
      return {
        position: scaleVector(pointAt(positions, point), scale),
        normal: ZERO,
        inverseMass: isHeld[point] ? 0 : 1 / (area * massPerArea),
        tetherPin: Math.max(tethers.sources[point], 0),
        tetherLength: pinDistance > 0 ? inWorld(pinDistance * (1 + maxStretch)) : Infinity,
        maxDistance: inWorld(maxDistances[point]),
        backstop: inWorld(backstops[point]),
        shapeStiffness: 0,
        shapeDamping: 0,
        shapeShare: 0,
        margin: inWorld(thickness),
        facing: 1,
      };
    }),
    edges: space.collectRecords(EdgeDef, (list) =>
      space.run(
        "describeEdges",
        positions,
        ends,
        wings,
        isHeld,
        fabric.stretchCompliance,
        fabric.shearCompliance,
        list,
      ),
    ),
    hinges: space.collectRecords(HingeDef, (list) =>
      space.run("describeHinges", positions, ends, wings, isHeld, fabric.bendCompliance / unitsPerMeter ** 2, list),
    ),
    faces: space.collectRecords(Face, (list) => space.run("describeFaces", triangles, list)),
    capsules: [],
    massPerArea: massPerArea / scale ** 2,
    contactMargin: inWorld(CONTACT_MARGIN * unitsPerMeter),
    shapeReach: inWorld(SHAPE_REACH * unitsPerMeter),
  };
  const settings: FabricSettings = {
    substeps,
    damping: fabric.damping,
    viscosity: Math.min(fabric.viscosity, MAX_VISCOSITY_PER_POINT * sheet.pointCount),
    thickness: inWorld(thickness),
    friction: fabric.friction,
    drag: fabric.drag * airPerCoefficient,
    lift: fabric.lift * airPerCoefficient,
    // Spheres as wide as the mesh's own spacing leave no gap for another to slip through.
    selfDistance: behaviour.selfCollision
      ? inWorld(Math.max(thickness, space.run("meanEdgeLength", positions, ends) * 0.8))
      : 0,
  };
  return { def, settings, pinDistances: tethers.distances };
}

/** Turns the limits of vertices into those of points. Where several vertices are one point, the tightest holds. */
export function limitsOfPoints(
  name: string,
  pointCount: number,
  pointOf: ArrayLike<number>,
  limitOf: (vertex: number) => number,
): Float32Array {
  const limits = new Float32Array(pointCount).fill(Infinity);
  for (let vertex = 0; vertex < pointOf.length; vertex++) {
    limits[pointOf[vertex]] = Math.min(limits[pointOf[vertex]], is.upToInfinity(name, limitOf(vertex)));
  }
  return limits;
}
