// How the release that wrote format 1 laid a garment out as particles. Its files hold a cloth by particle number and
// say nothing of which vertex that is, so this folder is a frozen copy of that numbering. It shares no logic with the
// live garment, and must never change, down to the order of its sums and ties.
import { fingerprintOf } from "../../../solver/snapshot/parts.js";
import { dot, subtract } from "../../../support/algebra.js";
import type { Vec3 } from "../../../support/tuples.js";
import type { Format1Layout } from "../../rig/Attachment.js";
import type { RigDef } from "../../rig/RigDef.js";
import type { BoneDef } from "../../skeleton/SkeletonDef.js";
import { MeshPatch } from "../MeshPatch.js";
import type { Selection } from "../selection.js";
import { findObstacles } from "./obstacles.js";
import { type Graph, piecesOf, pointFinder, thinOut, weld } from "./sheet.js";

/** A chosen vertex at rest, with its bones and their weights, the heaviest first. */
interface ChosenVertex {
  readonly mesh: number;
  readonly index: number;
  readonly position: Vec3;
  readonly normal: Vec3;
  readonly weights: readonly (readonly [bone: number, weight: number])[];
}

/** Vertices this near (model units) were sewn together. */
const SEAM_TOLERANCE = 1e-3;

/** Below the first weight on simulated bones a vertex was held still, if its piece had one above the second. */
const STILL_WEIGHT = 0.05;
const SWINGING_WEIGHT = 0.5;

/** A piece that nothing else held hung from this share of its height. */
const TOP_SHARE = 0.04;

export function layOutAsFormat1(selection: Selection, bones: readonly BoneDef[], rig: RigDef): Format1Layout {
  const { vertices, corners } = chosenVertices(selection, bones.length);
  const { graph, pointOf } = weld(
    vertices.map(({ position }) => position),
    corners,
  );
  const points = outermost(vertices, pointOf, bones);
  const simulated = new Set(
    rig.bodies.filter(({ isAnchor, bone }) => !isAnchor && bones[bone]).map(({ bone }) => bone),
  );
  const pins = selection.meshes.some(({ pins }) => pins)
    ? new Set(pointOf.filter((_, i) => selection.meshes[vertices[i].mesh].pins?.has(vertices[i].index)))
    : findPins(selection, graph, points, simulated);
  const { taken: particles, graph: cloth } =
    selection.proxySpacing === undefined
      ? { taken: [...points.keys()], graph }
      : thinOut(graph, pins, selection.proxySpacing);

  const free = points.filter((_, point) => !pins.has(point));
  const moving = bonesMoving(free);
  const rootOfChain = (bone: number): number => {
    while (simulated.has(bones[bone].parent)) bone = bones[bone].parent;
    return bone;
  };
  const chains = new Set(moving.map(rootOfChain));
  const clothBones = new Set([...simulated].filter((bone) => chains.has(rootOfChain(bone))));
  const obstacles = findObstacles(
    rig,
    selection.bodies,
    clothBones,
    free.map(({ position }) => position),
  );
  const outline = particles.map((point, i) => {
    const { mesh, index } = points[point];
    // A particle that no triangle held counted as pinned.
    return [selection.meshes[mesh].mesh.name, index, pins.has(point) || cloth.neighbours[i].length === 0];
  });
  return {
    fingerprint: fingerprintOf([outline, obstacles]),
    meshes: Int32Array.from(particles, (point) => points[point].mesh),
    vertices: Int32Array.from(particles, (point) => points[point].index),
    obstacleCount: obstacles.length,
    anchorBone: bonesMoving(points.filter((_, point) => pins.has(point)))[0] ?? moving[0],
  };
}

/** Numbers the vertices mesh by mesh, in the order in which triangles first use them. */
function chosenVertices({ meshes }: Selection, boneCount: number): { vertices: ChosenVertex[]; corners: number[] } {
  const vertices: ChosenVertex[] = [];
  const corners = meshes.flatMap(({ mesh: adapter, corners }, mesh) => {
    if (corners.length === 0) return [];
    const [positions, normals, bones, weights] = (["position", "normal", "boneIndices", "boneWeights"] as const).map(
      (name) => MeshPatch.original(adapter, name),
    );
    const numbers = new Map<number, number>();
    for (const index of new Set(corners)) {
      const used = [0, 1, 2, 3]
        .map((slot) => [bones[4 * index + slot], weights[4 * index + slot]] as const)
        .filter(([bone, weight]) => bone >= 0 && bone < boneCount && weight > 0 && weight < Infinity)
        .sort((a, b) => b[1] - a[1]);
      const total = used.reduce((sum, [, weight]) => sum + weight, 0);
      const normal = vectorAt(normals, index);
      numbers.set(index, vertices.length);
      vertices.push({
        mesh,
        index,
        position: vectorAt(positions, index),
        normal: normal.every(Number.isFinite) ? normal : [0, 0, 0],
        weights: used.length > 0 ? used.map(([bone, weight]) => [bone, weight / total]) : [[0, 1]],
      });
    }
    return Array.from(corners, (index) => numbers.get(index) as number);
  });
  return { vertices, corners };
}

/** Returns for each point the first of its vertices whose normal looks most away from the parent of its bone. */
function outermost(
  vertices: readonly ChosenVertex[],
  pointOf: readonly number[],
  bones: readonly BoneDef[],
): ChosenVertex[] {
  const outwardness = ({ position, normal, weights: [[bone]] }: ChosenVertex): number =>
    dot(normal, subtract(position, (bones[bones[bone].parent] ?? bones[bone]).position));
  const points: ChosenVertex[] = [];
  vertices.forEach((vertex, i) => {
    const known = points[pointOf[i]] as ChosenVertex | undefined;
    if (!known || outwardness(vertex) > outwardness(known)) points[pointOf[i]] = vertex;
  });
  return points;
}

function findPins(
  { meshes }: Selection,
  graph: Graph,
  points: readonly ChosenVertex[],
  simulated: ReadonlySet<number>,
): Set<number> {
  const seams = pointFinder(SEAM_TOLERANCE);
  const placeOf = graph.points.map(seams.include);
  const sewn = new Set<number>();
  for (const { mesh, otherCorners } of meshes) {
    const positions = MeshPatch.original(mesh, "position");
    for (const corner of new Set(otherCorners)) sewn.add(seams.find(vectorAt(positions, corner)));
  }
  const swing = points.map(({ weights }) =>
    weights.reduce((sum, [bone, weight]) => sum + (simulated.has(bone) ? weight : 0), 0),
  );
  const heights = graph.points.map(([, y]) => y);
  return new Set(
    piecesOf(graph).flatMap((piece) => {
      const swings = piece.some((point) => swing[point] > SWINGING_WEIGHT);
      const held = piece.filter((point) => sewn.has(placeOf[point]) || (swings && swing[point] < STILL_WEIGHT));
      if (held.length > 0) return held;
      const top = piece.reduce((most, point) => Math.max(most, heights[point]), -Infinity);
      const bottom = piece.reduce((least, point) => Math.min(least, heights[point]), Infinity);
      return piece.filter((point) => heights[point] >= top - TOP_SHARE * (top - bottom));
    }),
  );
}

/** Returns the bones that move any of the vertices, the one that moves them most first. */
function bonesMoving(vertices: readonly ChosenVertex[]): number[] {
  const totals = new Map<number, number>();
  for (const { weights } of vertices)
    for (const [bone, weight] of weights) totals.set(bone, (totals.get(bone) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1]).map(([bone]) => bone);
}

function vectorAt(values: Float32Array, index: number): Vec3 {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}
