// What a garment's options choose of a model, with the app's tests already answered. Snapshots know a garment by it,
// and those of format 1 are read with it, so what an option chooses must not change. Refine the choice in the plan.
import * as is from "../../support/checks.js";
import { checkIndices } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import type { RigDef } from "../rig/RigDef.js";
import type { BodyChoice, GarmentShape, MeshVertexSet } from "./GarmentShape.js";
import type { MaterialRange, MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";
import { type Vertex, forApp, vertexOf } from "./region.js";

export interface MeshSelection {
  readonly mesh: MeshAdapter;
  /** Three vertices for each chosen triangle, and for each of the others, in the mesh's order. */
  readonly corners: readonly number[];
  readonly otherCorners: readonly number[];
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
  const isListed = vertices ? toTest("vertices", vertices, meshes) : (): boolean => true;
  const isInSet: VertexTest = partBones ? (vertex) => hasWeightOn(partBones, vertex) && isListed(vertex) : isListed;
  const isPin = pins ? toTest("pins", pins, meshes) : undefined;
  return {
    meshes: meshes.map((mesh) => selectInMesh(mesh, chosen, isInSet, isPin)),
    bodies: selectBodies(rig, colliders),
    proxySpacing: proxySpacing === undefined ? undefined : is.positive("proxySpacing", proxySpacing),
  };
}

type VertexTest = (vertex: Vertex) => boolean;

function hasWeightOn(bones: ReadonlySet<number>, { mesh, index }: Vertex): boolean {
  const indices = MeshPatch.original(mesh, "boneIndices");
  const weights = MeshPatch.original(mesh, "boneWeights");
  for (let slot = 4 * index; slot < 4 * index + 4; slot++)
    if (weights[slot] > 0 && bones.has(indices[slot])) return true;
  return false;
}

function selectInMesh(
  mesh: MeshAdapter,
  chosen: ReadonlySet<MaterialRange>,
  isInSet: VertexTest,
  isPin: VertexTest | undefined,
): MeshSelection {
  const { indices } = mesh;
  const positions = MeshPatch.original(mesh, "position");
  const corners: number[] = [];
  const otherCorners: number[] = [];
  for (const range of mesh.materials) {
    for (let i = range.start; i < range.end; i += 3) {
      const triangle = [indices[i], indices[i + 1], indices[i + 2]];
      if (chosen.has(range) && !triangle.every((index) => 3 * index < positions.length))
        checkIndices(`In the mesh ${quote(mesh.name)}, a triangle's corners`, triangle, positions.length / 3);
      const isChosen = chosen.has(range) && triangle.every((index) => isInSet(vertexOf(mesh, positions, index)));
      (isChosen ? corners : otherCorners).push(...triangle);
    }
  }
  const pins = isPin && new Set([...new Set(corners)].filter((index) => isPin(vertexOf(mesh, positions, index))));
  return { mesh, corners, otherCorners, pins };
}

function toTest<Mesh extends object>(
  name: string,
  set: MeshVertexSet<Mesh>,
  meshes: readonly MeshAdapter<Mesh>[],
): VertexTest {
  if (typeof set === "function") return (vertex) => set(forApp(vertex));
  const owner = meshes.find(({ mesh }) => mesh === set.mesh);
  if (!owner) throw new RangeError(`${name}.mesh must be one of the model's own, from model.mesh.metadata.meshes.`);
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
