import { conjugate, invert, rotate, transformPoint } from "../support/algebra.js";
import { neverProxy } from "../support/reactivity.js";
import { type Rotation, type Vector, fromQuat, fromVec3, toVec3 } from "../support/vectors.js";
import type { Transform } from "../support/tuples.js";

/** A coordinate frame: the pose that an actor, a shape, a centre of mass or a joint's end had when it was asked for. */
export class Frame {
  static {
    neverProxy(this);
  }

  readonly position: Readonly<Vector>;
  readonly rotation: Readonly<Rotation>;
  readonly #transform: Transform;

  /** @internal */
  constructor(transform: Transform) {
    this.#transform = transform;
    this.position = fromVec3(transform.position);
    this.rotation = fromQuat(transform.rotation);
  }

  /** Takes a point from this frame into the world. */
  pointToWorld(point: Readonly<Vector>): Vector {
    return fromVec3(transformPoint(this.#transform, toVec3(point)));
  }

  /** Takes a point from the world into this frame. */
  pointFromWorld(point: Readonly<Vector>): Vector {
    return fromVec3(transformPoint(invert(this.#transform), toVec3(point)));
  }

  /** Turns a direction from this frame into the world. */
  directionToWorld(direction: Readonly<Vector>): Vector {
    return fromVec3(rotate(this.#transform.rotation, toVec3(direction)));
  }

  /** Turns a direction from the world into this frame. */
  directionFromWorld(direction: Readonly<Vector>): Vector {
    return fromVec3(rotate(conjugate(this.#transform.rotation), toVec3(direction)));
  }
}
