import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { type NodeAccess, bindBody } from "../core/api/bindBody.js";
import type { Scenery } from "../core/scenery/Scenery.js";
import type { Body } from "../rigid/Body.js";

const MIRROR_X = Matrix.Scaling(-1, 1, 1);

const position = new Vector3();
const rotation = new Quaternion();
const parentRotation = new Quaternion();
const matrix = new Matrix();

const NODES: NodeAccess<TransformNode> = {
  position,
  rotation,
  check(node) {
    if (typeof node?.computeWorldMatrix !== "function") throw new TypeError("node must be a TransformNode or a mesh.");
  },
  isDisposed: (node) => node.isDisposed(),
  read: (node) => unmirrored(node.computeWorldMatrix(true)).decompose(undefined, rotation, position),
  write: moveNode,
};

/**
 * Keeps a node and a body together in every frame of the body's world. Scenery or a kinematic actor follows the node, and
 * otherwise the node follows the body. The node may have parents, and keeps its scaling.
 *
 * @returns The function that ends it. It also ends when either of the two is gone.
 */
export function bindNode(body: Body | Scenery, node: TransformNode): () => void {
  return bindBody(body, node, NODES);
}

/** Returns a world matrix without its mirroring, which counts as being along the node's own X. */
function unmirrored(world: Matrix): Matrix {
  return world.determinant() < 0 ? MIRROR_X.multiplyToRef(world, matrix) : world;
}

function moveNode(node: TransformNode): void {
  const parent = node.parent?.computeWorldMatrix(true);
  if (parent && unmirrored(parent).decompose(undefined, parentRotation)) {
    Vector3.TransformCoordinatesToRef(position, parent.invertToRef(matrix), position);
    parentRotation.invertInPlace().multiplyToRef(rotation, rotation);
    if (parent.determinant() < 0) rotation.set(rotation.x, -rotation.y, -rotation.z, rotation.w);
  }
  node.position.copyFrom(position);
  (node.rotationQuaternion ??= new Quaternion()).copyFrom(rotation);
}
