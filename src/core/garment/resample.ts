// Carries a saved cloth onto other particles of the same triangles. A particle on a saved vertex takes that vertex's
// state. Any other takes a blend of the saved vertices around it, by moving least squares: the weights reproduce any
// affine motion of the rest pose, so a border neither shrinks nor lags.
import { mat3, vec3 } from "gl-matrix";
import { geodesicsFrom } from "../../cloth/mesh/Graph.js";
import { between, distance } from "../../cloth/mesh/points.js";
import type { Sheet } from "../../cloth/mesh/Sheet.js";
import { weld } from "../../cloth/mesh/weld.js";
import { ZERO, add, dot, scale, subtract } from "../../support/algebra.js";
import type { Vec3 } from "../../support/tuples.js";
import type { Kernel } from "../../wasm/Kernel.js";
import { Workspace } from "../../wasm/Workspace.js";
import { regionOf } from "./region.js";
import type { ClothSamples, SampledVertices } from "./savedGarment.js";
import type { Selection } from "./selection.js";

/** Added to the spread of a neighbourhood in every direction, as a share of it, since a flat one has none across. */
const RIDGE = 1e-3;

/** Rows of the saved samples, each with its weight. */
type Blend = readonly (readonly [row: number, weight: number])[];

/** Returns the saved cloth with a row for each of the wanted vertices. All vertices must be in the selection. */
export function resample(
  kernel: Kernel,
  selection: Selection,
  saved: SampledVertices & ClothSamples,
  wanted: SampledVertices,
): ClothSamples {
  const blends = Workspace.use(kernel, (space) => findBlends(space, selection, saved, wanted));
  const blend = (rows: Float32Array): Float32Array =>
    Float32Array.from({ length: 3 * blends.length }, (_, i) =>
      blends[Math.floor(i / 3)].reduce((sum, [row, weight]) => sum + weight * rows[3 * row + (i % 3)], 0),
    );
  return {
    positions: blend(saved.positions),
    velocities: blend(saved.velocities),
    stepSkin: blend(saved.stepSkin),
    frameSkin: blend(saved.frameSkin),
  };
}

function findBlends(space: Workspace, { meshes }: Selection, saved: SampledVertices, wanted: SampledVertices): Blend[] {
  const region = regionOf(space, meshes);
  const { sheet, pointOf } = weld(space, region.positions, region.indices);
  const pointsByMesh = new Map(meshes.map(({ mesh }) => [mesh, new Map<number, number>()]));
  for (const { mesh, vertices, start } of region.portions)
    vertices.forEach((index, i) => pointsByMesh.get(mesh)?.set(index, pointOf[start + i]));
  const pointsOf = (samples: SampledVertices): number[] =>
    Array.from(
      samples.vertices,
      (vertex, i) => pointsByMesh.get(meshes[samples.meshes[i]].mesh)?.get(vertex) as number,
    );

  const rowOf = new Map(pointsOf(saved).map((point, row) => [point, row]));
  const neighbourhoodOf = neighbourhoods(space, sheet, [...rowOf.keys()]);
  return pointsOf(wanted).map((point) => {
    const near = rowOf.has(point) ? [point] : neighbourhoodOf(point);
    const weights =
      near.length === 1 ? [1] : affineWeights(near.map((other) => between(sheet.positions, point, other)));
    return near.map((other, i) => [rowOf.get(other) as number, weights[i]]);
  });
}

/**
 * Returns the function that finds the known points around a point: the nearest along the sheet, and those whose
 * territories border on that one's. Going along the sheet keeps the layers of a skirt apart.
 */
function neighbourhoods(space: Workspace, sheet: Sheet, known: readonly number[]): (point: number) => number[] {
  const { sources } = geodesicsFrom(space, sheet, new Int32Array(known));
  const around = new Map(known.map((point) => [point, new Set([point])]));
  sheet.ends.forEach((point, i) => around.get(sources[point])?.add(sources[sheet.ends[i ^ 1]]));
  const nearestInSpace = (point: number): number =>
    known.reduce((best, other) =>
      distance(sheet.positions, point, other) < distance(sheet.positions, point, best) ? other : best,
    );
  // A piece with no known point has no source.
  return (point) => [...(around.get(sources[point] < 0 ? nearestInSpace(point) : sources[point]) as Set<number>)];
}

/**
 * Returns weights that sum to 1 and blend these offsets to zero, as nearly as their span allows. With inverse-square
 * shares φ, their centroid c and their covariance C, the weight of the offset x is φ (1 − cᵀ C⁻¹ (x − c)).
 */
function affineWeights(offsets: readonly Vec3[]): number[] {
  const nearness = offsets.map((offset) => 1 / dot(offset, offset));
  const total = nearness.reduce((sum, value) => sum + value);
  const shares = nearness.map((value) => value / total);
  const centroid = offsets.reduce((sum, offset, i) => add(sum, scale(offset, shares[i])), ZERO);
  const arms = offsets.map((offset) => subtract(offset, centroid));
  const spread = arms.reduce((sum, arm, i) => sum + shares[i] * dot(arm, arm), 0);
  const covariance = Float64Array.from({ length: 9 }, (_, cell) => {
    const [row, column] = [cell % 3, Math.floor(cell / 3)];
    return arms.reduce((sum, arm, i) => sum + shares[i] * arm[row] * arm[column], row === column ? RIDGE * spread : 0);
  });
  const inverse = mat3.invert(covariance, covariance);
  const [x, y, z] = inverse ? vec3.transformMat3([0, 0, 0], centroid, inverse) : ZERO;
  return arms.map((arm, i) => shares[i] * (1 - dot([x, y, z], arm)));
}
