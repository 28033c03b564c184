import { List, Records } from "../../base/Buffer";
import { scratchRecord } from "../../base/scratch";
import { splat, zero } from "../../math/floats";
import { Positions } from "../../mesh/Positions";
import { isMarked } from "../../mesh/triangles";
import { SkinnedPoint } from "../skinning";

/** One of a model's meshes at rest, in the arrays that the renderer has. Any number in them may be unusable. */
@unmanaged
export class SkinnedMesh {
  positions: Positions;
  normals: Positions;
  /** Four slots for each vertex. */
  bones: List<f32>;
  weights: List<f32>;
  vertexCount: i32;

  @inline has(vertex: i32): bool {
    return <u32>vertex < <u32>this.vertexCount;
  }

  @inline hasAll(a: i32, b: i32, c: i32): bool {
    return this.has(max(max(<u32>a, <u32>b), <u32>c));
  }

  /** The bone in a slot. It is negative if the slot holds a negative number, or NaN. */
  @inline boneIn(slot: i32): i32 {
    return this.bones[slot] >= 0 ? <i32>this.bones[slot] : -1;
  }

  /** A vertex's weight on the marked bones. */
  weightOn(vertex: i32, marks: List<bool>): f64 {
    let weight: f64 = 0;
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++)
      if (isMarked(marks, this.boneIn(slot))) weight += this.weights[slot];
    return weight;
  }

  /** A vertex with no usable weight goes with the first bone. */
  readSkin(vertex: i32, boneCount: i32, skin: SkinnedPoint): void {
    const normal = this.normals.at(vertex);
    skin.position = this.positions.at(vertex);
    skin.normal = (normal.abs() < splat(Infinity)).bits() == 0b1111 ? normal : zero();
    skin.bones.weights = zero();
    for (let slot = 4 * vertex; slot < 4 * vertex + 4; slot++) {
      const bone = this.boneIn(slot);
      const weight = this.weights[slot];
      if (<u32>bone < <u32>boneCount && weight < Infinity) skin.bones.offer(bone, weight);
    }
    if (skin.bones.weights.x() == 0) skin.bones.offer(0, 1);
    skin.bones.normalize();
  }
}

/** Some triangles of one mesh. Their corners may name vertices that it does not have. */
@unmanaged
export class Triangles {
  mesh: SkinnedMesh;
  corners: List<i32>;
}

/** An attribute that is missing, or too short, is filled up with zeros. */
export function createSkinnedMesh(
  positions: Positions,
  normals: Positions,
  bones: List<f32>,
  weights: List<f32>,
): SkinnedMesh {
  const mesh = scratchRecord<SkinnedMesh>();
  mesh.vertexCount = positions.count;
  mesh.positions = positions;
  mesh.normals = normals;
  mesh.bones = bones;
  mesh.weights = weights;
  fillUp(normals, 3 * mesh.vertexCount);
  fillUp(bones, 4 * mesh.vertexCount);
  fillUp(weights, 4 * mesh.vertexCount);
  return mesh;
}

function fillUp(attribute: List<f32>, length: i32): void {
  if (attribute.length < length) attribute.put(length - 1, 0);
}

export function addToSurface(surface: Records<Triangles>, mesh: SkinnedMesh, corners: List<i32>): void {
  const triangles = surface.append();
  triangles.mesh = mesh;
  triangles.corners = corners;
}

/** Marks the vertices that have any weight on one of the marked bones, in the range that these corners span. */
export function markWeighted(mesh: SkinnedMesh, corners: List<i32>, boneMarks: List<bool>, marks: List<bool>): void {
  let start = mesh.vertexCount;
  let end = 0;
  for (let i = 0; i < corners.length; i++) {
    start = min(start, corners[i]);
    end = max(end, corners[i] + 1);
  }
  marks.zero(end);
  for (let slot = 4 * start; slot < 4 * end; slot++)
    if (mesh.weights[slot] > 0 && isMarked(boneMarks, mesh.boneIn(slot))) marks[slot >> 2] = true;
}
