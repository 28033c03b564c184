import { conjugate, invert, rotate, transformPoint } from "../support/algebra.js";
import { type Rotation, type Vector, fromQuat, fromVec3, toVec3 } from "../support/vectors.js";
import type { Transform } from "../support/tuples.js";

/** Where an actor, a shape, a centre of mass or one end of a joint was in the world when it was asked for. */
export class Frame {
  readonly position: Readonly<Vector>;
  readonly rotation: Readonly<Rotation>;
  readonly #transform: Transform;

  /** @internal */
  constructor(transform: Transform) {
    this.#transform = transform;
    this.position = fromVec3(transform.position);
    this.rotation = fromQuat(transform.rotation);
  }

  pointToWorld(point: Readonly<Vector>): Vector {
    return fromVec3(transformPoint(this.#transform, toVec3(point)));
  }

  pointFromWorld(point: Readonly<Vector>): Vector {
    return fromVec3(transformPoint(invert(this.#transform), toVec3(point)));
  }

  directionToWorld(direction: Readonly<Vector>): Vector {
    return fromVec3(rotate(this.#transform.rotation, toVec3(direction)));
  }

  directionFromWorld(direction: Readonly<Vector>): Vector {
    return fromVec3(rotate(conjugate(this.#transform.rotation), toVec3(direction)));
  }
}
