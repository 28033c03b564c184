import * as is from "../support/checks.js";
import { checkRotation, checkVector } from "../support/checks.js";
import { type Rotation, type Vector, fromVec3 } from "../support/vectors.js";
import type { Transform } from "../support/tuples.js";
import { CommandKind, PartialPose, Seconds, Velocity } from "../wasm/records.generated.js";
import { ACTOR_SETTINGS, type ActorOptions, type ActorSettings } from "./actorOptions.js";
import { Body, type BodyType } from "./Body.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import { describeBody } from "./describeBody.js";
import { Shape } from "./Shape.js";
import { type ShapeOptions, type ShapePlan, planShape } from "./shapeOptions.js";
import { newQuat, newVec3 } from "./SolverSpace.js";
import { type MassProperties, computeMassProperties } from "./computeMassProperties.js";

const OPTIONS: is.Checks<ActorOptions> = {
  ...ACTOR_SETTINGS,
  ...is.PLACEMENT,
  shapes: is.listOf(is.anything),
  linearVelocity: is.vector,
  angularVelocity: is.vector,
  isAsleep: is.flag,
  name: is.text,
  userData: is.anything,
  showsInDebugView: is.flag,
};

const REST: Readonly<Vector> = { x: 0, y: 0, z: 0 };
const UNTURNED: Readonly<Rotation> = { ...REST, w: 1 };
const placing = {
  pose: { position: newVec3(), rotation: newQuat() },
  hasPosition: false,
  hasRotation: false,
  isForOneStep: false,
};
const velocity = { linear: newVec3(), angular: newVec3() };

/** A body that the app has added to a world. */
export class Actor extends Body {
  /** @internal The number by which a snapshot finds this handle again. */
  _serial = 0;
  #settings: ActorSettings = {};
  #shapes: readonly Shape[] = [];
  #massProperties!: MassProperties;
  #tag = 0;

  /** @internal Checks all the options before it changes anything. */
  static _create(registry: ActorRegistry, given: ActorOptions): Actor {
    const options = is.checked("actor", given, OPTIONS);
    const { shapes = [], position, rotation, linearVelocity, angularVelocity, isAsleep, ...others } = options;
    const { name = "", userData, showsInDebugView = true, ...settings } = others;
    const plans = shapes.map((shape, i) => planShape(`actor.shapes[${i}]`, shape));
    const massProperties = computeMassProperties("actor", settings, plans, registry.meter);
    const misplaced = (["linearVelocity", "angularVelocity", "isAsleep"] as const).find((key) => options[key]);
    if (misplaced && (settings.type ?? "dynamic") !== "dynamic")
      throw new TypeError(`actor.${misplaced} is only for dynamic actors.`);
    registry.world.bodies.checkRoom(1);
    registry.world.colliders.checkRoom(plans.length);

    const actor = Object.assign(new Actor(registry), {
      name,
      userData,
      showsInDebugView,
      _serial: ++registry.lastSerial,
    });
    actor._enter(
      registry.world.bodies.freeId,
      settings,
      massProperties,
      plans.map((plan, i) => actor.#newShape(plan, shapes[i])),
    );
    actor.#place(CommandKind.SetPose, position ?? REST, rotation ?? UNTURNED);
    if (linearVelocity) actor.linearVelocity = linearVelocity;
    if (angularVelocity) actor.angularVelocity = angularVelocity;
    if (isAsleep) actor.sleep();
    return actor;
  }

  get type(): BodyType {
    return this.#settings.type ?? "dynamic";
  }

  get mass(): number {
    return this.#massProperties.mass;
  }

  /** The principal moments of inertia, about the axes of `massFrame`. */
  get inertia(): Readonly<Vector> {
    return fromVec3(this.#massProperties.inertia);
  }

  get shapes(): readonly Shape[] {
    return this.#shapes;
  }

  /** The settings that have been given. Those left at their defaults are absent. */
  get settings(): ActorSettings {
    return this.#settings;
  }

  /** The actor's position. Setting it teleports the actor through whatever is in the way, and keeps its velocity. */
  override get position(): Readonly<Vector> {
    return super.position;
  }

  override set position(position: Readonly<Vector>) {
    this._checkMovable("be given a position");
    checkVector("position", position);
    this.#place(CommandKind.SetPose, position, undefined);
  }

  override get rotation(): Readonly<Rotation> {
    return super.rotation;
  }

  override set rotation(rotation: Readonly<Rotation>) {
    this._checkMovable("be given a rotation");
    checkRotation("rotation", rotation);
    this.#place(CommandKind.SetPose, undefined, rotation);
  }

  /** The velocity of the centre of mass. Only a dynamic actor's can be set. */
  override get linearVelocity(): Readonly<Vector> {
    return super.linearVelocity;
  }

  override set linearVelocity(value: Readonly<Vector>) {
    this.#checkType("dynamic", "be given a linearVelocity");
    checkVector("linearVelocity", value);
    this._registry.space.vector(value, velocity.linear);
    this.#setVelocity(value, false);
  }

  override get angularVelocity(): Readonly<Vector> {
    return super.angularVelocity;
  }

  override set angularVelocity(value: Readonly<Vector>) {
    this.#checkType("dynamic", "be given an angularVelocity");
    checkVector("angularVelocity", value);
    this._registry.space.axial(value, 0, velocity.angular);
    this.#setVelocity(value, true);
  }

  /**
   * Moves a kinematic actor there, pushing dynamic bodies out of its way. It arrives over the steps of the next `step`
   * or frame; from a `beforeStep` listener, in that one step.
   */
  moveTo(position: Readonly<Vector>, rotation?: Readonly<Rotation>): void {
    this.#checkType("kinematic", "moveTo a target");
    checkVector("position", position);
    if (rotation !== undefined) checkRotation("rotation", rotation);
    this.#place(CommandKind.AimBody, position, rotation);
  }

  /** Changes the settings that are given, and wakes the actor. Made kinematic it stops; made dynamic it flies on. */
  set(changes: ActorSettings): void {
    this._checkAlive();
    const given = is.checked("actor", changes, ACTOR_SETTINGS);
    if (given.type && (given.type === "static") !== (this.type === "static"))
      throw new TypeError('actor.type cannot be changed to or from "static". Add a new actor instead.');
    const settings = { ...this.#settings, ...given };
    if (given.mass && !given.density) delete settings.density;
    if (given.density && !given.mass) delete settings.mass;
    const massProperties = computeMassProperties("actor", settings, this.#plans(), this._registry.meter);
    if (this.type === "dynamic" && given.type === "kinematic") this.#noteRest();
    this.#settings = settings;
    this.#redefine(massProperties);
  }

  addShape(options: ShapeOptions): Shape {
    this._checkAlive();
    const plan = planShape("shape", options);
    const massProperties = computeMassProperties(
      "actor",
      this.#settings,
      [...this.#plans(), plan],
      this._registry.meter,
    );
    this._registry.world.colliders.checkRoom(1);
    const shape = this.#newShape(plan, options);
    this.#shapes = [...this.#shapes, shape];
    this.#redefine(massProperties, shape);
    return shape;
  }

  /** Wakes the actor's island, and keeps that awake for at least this many seconds. */
  wake(seconds = 0): void {
    this.#checkType("dynamic", "wake");
    this._registry.world.write(CommandKind.WakeBody, this._id, Seconds, { value: is.upToInfinity("seconds", seconds) });
    this._reading.noteAsleep(false);
  }

  /** Stops the actor and puts it to sleep. If anything in its island is still awake, the next step wakes it again. */
  sleep(): void {
    this.#checkType("dynamic", "sleep");
    this._registry.world.send(CommandKind.SleepBody, this._id);
    this.#noteRest();
    this._reading.noteAsleep(true);
  }

  /** Takes the actor out of its world, with its joints. */
  remove(): void {
    this._checkAlive();
    const registry = this._registry;
    for (const joint of [...this._joints]) joint.remove();
    for (const shape of this.#shapes) shape._withdraw();
    registry.world.bodies.remove(this._id);
    registry.retire(this.#tag);
    registry.actors.delete(this);
    this._id = -1;
  }

  /** @internal */
  get _localMassFrame(): Transform {
    return this.#massProperties.frame;
  }

  /** @internal Joins the world, at its origin. The shapes take the ids given, or free ones. */
  _enter(
    id: number,
    settings: ActorSettings,
    massProperties: MassProperties,
    shapes: readonly Shape[],
    shapeIds: readonly number[] = [],
  ): void {
    const registry = this._registry;
    this._id = id;
    this.#settings = settings;
    this.#massProperties = massProperties;
    this.#shapes = shapes;
    this.#tag = registry.register(this);
    this._reading.startAt(registry.world.channel.openBatch);
    registry.actors.add(this);
    this.#defineBody();
    shapes.forEach((shape, i) => shape._define(shapeIds[i]));
  }

  /** @internal Sends the actor and its shapes to the solver again, in the present coordinates. */
  _define(): void {
    this.#defineBody();
    for (const shape of this.#shapes) shape._define();
  }

  /** @internal */
  _reshape(shape: Shape, plan: ShapePlan | null): void {
    const shapes = plan ? this.#shapes : this.#shapes.filter((other) => other !== shape);
    const plans = shapes.map((other) => (other === shape && plan ? plan : other._plan));
    const massProperties = computeMassProperties("actor", this.#settings, plans, this._registry.meter);
    if (plan) shape._plan = plan;
    else shape._withdraw();
    this.#shapes = shapes;
    this.#redefine(massProperties, plan ? shape : undefined);
  }

  #plans(): ShapePlan[] {
    return this.#shapes.map((shape) => shape._plan);
  }

  #newShape(plan: ShapePlan, { name = "", userData }: ShapeOptions): Shape {
    return Object.assign(new Shape(this, plan), { name, userData, _serial: ++this._registry.lastSerial });
  }

  #defineBody(): void {
    const { world, space, meter } = this._registry;
    world.bodies.set(this._id, describeBody(this.#settings, this.#massProperties, space, meter, this.#tag));
  }

  /** The solver has shapes and joints in the mass frame, so all must follow when that moves. */
  #redefine(massProperties: MassProperties, changed?: Shape): void {
    const hasNewFrame = JSON.stringify(massProperties.frame) !== JSON.stringify(this.#massProperties.frame);
    this.#massProperties = massProperties;
    this.#defineBody();
    this._reading.noteAsleep(false);
    if (!hasNewFrame) return changed?._define();
    for (const part of [...this.#shapes, ...this._joints]) part._define();
  }

  #place(kind: number, position: Readonly<Vector> | undefined, rotation: Readonly<Rotation> | undefined): void {
    const { space, world } = this._registry;
    if (position) space.point(position, placing.pose.position);
    if (rotation) space.rotation(rotation, placing.pose.rotation);
    placing.hasPosition = position !== undefined;
    placing.hasRotation = rotation !== undefined;
    placing.isForOneStep = this._registry.isBeforeStep;
    world.write(kind, this._id, PartialPose, placing);
    if (kind !== CommandKind.SetPose) return;
    if (position) this._reading.notePosition(position);
    if (rotation) this._reading.noteRotation(rotation);
    this._reading.noteAsleep(false);
  }

  #setVelocity(value: Readonly<Vector>, isAngular: boolean): void {
    this._registry.world.write(
      isAngular ? CommandKind.SetAngularVelocity : CommandKind.SetLinearVelocity,
      this._id,
      Velocity,
      velocity,
    );
    this._reading.noteVelocity(value, isAngular);
    this._reading.noteAsleep(false);
  }

  #noteRest(): void {
    this._reading.noteVelocity(REST, false);
    this._reading.noteVelocity(REST, true);
  }

  #checkType(type: BodyType, what: string): void {
    this._checkAlive();
    if (this.type !== type)
      throw new TypeError(`${this._label} has the type "${this.type}", and only a ${type} one can ${what}.`);
  }
}
