import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Actor } from "../physics/actors/Actor.js";
import { Body } from "../physics/actors/Body.js";

const position = new Vector3();
const rotation = new Quaternion();
const parentRotation = new Quaternion();
const inverse = new Matrix();

/**
 * Keeps a node and a body together in every frame of the body's world. A kinematic actor follows the node, and
 * otherwise the node follows the body. The node may have parents, and keeps its scaling.
 *
 * @returns The function that ends it. It also ends when either of the two is gone.
 */
export function bindNode(body: Body, node: TransformNode): () => void {
  if (!(body instanceof Body)) throw new TypeError("body must be an actor, or a body of a model.");
  if (typeof node?.computeWorldMatrix !== "function") throw new TypeError("node must be a TransformNode or a mesh.");
  body._checkAlive();
  const follow = (): void => {
    if (body.isRemoved || node.isDisposed()) return end();
    if (body instanceof Actor && body.type === "kinematic") moveActor(body, node);
    else moveNode(body, node);
  };
  const end = body.world.on("frame", follow);
  follow();
  return end;
}

function moveActor(actor: Actor, node: TransformNode): void {
  const isRigid = node.computeWorldMatrix(true).decompose(undefined, rotation, position);
  if (isRigid && Number.isFinite(position.lengthSquared() + rotation.lengthSquared())) actor.moveTo(position, rotation);
}

function moveNode(body: Body, node: TransformNode): void {
  body.readPose(position, rotation);
  const parent = node.parent?.computeWorldMatrix(true);
  if (parent?.decompose(undefined, parentRotation)) {
    Vector3.TransformCoordinatesToRef(position, parent.invertToRef(inverse), position);
    parentRotation.invertInPlace().multiplyToRef(rotation, rotation);
  }
  node.position.copyFrom(position);
  (node.rotationQuaternion ??= new Quaternion()).copyFrom(rotation);
}
