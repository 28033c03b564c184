import { Actor } from "../../rigid/Actor.js";
import { Body } from "../../rigid/Body.js";
import { checkBodyAlive, onRedraw } from "../../rigid/HostedWorld.js";
import { isFiniteVector } from "../../support/checks.js";
import type { Rotation, Vector } from "../../support/vectors.js";
import { Scenery } from "../scenery/Scenery.js";

/** How a renderer's nodes are read and moved. Poses pass through `position` and `rotation`, and are in the scene. */
export interface NodeAccess<Node> {
  readonly position: Vector;
  readonly rotation: Rotation;
  /** Throws for a value that is no node. */
  check(node: Node): void;
  isDisposed?(node: Node): boolean;
  /** Fills in a node's pose, and says whether it has any. A mirror counts as being along the node's own X. */
  read(node: Node): boolean;
  /** Gives a node the pose, which it may overwrite. */
  write(node: Node): void;
}

/** Carries out a renderer's `bindNode`, and returns the function that ends it. */
export function bindBody<Node>(body: Body | Scenery, node: Node, access: NodeAccess<Node>): () => void {
  if (!(body instanceof Body || body instanceof Scenery))
    throw new TypeError("body must be an actor, or a body of a model, or scenery.");
  access.check(node);
  if (body instanceof Scenery) return body.follow((place, turn) => copyPose(access, node, place, turn));
  checkBodyAlive(body);
  const { position, rotation } = access;
  const follow = (): void => {
    if (body.isRemoved || access.isDisposed?.(node)) return end();
    if (!isKinematicActor(body)) {
      body.readPose(position, rotation);
      access.write(node);
    } else if (readPose(access, node)) body.moveTo(position, rotation);
  };
  const endings = [body.world.on("frame", follow), onRedraw(body, () => isKinematicActor(body) || follow())];
  const end = (): void => endings.forEach((ending) => ending());
  // Moved to the node, it would sweep aside all that lies between.
  if (isKinematicActor(body) && readPose(access, node)) Object.assign(body, { position, rotation });
  follow();
  return end;
}

function isKinematicActor(body: Body): body is Actor {
  return body instanceof Actor && body.type === "kinematic";
}

/** Reads a node, and says whether it has a pose that is finite. */
function readPose<Node>(access: NodeAccess<Node>, node: Node): boolean {
  const { position, rotation } = access;
  return access.read(node) && isFiniteVector(position) && isFiniteVector(rotation) && Number.isFinite(rotation.w);
}

function copyPose<Node>(access: NodeAccess<Node>, node: Node, place: Vector, turn: Rotation): boolean {
  if (access.isDisposed?.(node) || !readPose(access, node)) return false;
  const { position, rotation } = access;
  place.x = position.x;
  place.y = position.y;
  place.z = position.z;
  turn.x = rotation.x;
  turn.y = rotation.y;
  turn.z = rotation.z;
  turn.w = rotation.w;
  return true;
}
