import { type PrimitiveGeometry, checkPrimitive, describePrimitive } from "../../solver/primitives.js";
import { checkOptionNames, checkRotation, checkVector } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import type { Placement, Rotation, Vector } from "../../support/vectors.js";
import type { ObstacleDef } from "../../wasm/records.generated.js";
import { roundedBoxOf } from "../../solver/shapes.js";
import { addBulletBody } from "../../solver/bulletBodies.js";
import type { World } from "../../solver/World.js";

export interface ClothColliderOptions extends Placement {
  readonly shape: PrimitiveGeometry;
}

const KINEMATIC = { mass: 0, inertia: [0, 0, 0], linearDamping: 0, angularDamping: 0 } as const;

/** A shape that every cloth of a `ClothWorld` keeps out of. */
export class ClothCollider {
  static {
    neverProxy(this);
  }

  /** @internal */
  readonly _obstacle: ObstacleDef;
  readonly #world: World;
  readonly #onRemove: () => void;
  readonly #pose: { position: [number, number, number]; rotation: [number, number, number, number] } = {
    position: [0, 0, 0],
    rotation: [0, 0, 0, 1],
  };
  #hasMoved = false;
  #isRemoved = false;

  /** @internal */
  constructor(world: World, options: ClothColliderOptions, onRemove: () => void) {
    checkOptionNames("A collider's options", options, ["shape", "position", "rotation"]);
    const { shape, position = { x: 0, y: 0, z: 0 }, rotation } = options;
    const size = roundedBoxOf(describePrimitive(checkPrimitive("shape", shape)));
    this.moveTo(position, rotation);
    this.#world = world;
    this.#onRemove = onRemove;
    this._obstacle = { body: addBulletBody(world, KINEMATIC), ...size };
    this._place();
  }

  get isRemoved(): boolean {
    return this.#isRemoved;
  }

  /** Sweeps the collider there in the next step, pushing any cloth in its way. Without a rotation it keeps its own. */
  moveTo(position: Readonly<Vector>, rotation?: Readonly<Rotation>): void {
    this.#checkAlive();
    checkVector("position", position);
    const { position: p, rotation: q } = this.#pose;
    if (rotation) {
      checkRotation("rotation", rotation);
      const size = Math.sqrt(rotation.x ** 2 + rotation.y ** 2 + rotation.z ** 2 + rotation.w ** 2);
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

  /** Takes the collider out of its world. */
  remove(): void {
    this.#checkAlive();
    this.#isRemoved = true;
    this.#onRemove();
    this.#world.bodies.remove(this._obstacle.body);
  }

  /** @internal Puts it where it was last told to be, without a sweep. */
  _place(): void {
    this.#world.place(this._obstacle.body, this.#pose);
  }

  /** @internal Queues the collider's move, if it has one, within the open step. */
  _move(): void {
    if (this.#hasMoved) this.#world.move(this._obstacle.body, this.#pose);
    this.#hasMoved = false;
  }

  #checkAlive(): void {
    if (this.#isRemoved) throw new Error("This collider has been removed from its world.");
  }
}
