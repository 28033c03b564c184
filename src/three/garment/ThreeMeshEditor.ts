import { Bone, Box3, BufferAttribute, BufferGeometry, Skeleton, type SkinnedMesh, Sphere } from "three";
import {
  ATTRIBUTES,
  ATTRIBUTE_SIZES,
  type Attribute,
  type Attributes,
  type Box,
  type MeshEditor,
  type VertexMorph,
} from "../../core/garment/MeshAdapter.js";
import { KINDS, writeAttribute } from "./attributes.js";
import { standIns } from "./standIns.js";
import { TakenMorph } from "./TakenMorph.js";

const box = new Box3();
const sphere = new Sphere();

/**
 * A three.js mesh while garments are drawn in it. It has a stand-in for its geometry, which other meshes may share, and
 * one for its skeleton, with one more bone that never moves. The two that it had are not touched.
 */
export class ThreeMeshEditor implements MeshEditor {
  readonly morphs: readonly VertexMorph[];
  readonly #mesh: SkinnedMesh;
  readonly #own: Pick<SkinnedMesh, "geometry" | "skeleton" | "boundingBox" | "boundingSphere">;
  readonly #geometry: BufferGeometry;
  readonly #skeleton: Skeleton;
  readonly #identityBone = new Bone();
  readonly #attributes: Attributes;

  constructor(mesh: SkinnedMesh, originals: Attributes) {
    const { geometry, skeleton, boundingBox, boundingSphere } = mesh;
    this.morphs = (geometry.morphAttributes.position ?? []).map((_, morph) => new TakenMorph(mesh, geometry, morph));
    this.#mesh = mesh;
    this.#own = { geometry, skeleton, boundingBox, boundingSphere };
    this.#attributes = byAttribute((name) => originals[name].slice());
    mesh.geometry = this.#geometry = standInFor(geometry);
    standIns.set(this.#geometry, geometry);
    this.#identityBone.matrixAutoUpdate = false;
    mesh.add(this.#identityBone);
    this.#identityBone.matrixWorld.copy(mesh.matrixWorld);
    mesh.skeleton = this.#skeleton = new Skeleton(
      [...skeleton.bones, this.#identityBone],
      [...skeleton.boneInverses, mesh.bindMatrix.clone().invert()],
    );
    mesh.boundingBox &&= boundingBox.clone();
    mesh.boundingSphere &&= boundingSphere.clone();
  }

  isolate(): void {
    // three.js does not tell of clones. One is given the mesh's own geometry back as it becomes a model.
  }

  attribute(name: Attribute): Float32Array {
    return this.#attributes[name];
  }

  upload(name: Attribute, part: Float32Array): void {
    const attribute = this.#geometry.getAttribute(KINDS[name]) as BufferAttribute;
    const size = ATTRIBUTE_SIZES[name];
    const first = part.byteOffset / Float32Array.BYTES_PER_ELEMENT / size;
    const last = first + part.length / size;
    writeAttribute(name, this.#attributes[name], first, last, attribute.array);
    // The one range grows until three.js uploads it, also over frames that are not drawn.
    const range = attribute.updateRanges[0];
    const end = Math.max(last * attribute.itemSize, range.start + range.count);
    range.start = Math.min(first * attribute.itemSize, range.count > 0 ? range.start : end);
    range.count = end - range.start;
    attribute.needsUpdate = true;
  }

  /** three.js measures a skinned mesh once, when it first needs to. Bounds that it has measured only grow. */
  enclose(cloth: Box): void {
    const { boundingBox, boundingSphere } = this.#mesh;
    box.min.set(cloth[0], cloth[1], -cloth[5]);
    box.max.set(cloth[3], cloth[4], -cloth[2]);
    if (box.isEmpty()) return;
    boundingBox?.union(box);
    boundingSphere?.union(box.getBoundingSphere(sphere));
  }

  close(): void {
    Object.assign(this.#mesh, this.#own);
    this.#identityBone.removeFromParent();
    this.#geometry.dispose();
    this.#skeleton.dispose();
  }
}

function byAttribute<Value>(create: (name: Attribute) => Value): Record<Attribute, Value> {
  return Object.fromEntries(ATTRIBUTES.map((name) => [name, create(name)])) as Record<Attribute, Value>;
}

/**
 * Returns a geometry like this one, without morph targets for its positions. It shares the arrays that cloth does not
 * change, but no attribute: disposing a geometry frees the buffers of all that it has.
 */
function standInFor(geometry: BufferGeometry): BufferGeometry {
  const standIn = new BufferGeometry();
  const changing = Object.values(KINDS);
  for (const [kind, attribute] of Object.entries(geometry.attributes)) {
    const { array, itemSize, normalized } = attribute;
    const isCopied = changing.includes(kind) || "isInterleavedBufferAttribute" in attribute;
    standIn.setAttribute(kind, isCopied ? attribute.clone() : new BufferAttribute(array, itemSize, normalized));
    if (changing.includes(kind)) keepOneRange(standIn.getAttribute(kind) as BufferAttribute);
  }
  standIn.setIndex(geometry.index && new BufferAttribute(geometry.index.array, 1));
  const { name, groups, drawRange, userData, morphTargetsRelative } = geometry;
  Object.assign(standIn, { name, groups, drawRange, userData, morphTargetsRelative });
  standIn.boundingSphere = geometry.boundingSphere;
  return standIn;
}

/** Gives an attribute one update range for good, which an upload empties. Refilling the list would allocate in each frame. */
function keepOneRange(attribute: BufferAttribute): void {
  const range = { start: 0, count: 0 };
  attribute.updateRanges.push(range);
  attribute.clearUpdateRanges = () => void (range.start = range.count = 0);
}
