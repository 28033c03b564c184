import { vec3 } from "gl-matrix";
import { ActorWorld } from "../../rigid/ActorWorld.js";
import { Ground } from "../../rigid/Ground.js";
import type { ForceAccumulator } from "../../rigid/ForceAccumulator.js";
import { resumeActors } from "../../rigid/resumeActors.js";
import { RigBody } from "../../rigid/RigBody.js";
import { Space } from "../../rigid/Space.js";
import { type Wind, describeWind } from "../../rigid/wind.js";
import { planRestore, saveContents } from "../../rigid/savedActors.js";
import type { World } from "../../solver/World.js";
import { compose, copyQuat, copyVec3 } from "../../support/algebra.js";
import type { Transform } from "../../support/tuples.js";
import type { Log } from "../../support/Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { SavedEnvironment, SavedRigWorld } from "../snapshot/saved.js";
import type { WorldOrigin } from "./WorldOrigin.js";
import type { Rig } from "./Rig.js";

/** A rig world's side towards the app: its wind and ground, its props, and handles for its rigs' bodies. */
export class Environment {
  /** The time on the wind's clock (s) when the world's began. */
  windEpoch: number;
  /** The wind's speed in the world, at the height of a gust. */
  windSpeed = 0;
  readonly #world: World;
  readonly #origin: WorldOrigin;
  readonly #physics: PhysicsSettings;
  readonly #log: Log;
  /** A rig has no handles until the app, or the ground, first needs `actors`. */
  readonly #bodies = new Map<Rig, readonly RigBody[]>();
  #actors: ActorWorld | undefined;
  #space: Space;
  /** The settings that the world has been given. */
  #wind: Wind | null | undefined = null;
  #groundHeight: number | null = null;
  #ground: Ground | undefined;

  constructor(world: World, origin: WorldOrigin, physics: PhysicsSettings, log: Log, windEpoch: number) {
    this.windEpoch = windEpoch;
    this.#world = world;
    this.#origin = origin;
    this.#physics = physics;
    this.#log = log;
    this.#space = spaceOf(origin);
  }

  get actors(): ActorWorld {
    if (this.#actors) return this.#actors;
    this.#actors = new ActorWorld(this.#world, this.#space, (error) => this.#log.fault(error));
    this.#actors._registry.onPush = () => this.#bodies.forEach(reportPush);
    for (const rig of this.#bodies.keys()) this.#bodies.set(rig, this.#handlesFor(rig));
    return this.#actors;
  }

  /** Undefined until the app has a handle by which it could push anything. */
  get forces(): ForceAccumulator | undefined {
    return this.#actors?._registry.forces;
  }

  bodiesOf(rig: Rig): readonly RigBody[] {
    void this.actors;
    return this.#bodies.get(rig) ?? [];
  }

  /** A rig's bodies stand at rest until its first frame, so that they can be found and joined before that. */
  addRig(rig: Rig): void {
    this.#restPoses(rig).forEach((pose, i) => this.#world.place(rig.parts.bodies[i], pose));
    this.#bodies.set(rig, this.#handlesFor(rig));
  }

  removeRig(rig: Rig): void {
    for (const body of this.#bodies.get(rig) ?? []) body._withdraw();
    this.#bodies.delete(rig);
  }

  /** Follows the origin and the runtime's settings. */
  update(): void {
    const { position, scale, isMirrored } = this.#origin;
    const { origin, mirror } = this.#space;
    const hasMoved = !vec3.exactEquals(position, origin) || scale !== this.#space.scale || isMirrored !== mirror < 0;
    if (hasMoved) {
      const space = spaceOf(this.#origin);
      this.#actors?._changeSpace(space);
      this.#enter(space);
    }
    const { wind, groundHeight } = this.#physics;
    const hasNewGround = groundHeight !== this.#groundHeight;
    const hasGroundMoved = hasNewGround || hasMoved;
    if (wind || wind !== this.#wind || hasGroundMoved || this.#actors?._isInUse) this.wakeRigs();
    if (hasNewGround) this.#bodies.forEach(reportPush);
    if (wind !== this.#wind || (hasMoved && wind)) this.#applyWind();
    if (hasGroundMoved) this.#layGround(groundHeight);
  }

  wakeRigs(): void {
    this.#bodies.forEach(wake);
  }

  /** @param now The time of display, on the clock of the world's steps. */
  announceFrame(now: number): void {
    const actors = this.#actors;
    if (!actors || actors.isDisposed) return;
    const { channel, id, settings, firstBatch } = this.#world;
    const time = channel.frontBatch >= firstBatch ? channel.kernel.exports.resultTime(channel.front.pointer, id) : now;
    actors._registry.lead = Math.max(-settings.timeStep, Math.min(now - time, settings.timeStep));
    actors._events.emit("frame", undefined);
  }

  beforeStep(): void {
    this.#actors?._events.emit("beforeStep", undefined);
  }

  /** After the world was built anew. */
  recover(): void {
    if (this.#actors) resumeActors(this.#actors._registry);
    this.#layGround(this.#groundHeight);
  }

  dispose(): void {
    if (this.#actors) this.#actors._registry.isDisposed = true;
  }

  /** As `saveContents`. */
  save(): () => SavedEnvironment {
    const height = this.#groundHeight;
    const ground = this.#ground &&
      height !== null && { height, body: this.#ground._id, collider: this.#ground.shapes[0]._id };
    const known = { windEpoch: this.windEpoch, isWindDue: this.#wind !== this.#physics.wind, ground: ground || null };
    const registry = saveContents(this.actors._registry);
    return () => ({ ...known, contents: registry() });
  }

  /**
   * Checks the saved props, and returns the function that restores all that is here.
   *
   * @param restoreRigs Restores them and the origin. It is called while the world holds nothing else.
   */
  planRestore({ scenery: environment, origin, rigs }: SavedRigWorld, restoreRigs: () => void): () => void {
    const registry = this.actors._registry;
    const { ground } = environment;
    return planRestore(registry, environment.contents, this.#world.settings.meter * origin.scale, {
      bodies: rigs.flatMap(({ parts }) => parts.bodies).concat(ground?.body ?? []),
      colliders: rigs.flatMap(({ parts }) => parts.colliders).concat(ground?.collider ?? []),
      restore: () => {
        this.#layGround(null);
        restoreRigs();
        for (const [rig, bodies] of this.#bodies)
          collidersOf(rig).forEach((collider, i) => bodies[i]._renumber(rig.parts.bodies[i], collider));
        this.#enter((registry.space = spaceOf(this.#origin)));
        this.windEpoch = environment.windEpoch;
        this.#applyWind();
        if (environment.isWindDue) this.#wind = undefined;
        if (!ground) return;
        this.#ground = new Ground(registry, ground.body, ground.collider);
        this.#layGround(ground.height);
      },
    });
  }

  #enter(space: Space): void {
    for (const bodies of this.#bodies.values()) for (const body of bodies) body._resize(this.#space);
    this.#space = space;
  }

  #applyWind(): void {
    const wind = describeWind((this.#wind = this.#physics.wind), this.#space, this.windEpoch);
    this.windSpeed = wind ? Math.hypot(...wind.velocity) * (1 + wind.gust) : 0;
    this.#world.setWind(wind);
  }

  #layGround(height: number | null): void {
    this.#groundHeight = height;
    if (height !== null) return (this.#ground ??= new Ground(this.actors._registry))._lay(height);
    this.#ground?._withdraw();
    this.#ground = undefined;
  }

  /** In the world's coordinates. */
  #restPoses({ def, root }: Rig): Transform[] {
    const position = this.#origin.toWorld(root.position, [0, 0, 0]);
    const inWorld = { position: copyVec3(position), rotation: copyQuat(root.rotation) };
    return def.bodies.map(({ pose }) => compose(inWorld, pose));
  }

  #handlesFor(rig: Rig): RigBody[] {
    const registry = this.#actors?._registry;
    if (!registry) return [];
    const colliders = collidersOf(rig);
    const bodies = this.#restPoses(rig).map((pose, i) => {
      const place = { name: rig.def.bodies[i].name, id: rig.parts.bodies[i], collider: colliders[i], pose };
      return new RigBody(registry, { ...place, batch: rig.firstBatch, shownPose: () => rig.shownPose(i) });
    });
    for (const { a, b, joint } of rig.def.joints)
      bodies[b]._ties.push({ a: bodies[a], anchorA: joint.frameA.position, anchorB: joint.frameB.position });
    return bodies;
  }
}

function wake(_bodies: unknown, rig: Rig): void {
  rig.wake();
}

function reportPush(_bodies: unknown, rig: Rig): void {
  rig.reportPush();
}

function spaceOf({ position, scale, isMirrored }: WorldOrigin): Space {
  return new Space(copyVec3(position), scale, isMirrored);
}

/** The id of each body's collider, if it has one. */
function collidersOf({ def, parts }: Rig): (number | undefined)[] {
  const ids = parts.colliders.values();
  return def.bodies.map(({ collider }) => collider && ids.next().value);
}
