import type { Body } from "../../rigid/Body.js";
import type { AnyRenderer, RendererTypes } from "../../rigid/renderers.js";
import { BodyGrip } from "../../rigid/BodyGrip.js";
import { checkVector } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import type { Vector } from "../../support/vectors.js";
import type { BaseGarment } from "../garment/BaseGarment.js";
import type { GarmentGrip } from "../garment/GarmentHand.js";
import type { RayTouch } from "./findTouches.js";

/** A hold on one point of a body or a garment. Its fields tell where it took hold. Once it has ended, its methods do nothing. */
export class Grip<Types extends RendererTypes = AnyRenderer> implements RayTouch<Types> {
  static {
    neverProxy(this);
  }

  readonly model: Types["model"] | undefined;
  readonly body: Body | undefined;
  readonly bone: Types["bone"] | undefined;
  readonly garment: Types["garment"] | undefined;
  readonly position: Vector;
  readonly distance: number;
  readonly #hold: GarmentGrip;
  readonly #held: Set<object>;

  /** @internal The grip is in `held` until it is released. */
  constructor({ model, body, bone, garment, position, distance }: RayTouch<Types>, held: Set<object>) {
    this.model = model;
    this.body = body;
    this.bone = bone;
    this.garment = garment;
    this.position = position;
    this.distance = distance;
    this.#hold = garment ? (garment as BaseGarment).grab(position) : new BodyGrip(body as Body, position);
    this.#held = held.add(this);
  }

  /** False once the grip has been released, or what it held has gone. */
  get isHolding(): boolean {
    return this.#held.has(this) && !this.body?.isRemoved && !(this.garment as BaseGarment | undefined)?.isDisposed;
  }

  /** Leads the held point to a place in the scene, as far as its joints or its cloth let it go. */
  moveTo(position: Readonly<Vector>): void {
    checkVector("position", position);
    this.#hold.moveTo(position);
  }

  release(): void {
    if (this.#held.delete(this)) this.#hold.release();
  }
}
