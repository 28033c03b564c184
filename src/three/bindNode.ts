import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { type NodeAccess, bindBody } from "../core/api/bindBody.js";
import type { Scenery } from "../core/scenery/Scenery.js";
import type { Body } from "../rigid/Body.js";

const position = new Vector3();
const rotation = new Quaternion();
const parentPosition = new Vector3();
const parentRotation = new Quaternion();
const scale = new Vector3();
const matrix = new Matrix4();

const NODES: NodeAccess<Object3D> = {
  position,
  rotation,
  check(node) {
    if (!node?.isObject3D) throw new TypeError("node must be an Object3D.");
  },
  read: (node) => readPose(node, position, rotation),
  write(node) {
    const { parent } = node;
    if (parent && readPose(parent, parentPosition, parentRotation)) {
      position.applyMatrix4(matrix.copy(parent.matrixWorld).invert());
      rotation.premultiply(parentRotation.invert());
      if (scale.x < 0) rotation.set(rotation.x, -rotation.y, -rotation.z, rotation.w);
    }
    node.position.copy(position);
    node.quaternion.copy(rotation);
  },
};

/**
 * Keeps an object and a body together in every frame of the body's world. Scenery or a kinematic actor follows the
 * object, and otherwise the object follows the body. The object may have parents, and keeps its scale.
 *
 * @returns The function that ends it. It also ends when the body is gone.
 */
export function bindNode(body: Body | Scenery, node: Object3D): () => void {
  return bindBody(body, node, NODES);
}

/** Finds an object's pose in the scene, and its `scale`. One that is scaled to nothing has none. */
function readPose(node: Object3D, place: Vector3, turn: Quaternion): boolean {
  node.updateWorldMatrix(true, false);
  node.matrixWorld.decompose(place, turn, scale);
  return node.matrixWorld.determinant() !== 0;
}
