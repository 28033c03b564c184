import type { Actor } from "../../physics/actors/Actor.js";
import { ActorWorld } from "../../physics/actors/ActorWorld.js";
import { RigBody } from "../../physics/actors/RigBody.js";
import { Space } from "../../physics/actors/Space.js";
import { type Wind, describeWind } from "../../physics/actors/wind.js";
import type { World } from "../../physics/World.js";
import { compose } from "../../support/algebra.js";
import type { Log } from "../Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Origin } from "./Origin.js";
import type { Rig } from "./Rig.js";

/** The name of the static actor that `physics.groundHeight` puts in each world. */
const GROUND_NAME = "ground";

/** A stage's side towards the app: its wind and ground, its props, and handles for its rigs' bodies. */
export class Scenery {
  readonly #world: World;
  readonly #origin: Origin;
  readonly #physics: PhysicsSettings;
  readonly #log: Log;
  /** A rig has no handles until the app, or the ground, first needs `actors`. */
  readonly #bodies = new Map<Rig, readonly RigBody[]>();
  #actors: ActorWorld | undefined;
  #space: Space;
  /** The settings that the world has been given. */
  #wind: Wind | null = null;
  #groundHeight: number | null = null;
  #ground: Actor | undefined;

  constructor(world: World, origin: Origin, physics: PhysicsSettings, log: Log) {
    this.#world = world;
    this.#origin = origin;
    this.#physics = physics;
    this.#log = log;
    this.#space = spaceOf(origin);
  }

  get actors(): ActorWorld {
    if (this.#actors) return this.#actors;
    this.#actors = new ActorWorld(this.#world, this.#space, (error) => this.#log.fault(error));
    for (const rig of this.#bodies.keys()) this.addRig(rig);
    this.#layGround();
    return this.#actors;
  }

  bodiesOf(rig: Rig): readonly RigBody[] {
    void this.actors;
    return this.#bodies.get(rig) ?? [];
  }

  addRig(rig: Rig): void {
    this.#bodies.set(rig, this.#actors ? handlesFor(rig, this.#actors) : []);
  }

  removeRig(rig: Rig): void {
    for (const body of this.#bodies.get(rig) ?? []) body._withdraw();
    this.#bodies.delete(rig);
  }

  /** Follows the origin and the runtime's settings. */
  update(): void {
    const { position, scale, isMirrored } = this.#origin;
    const { origin, mirror } = this.#space;
    const hasMoved =
      !position.equalsToFloats(origin[0], origin[1], origin[2]) ||
      scale !== this.#space.scale ||
      isMirrored !== mirror < 0;
    if (hasMoved) {
      this.#space = spaceOf(this.#origin);
      this.#actors?._changeSpace(this.#space);
      for (const bodies of this.#bodies.values()) for (const body of bodies) body._resize();
    }
    const { wind } = this.#physics;
    if (wind !== this.#wind || (hasMoved && wind)) this.#world.setWind(describeWind((this.#wind = wind), this.#space));
    this.#layGround();
  }

  /** @param now The time of display, on the clock of the world's steps. */
  announceFrame(now: number): void {
    const actors = this.#actors;
    if (!actors || actors.isDisposed) return;
    const { channel, id, settings, firstBatch } = this.#world;
    const time = channel.frontBatch >= firstBatch ? channel.kernel.exports.resultTime(channel.front.pointer, id) : now;
    actors._contents.lead = Math.max(-settings.timeStep, Math.min(now - time, settings.timeStep));
    actors._events.emit("frame", undefined);
  }

  beforeStep(): void {
    this.#actors?._events.emit("beforeStep", undefined);
  }

  dispose(): void {
    if (this.#actors) this.#actors._contents.isDisposed = true;
  }

  #layGround(): void {
    const height = this.#physics.groundHeight;
    if (height === this.#groundHeight) return;
    this.#groundHeight = height;
    if (this.#ground && !this.#ground.isRemoved) this.#ground.remove();
    if (height === null) return;
    const shapes = [{ kind: "plane" }] as const;
    this.#ground = this.actors.addActor({
      name: GROUND_NAME,
      type: "static",
      position: { x: 0, y: height, z: 0 },
      shapes,
    });
  }
}

function spaceOf({ position, scale, isMirrored }: Origin): Space {
  return new Space(position.asArray(), scale, isMirrored);
}

function handlesFor({ def, parts, root, firstBatch }: Rig, { _contents: contents }: ActorWorld): RigBody[] {
  const { origin, scale } = contents.space;
  const offset = root.position.subtractFromFloats(...origin).scaleInPlace(1 / scale);
  const inWorld = { position: offset.asArray(), rotation: root.rotation.asArray() };
  const colliders = parts.colliders.values();
  const bodies = def.bodies.map(({ name, pose, collider }, i) => {
    const place = { name, id: parts.bodies[i], collider: collider && colliders.next().value, batch: firstBatch };
    return new RigBody(contents, { ...place, pose: compose(inWorld, pose) });
  });
  for (const { a, b, joint } of def.joints)
    bodies[b]._ties.push({ a: bodies[a], anchorA: joint.frameA.position, anchorB: joint.frameB.position });
  return bodies;
}
