import type { SceneryPlan } from "../../rigid/SceneryBody.js";
import type { SceneryCopy, SceneryEvents, SceneryListener, SceneryPose } from "../../rigid/SceneryCopy.js";
import { fingerprintOf } from "../../solver/snapshot/parts.js";
import * as is from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import { quote } from "../../support/text.js";
import { type Placement, type Rotation, type Vector, newRotation, newVector } from "../../support/vectors.js";

/** @internal Fills in the pose of what scenery follows, and says whether that has any. */
export type PoseReader = (position: Vector, rotation: Rotation) => boolean;

/** What scenery needs of its runtime. */
export interface SceneryOwner {
  remove(scenery: Scenery): void;
  wakeRigs(): void;
}

const checkEventName = is.oneOf("contactBegin", "contactStay", "contactEnd", "triggerEnter", "triggerLeave");

const followed = { position: newVector(), rotation: newRotation() };

/** A thing in the scene that the hair, garments and props of every model meet, and that none of them can move. */
export class Scenery {
  static {
    neverProxy(this);
  }

  readonly name: string;
  /** @internal */
  readonly plan: SceneryPlan;
  /** @internal The number by which a snapshot finds it again. */
  readonly serial: number;
  /** @internal */
  readonly pose: SceneryPose = { position: newVector(), rotation: newRotation() };
  /** @internal One for each world. */
  readonly copies: SceneryCopy[] = [];
  /** @internal */
  listeners: readonly SceneryListener[] = [];
  #owner: SceneryOwner | undefined;
  #reader: PoseReader | undefined;
  #fingerprint: number | undefined;

  /** @internal */
  constructor(plan: SceneryPlan & Placement, serial: number, owner: SceneryOwner) {
    this.name = plan.name;
    this.plan = plan;
    this.serial = serial;
    this.#owner = owner;
    this.takePose(plan.position, plan.rotation);
  }

  get isRemoved(): boolean {
    return !this.#owner;
  }

  /** Setting it teleports the scenery through whatever is in the way. */
  get position(): Readonly<Vector> {
    const { x, y, z } = this.pose.position;
    return newVector(x, y, z);
  }

  set position(position: Readonly<Vector>) {
    this.checkAlive();
    is.checkVector("position", position);
    if (this.takePose(position, undefined)) this.#teleport();
  }

  get rotation(): Readonly<Rotation> {
    const { x, y, z, w } = this.pose.rotation;
    return newRotation(x, y, z, w);
  }

  set rotation(rotation: Readonly<Rotation>) {
    this.checkAlive();
    is.checkRotation("rotation", rotation);
    if (this.takePose(undefined, rotation)) this.#teleport();
  }

  /** Moves the scenery there over the next frame, pushing aside what swings. A move of over 50 cm, or of a mesh or a plane, is a teleport. */
  moveTo(position: Readonly<Vector>, rotation?: Readonly<Rotation>): void {
    this.checkAlive();
    is.checkVector("position", position);
    if (rotation !== undefined) is.checkRotation("rotation", rotation);
    const last = this.pose.position;
    const distance = Math.sqrt((position.x - last.x) ** 2 + (position.y - last.y) ** 2 + (position.z - last.z) ** 2);
    if (!this.takePose(position, rotation)) return;
    if (this.plan.type === "static") return this.#teleport();
    let hasLeapt = false;
    for (let i = 0; i < this.copies.length; i++) if (!this.copies[i].aim(distance)) hasLeapt = true;
    if (hasLeapt) this.#owner?.wakeRigs();
  }

  /** Adds a listener for what the scenery meets in any model's world, and returns the function that removes it. */
  on<Name extends keyof SceneryEvents>(name: Name, listener: (event: SceneryEvents[Name]) => void): () => void {
    this.checkAlive();
    checkEventName("The event's name", name);
    if (typeof listener !== "function") throw new TypeError("listener must be a function.");
    const entry = { name, call: listener } as SceneryListener;
    this.#setListeners([...this.listeners, entry]);
    return () => this.#setListeners(this.listeners.filter((other) => other !== entry));
  }

  /** Takes the scenery out of every world. Calling it again does nothing. */
  remove(): void {
    this.#owner?.remove(this);
    this.#owner = this.#reader = undefined;
  }

  /** @internal Tells a snapshot which scenery this is, in every version. */
  get fingerprint(): number {
    const { name, shapes } = this.plan;
    return (this.#fingerprint ??= fingerprintOf([name, shapes.map(({ plan }) => [plan.geometry, plan.settings])]));
  }

  /** @internal The pose of what it follows, as values to compare one by one. */
  get inputs(): number[] {
    const { position, rotation } = followed;
    if (!this.#reader?.(position, rotation)) return [];
    return [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w];
  }

  /** @internal Follows a pose from now on, in place of any other. Returns the function that ends it. */
  follow(reader: PoseReader): () => void {
    this.checkAlive();
    this.#reader = reader;
    // Moved there, it would sweep aside all that lies between.
    if (reader(followed.position, followed.rotation) && this.takePose(followed.position, followed.rotation))
      this.#teleport();
    return () => {
      if (this.#reader === reader) this.#reader = undefined;
    };
  }

  /** @internal Moves to what it follows. */
  update(): void {
    if (this.#reader?.(followed.position, followed.rotation)) this.moveTo(followed.position, followed.rotation);
  }

  /** @internal Changes `pose` and tells no copy. Returns whether it differs from the last. */
  takePose(
    position: Readonly<Vector> = this.pose.position,
    rotation: Readonly<Rotation> = this.pose.rotation,
  ): boolean {
    const { position: p, rotation: q } = this.pose;
    const hasMoved = p.x !== position.x || p.y !== position.y || p.z !== position.z;
    const hasTurned = q.x !== rotation.x || q.y !== rotation.y || q.z !== rotation.z || q.w !== rotation.w;
    p.x = position.x;
    p.y = position.y;
    p.z = position.z;
    q.x = rotation.x;
    q.y = rotation.y;
    q.z = rotation.z;
    q.w = rotation.w;
    return hasMoved || hasTurned;
  }

  /** @internal */
  checkAlive(): void {
    if (!this.#owner) throw new Error(`The scenery ${quote(this.name)} has been removed, or its runtime disposed.`);
  }

  #teleport(): void {
    for (let i = 0; i < this.copies.length; i++) this.copies[i].place();
    this.#owner?.wakeRigs();
  }

  #setListeners(listeners: readonly SceneryListener[]): void {
    this.listeners = listeners;
    for (const copy of this.copies) copy.listen(listeners);
  }
}
