// What a garment's options choose of a model, with the app's tests already answered. Snapshots know a garment by it,
// and those of format 1 are read with it, so what an option chooses must not change. Refine the choice in the plan.
import * as is from "../../support/checks.js";
import { checkIndices } from "../../support/checks.js";
import { unproxied } from "../../support/reactivity.js";
import { quote } from "../../support/text.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BodyChoice, GarmentShape, MeshVertexSet } from "./GarmentShape.js";
import type { MaterialRange, MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";
import { type Vertex, forApp, vertexOf } from "./region.js";
import { type Triangles, countOf, joinCorners, lendMesh, sortTriangles, verticesOf } from "./Triangles.js";

export interface MeshSelection {
  readonly mesh: MeshAdapter;
  /** Three vertices for each chosen triangle, and for each of the others, in the mesh's order. */
  readonly corners: Int32Array;
  readonly otherCorners: Int32Array;
  /** The vertices among `corners` that the app has pinned. It is undefined if the pins are to be found. */
  readonly pins: ReadonlySet<number> | undefined;
}

export interface BodySelection {
  /** The bodies that the garment may keep out of, by their index in the rig. */
  readonly allowed: ReadonlySet<number>;
  /** The app has listed them. Otherwise they only narrow the default choice. */
  readonly isListed: boolean;
}

export interface Selection {
  /** One for each of the model's meshes. */
  readonly meshes: readonly MeshSelection[];
  readonly bodies: BodySelection;
  readonly proxySpacing: number | undefined;
}

/**
 * A triangle is chosen if it has one of the materials, and all its corners have weight on the part and are among the
 * vertices, of whichever are given.
 */
export function select<Mesh extends object>(
  space: Workspace,
  meshes: readonly MeshAdapter<Mesh>[],
  rig: RigDef,
  { partBones, material, vertices, pins, colliders, proxySpacing }: GarmentShape<Mesh>,
): Selection {
  if (!partBones && material === undefined && !vertices)
    throw new TypeError("A garment needs a material, or vertices, or a part, to be made from.");
  const materials = meshes.flatMap((mesh) => mesh.materials);
  const chosen = new Set(
    material === undefined ? materials : [material].flat().flatMap((choice) => findMaterials(materials, choice)),
  );
  const criteria: Criteria = {
    materials: chosen,
    isPartBone: partBones && marksOf(partBones),
    isListed: vertices ? toTest("vertices", vertices, meshes) : undefined,
    isPin: pins ? toTest("pins", pins, meshes) : undefined,
  };
  return {
    meshes: meshes.map((mesh) => selectInMesh(space, mesh, criteria)),
    bodies: selectBodies(rig, colliders),
    proxySpacing: proxySpacing === undefined ? undefined : is.positive("proxySpacing", proxySpacing),
  };
}

type VertexTest = (vertex: Vertex) => boolean;

interface Criteria {
  readonly materials: ReadonlySet<MaterialRange>;
  readonly isPartBone: Uint8Array | undefined;
  readonly isListed: VertexTest | undefined;
  readonly isPin: VertexTest | undefined;
}

const NO_MARKS = new Uint8Array(0);

function marksOf(indices: ReadonlySet<number>): Uint8Array {
  const marks = new Uint8Array(Math.max(-1, ...indices) + 1);
  for (const index of indices) marks[index] = 1;
  return marks;
}

function selectInMesh(space: Workspace, mesh: MeshAdapter, criteria: Criteria): MeshSelection {
  const indices = new Int32Array(mesh.indices);
  const sorted = mesh.materials.map((range) => {
    const all = indices.subarray(range.start, range.end);
    const corners = all.subarray(0, all.length - (all.length % 3));
    const marks = criteria.materials.has(range) ? markChosen(space, { mesh, corners }, criteria) : NO_MARKS;
    return sortTriangles(space, corners, marks);
  });
  const corners = joinCorners(sorted.map(({ inside }) => inside));
  const { isPin } = criteria;
  const positions = MeshPatch.original(mesh, "position");
  const pins =
    isPin && new Set(verticesOf(space, { mesh, corners }).filter((index) => isPin(vertexOf(mesh, index, positions))));
  return { mesh, corners, otherCorners: joinCorners(sorted.map(({ outside }) => outside)), pins };
}

/** Returns marks by vertex, which for the corners of these triangles tell whether they are chosen. */
function markChosen(space: Workspace, triangles: Triangles, { isPartBone, isListed }: Criteria): Uint8Array {
  const { mesh, corners } = triangles;
  const count = countOf(mesh);
  const stray = space.run("findStrayCorner", corners, count);
  if (stray >= 0) {
    const first = stray - (stray % 3);
    checkIndices(`In the mesh ${quote(mesh.name)}, a triangle's corners`, corners.subarray(first, first + 3), count);
  }
  const isInPart = isPartBone
    ? space.collect(Uint8Array, (marks) => space.run("markWeighted", lendMesh(space, mesh), corners, isPartBone, marks))
    : new Uint8Array(count).fill(1);
  if (!isListed) return isInPart;
  const positions = MeshPatch.original(mesh, "position");
  const marks = new Uint8Array(count);
  for (const index of verticesOf(space, triangles))
    if (isInPart[index] && isListed(vertexOf(mesh, index, positions))) marks[index] = 1;
  return marks;
}

function toTest<Mesh extends object>(
  name: string,
  set: MeshVertexSet<Mesh>,
  meshes: readonly MeshAdapter<Mesh>[],
): VertexTest {
  if (typeof set === "function") return (vertex) => set(forApp(vertex));
  const owner = meshes.find(({ mesh }) => mesh === unproxied(set.mesh));
  if (!owner)
    throw new RangeError(
      `${name}.mesh must be one of the model's own: from model.mesh.metadata.meshes, or under three.js model.mesh.`,
    );
  checkIndices(`${name}.indices`, set.indices, owner.vertexCount);
  const indices = new Set(Array.from(set.indices));
  return ({ mesh, index }) => mesh === owner && indices.has(index);
}

function selectBodies({ bodies }: RigDef, choice: BodyChoice | undefined): BodySelection {
  if (typeof choice === "object")
    return { allowed: new Set(choice.flatMap((wanted) => findBodies(bodies, wanted))), isListed: true };
  const isAllowed = (body: number): boolean =>
    typeof choice !== "function" || (!!bodies[body].collider && choice(bodies[body].name, body));
  return { allowed: new Set([...bodies.keys()].filter(isAllowed)), isListed: false };
}

function findMaterials(materials: readonly MaterialRange[], wanted: string | number): MaterialRange[] {
  const found = materials.filter(({ name }, index) => name === wanted || index === wanted);
  if (found.length > 0) return found;
  throw new RangeError(`The model has no material ${labelOf(wanted)}. Its materials are ${namesOf(materials)}.`);
}

function findBodies(bodies: RigDef["bodies"], wanted: string | number): number[] {
  const found = [...bodies.keys()].filter((index) => index === wanted || bodies[index].name === wanted);
  if (found.length > 0) return found;
  throw new RangeError(`The model has no rigid body ${labelOf(wanted)}. It has ${namesOf(bodies) || "none"}.`);
}

function labelOf(wanted: string | number): string | number {
  return typeof wanted === "string" ? quote(wanted) : wanted;
}

function namesOf(things: readonly { readonly name: string }[]): string {
  return things.map(({ name }) => quote(name)).join(", ");
}
