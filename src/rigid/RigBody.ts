import { IDENTITY, scale } from "../support/algebra.js";
import * as is from "../support/checks.js";
import { type Rotation, type Vector, fromVec3 } from "../support/vectors.js";
import type { Transform, Vec3 } from "../support/tuples.js";
import { WORD_BYTES } from "../wasm/Kernel.js";
import * as records from "../wasm/records.generated.js";
import { type BodyDef, type ColliderDef, Motion, Shape as ShapeCode } from "../wasm/records.generated.js";
import { changeBulletBody } from "../solver/bulletBodies.js";
import { Body, type BodyType } from "./Body.js";
import type { AnyRenderer } from "./renderers.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { Shape } from "./Shape.js";
import type { ShapePlan } from "./shapeOptions.js";
import type { SolverSpace } from "./SolverSpace.js";

/** How a model's body answers wind and force fields. */
export interface RigBodySettings {
  /** The rate (1/s) at which the body takes on the wind's speed. The default is 2. */
  readonly windResponse?: number;
  /** Scales what force fields do to the body. The default is 1. */
  readonly fieldResponse?: number;
}

/** One of a model's own spring joints. */
export interface RigJoint {
  readonly a: RigBody;
  readonly b: RigBody;
  /** Where the joint is in each body's own frame. */
  readonly anchorA: Readonly<Vector>;
  readonly anchorB: Readonly<Vector>;
}

/** @internal */
export const RIG_BODY_SETTINGS: is.Checks<RigBodySettings> = {
  windResponse: is.notNegative,
  fieldResponse: is.between(-1e6, 1e6),
};

/** A model and its bones, as the app knows them. */
export interface BodyOwner {
  readonly model: AnyRenderer["model"];
  readonly bones: readonly AnyRenderer["bone"][];
}

/** Where a rig has a body, in its world. */
export interface RigBodyPlace {
  readonly name: string;
  readonly boneIndex: number;
  readonly id: number;
  readonly collider: number | undefined;
  /** The batch that first gives the body a pose, and where it is until then, in the solver's coordinates. */
  readonly batch: number;
  readonly pose: Transform;
  /** Returns the address of the `Transform` at which the body is drawn, or 0 if no frame has drawn it. */
  readonly shownPose: () => number;
  /** A body may be made before its model is complete. */
  readonly getOwner: () => BodyOwner | undefined;
}

/** One of a model's own rigid bodies. Its model moves it, shapes it and removes it. */
export class RigBody extends Body {
  /** @internal The body's `modelJoints`, in the solver's units. */
  readonly _rigJoints: { readonly a: RigBody; readonly anchorA: Vec3; readonly anchorB: Vec3 }[] = [];
  #modelJoints: readonly RigJoint[] | undefined;
  #shapes: readonly Shape[] = [];
  /** The place of the body's bone among its model's bones, or -1 if it has none. */
  readonly #boneIndex: number;
  readonly #shownPose: () => number;
  readonly #getOwner: () => BodyOwner | undefined;
  readonly #tags: number[];

  /** @internal */
  constructor(
    registry: ActorRegistry,
    { name, boneIndex, id, collider, batch, pose, shownPose, getOwner }: RigBodyPlace,
  ) {
    super(registry);
    const { space } = registry;
    this.name = name;
    this.#boneIndex = boneIndex;
    this._id = id;
    this.#shownPose = shownPose;
    this.#getOwner = getOwner;
    this.#tags = [registry.register(this, this.#def.tag)];
    this._reading.notePosition(space.pointFrom(pose.position, 0, { x: 0, y: 0, z: 0 }));
    this._reading.noteRotation(space.rotationFrom(pose.rotation, 0, { x: 0, y: 0, z: 0, w: 1 }));
    this._reading.startAt(batch);
    registry.rigBodies.add(this);
    if (collider === undefined) return;
    const shape = Object.assign(new Shape(this, this.#planShape(collider)), { _id: collider });
    this.#shapes = [shape];
    this.#tags.push(registry.register(shape, this.#colliderDef(collider).tag));
  }

  override get model(): AnyRenderer["model"] {
    return this.#getOwner()?.model as AnyRenderer["model"];
  }

  override get bone(): AnyRenderer["bone"] | undefined {
    return this.#getOwner()?.bones[this.#boneIndex];
  }

  /** The body's type, which is `kinematic` while it follows its bone. */
  get type(): BodyType {
    return this.#def.motion === Motion.Dynamic && this.mass > 0 ? "dynamic" : "kinematic";
  }

  get mass(): number {
    return this.#def.mass;
  }

  get shapes(): readonly Shape[] {
    return this.#shapes;
  }

  /** The model's joints that have this body as their `b`. They cannot be changed. */
  get modelJoints(): readonly RigJoint[] {
    const { space } = this._registry;
    return (this.#modelJoints ??= this._rigJoints.map(({ a, anchorA, anchorB }) => ({
      a,
      b: this,
      anchorA: space.vectorFrom(anchorA, 0),
      anchorB: space.vectorFrom(anchorB, 0),
    })));
  }

  get settings(): RigBodySettings {
    return { windResponse: this.#def.windResponse, fieldResponse: this.#def.fieldResponse };
  }

  /** Fills in the body's pose on screen, which keeps to the model's bones. It allocates nothing. */
  override readPose(position: Vector, rotation: Rotation): void {
    this._checkAlive();
    const pose = this.#shownPose();
    if (pose === 0) return super.readPose(position, rotation);
    const { space, world } = this._registry;
    const { offsets } = records.Transform;
    space.pointFrom(world.channel.kernel.floats, (pose + offsets.position) / WORD_BYTES, position);
    space.rotationFrom(world.channel.kernel.floats, (pose + offsets.rotation) / WORD_BYTES, rotation);
  }

  /** Changes the settings that are given. */
  set(changes: RigBodySettings): void {
    this._checkAlive();
    changeBulletBody(this._registry.world, this._id, is.checked("body", changes, RIG_BODY_SETTINGS));
  }

  /** @internal */
  get _localMassFrame(): Transform {
    return IDENTITY;
  }

  /** @internal */
  override get _label(): string {
    return super._label.replace("actor", "body");
  }

  /** @internal */
  _reshape(): void {
    throw new TypeError(`${this._label} belongs to a model, whose shapes cannot be changed.`);
  }

  /** @internal Follows a change of the model's scale or mirroring. Joints keep their places on the body. */
  _resize(old: SolverSpace): void {
    const { space } = this._registry;
    this.#modelJoints = undefined;
    for (const shape of this.#shapes) shape._plan = this.#planShape(shape._id);
    if (old.scale === space.scale && old.mirror === space.mirror) return;
    for (const joint of this._joints) {
      const end = joint.b === this ? "frameB" : "frameA";
      joint._plan = { ...joint._plan, [end]: space.localFrom(old.local(joint._plan[end])) };
      joint._define();
    }
  }

  /** @internal Takes the ids that a snapshot has given the body, of which the front buffer knows nothing yet. */
  _renumber(id: number, collider: number | undefined): void {
    this._id = id;
    if (collider !== undefined) this.#shapes[0]._id = collider;
    this._reading.startAt(this._registry.world.channel.openBatch);
  }

  /** @internal Ends the handle and removes its joints, before its rig leaves the world. */
  _withdraw(): void {
    for (const joint of [...this._joints]) joint.remove();
    for (const tag of this.#tags) this._registry.retire(tag);
    this._registry.rigBodies.delete(this);
    this._id = -1;
  }

  get #def(): BodyDef {
    this._checkAlive();
    return this._registry.world.bodies.get(this._id) as BodyDef;
  }

  #colliderDef(id: number): ColliderDef {
    return this._registry.world.colliders.get(id) as ColliderDef;
  }

  /** Describes the body's collider as a shape. A file's numbers may lie outside an app's limits, so none is checked. */
  #planShape(id: number): ShapePlan {
    const { shape, core, radius, friction, restitution, groups, mask } = this.#colliderDef(id);
    const unit = this._registry.space.scale;
    const settings = {
      material: { friction, restitution, frictionCombine: "multiply", restitutionCombine: "multiply" },
      groups,
      mask,
    } as const;
    if (shape === ShapeCode.Box) {
      const halfExtents = scale(core, unit);
      return {
        geometry: { kind: "box", halfExtents: fromVec3(halfExtents) },
        solid: { kind: "box", halfExtents },
        settings,
      };
    }
    const geometry =
      shape === ShapeCode.Sphere
        ? ({ kind: "sphere", radius: radius * unit } as const)
        : ({ kind: "capsule", radius: radius * unit, length: 2 * core[1] * unit } as const);
    return { geometry, solid: geometry, settings };
  }
}
