import type { ObstacleDef, Shape } from "../../physics/definitions.js";
import { roundedBoxOf } from "../../physics/shapes.js";
import { addTunedBody } from "../../physics/tuned.js";
import type { World } from "../../physics/World.js";
import { type Rotation, type Vector, checkNotNegative, checkPositive, checkVector } from "../../support/checks.js";

export type ColliderShape =
  | { readonly kind: "sphere"; readonly radius: number }
  | { readonly kind: "box"; readonly halfExtents: Readonly<Vector> }
  /** Along Y. The length lies between the centres of the caps. */
  | { readonly kind: "capsule"; readonly radius: number; readonly length: number };

export interface ClothColliderOptions {
  readonly shape: ColliderShape;
  readonly position?: Readonly<Vector>;
  readonly rotation?: Readonly<Rotation>;
}

const KINEMATIC = { mass: 0, inertia: [0, 0, 0], linearDamping: 0, angularDamping: 0 } as const;

/** A shape that every cloth of a `ClothWorld` keeps out of. */
export class ClothCollider {
  /** @internal */
  readonly _obstacle: ObstacleDef;
  readonly #world: World;
  readonly #onDispose: () => void;
  readonly #pose: { position: [number, number, number]; rotation: [number, number, number, number] } = {
    position: [0, 0, 0],
    rotation: [0, 0, 0, 1],
  };
  #hasMoved = false;
  #isDisposed = false;

  /** @internal */
  constructor(
    world: World,
    { shape, position = { x: 0, y: 0, z: 0 }, rotation }: ClothColliderOptions,
    onDispose: () => void,
  ) {
    const size = roundedBoxOf(checkedShape(shape));
    this.moveTo(position, rotation);
    this.#world = world;
    this.#onDispose = onDispose;
    this._obstacle = { body: addTunedBody(world, KINEMATIC), ...size };
    this._place();
  }

  /** Sweeps the collider there in the next step, pushing any cloth in its way. Without a rotation it keeps its own. */
  moveTo(position: Readonly<Vector>, rotation?: Readonly<Rotation>): void {
    if (this.#isDisposed) throw new Error("This collider has been disposed.");
    checkVector("position", position);
    const { position: p, rotation: q } = this.#pose;
    if (rotation) {
      const size = checkPositive(
        "The length of rotation",
        Math.sqrt(rotation.x ** 2 + rotation.y ** 2 + rotation.z ** 2 + rotation.w ** 2),
      );
      q[0] = rotation.x / size;
      q[1] = rotation.y / size;
      q[2] = rotation.z / size;
      q[3] = rotation.w / size;
    }
    p[0] = position.x;
    p[1] = position.y;
    p[2] = position.z;
    this.#hasMoved = true;
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#onDispose();
    this.#world.bodies.remove(this._obstacle.body);
  }

  /** @internal Puts it where it was last told to be, without a sweep. */
  _place(): void {
    this.#world.place(this._obstacle.body, this.#pose);
  }

  /** @internal Within a step. */
  _move(): void {
    if (this.#hasMoved) this.#world.move(this._obstacle.body, this.#pose);
    this.#hasMoved = false;
  }
}

function checkedShape(shape: ColliderShape): Shape {
  switch (shape?.kind) {
    case "sphere":
      return { kind: "sphere", radius: checkPositive("shape.radius", shape.radius) };
    case "capsule":
      return {
        kind: "capsule",
        radius: checkPositive("shape.radius", shape.radius),
        length: checkNotNegative("shape.length", shape.length),
      };
    case "box": {
      const half = (axis: keyof Vector): number =>
        checkPositive(`shape.halfExtents.${axis}`, shape.halfExtents?.[axis]);
      return { kind: "box", halfExtents: [half("x"), half("y"), half("z")] };
    }
    default:
      throw new RangeError('shape.kind must be "sphere", "capsule" or "box".');
  }
}
