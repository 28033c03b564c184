import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Scenery } from "../core/scenery/Scenery.js";
import { Actor } from "../rigid/Actor.js";
import { Body } from "../rigid/Body.js";
import { checkBodyAlive, onRedraw } from "../rigid/HostedWorld.js";
import { isFiniteVector } from "../support/checks.js";
import type { Rotation, Vector } from "../support/vectors.js";

const MIRROR_X = Matrix.Scaling(-1, 1, 1);

const position = new Vector3();
const rotation = new Quaternion();
const parentRotation = new Quaternion();
const matrix = new Matrix();

/**
 * Keeps a node and a body together in every frame of the body's world. Scenery or a kinematic actor follows the node, and
 * otherwise the node follows the body. The node may have parents, and keeps its scaling.
 *
 * @returns The function that ends it. It also ends when either of the two is gone.
 */
export function bindNode(body: Body | Scenery, node: TransformNode): () => void {
  if (!(body instanceof Body || body instanceof Scenery))
    throw new TypeError("body must be an actor, or a body of a model, or scenery.");
  if (typeof node?.computeWorldMatrix !== "function") throw new TypeError("node must be a TransformNode or a mesh.");
  if (body instanceof Scenery) return body.follow((place, turn) => copyPose(node, place, turn));
  checkBodyAlive(body);
  const follow = (): void => {
    if (body.isRemoved || node.isDisposed()) return end();
    if (!isKinematicActor(body)) moveNode(body, node);
    else if (readNode(node)) body.moveTo(position, rotation);
  };
  const endings = [body.world.on("frame", follow), onRedraw(body, () => isKinematicActor(body) || follow())];
  const end = (): void => endings.forEach((ending) => ending());
  // Moved to the node, it would sweep aside all that lies between.
  if (isKinematicActor(body) && readNode(node)) Object.assign(body, { position, rotation });
  follow();
  return end;
}

function isKinematicActor(body: Body): body is Actor {
  return body instanceof Actor && body.type === "kinematic";
}

/** Fills in `position` and `rotation`, and says whether the node has any. */
function readNode(node: TransformNode): boolean {
  const isRigid = unmirrored(node.computeWorldMatrix(true)).decompose(undefined, rotation, position);
  return isRigid && isFiniteVector(position) && Number.isFinite(rotation.lengthSquared());
}

function copyPose(node: TransformNode, place: Vector, turn: Rotation): boolean {
  if (node.isDisposed() || !readNode(node)) return false;
  place.x = position.x;
  place.y = position.y;
  place.z = position.z;
  turn.x = rotation.x;
  turn.y = rotation.y;
  turn.z = rotation.z;
  turn.w = rotation.w;
  return true;
}

/** Returns a world matrix without its mirroring, which counts as being along the node's own X. */
function unmirrored(world: Matrix): Matrix {
  return world.determinant() < 0 ? MIRROR_X.multiplyToRef(world, matrix) : world;
}

function moveNode(body: Body, node: TransformNode): void {
  body.readPose(position, rotation);
  const parent = node.parent?.computeWorldMatrix(true);
  if (parent && unmirrored(parent).decompose(undefined, parentRotation)) {
    Vector3.TransformCoordinatesToRef(position, parent.invertToRef(matrix), position);
    parentRotation.invertInPlace().multiplyToRef(rotation, rotation);
    if (parent.determinant() < 0) rotation.set(rotation.x, -rotation.y, -rotation.z, rotation.w);
  }
  node.position.copyFrom(position);
  (node.rotationQuaternion ??= new Quaternion()).copyFrom(rotation);
}
