import type { ActorWorld } from "../../rigid/ActorWorld.js";
import { removeGripHands } from "../../rigid/BodyGrip.js";
import { HostedWorld, type RigsRestore } from "../../rigid/HostedWorld.js";
import type { RigBody } from "../../rigid/RigBody.js";
import { SolverSpace } from "../../rigid/SolverSpace.js";
import { type Wind, describeWind } from "../../rigid/wind.js";
import type { DurableState } from "../../solver/snapshot/DurableState.js";
import type { Parts } from "../../solver/snapshot/parts.js";
import type { World } from "../../solver/World.js";
import { compose, copyQuat, copyVec3 } from "../../support/algebra.js";
import type { Transform } from "../../support/tuples.js";
import type { Log } from "../../support/Log.js";
import { owners } from "../contact/owners.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { SceneryList } from "../scenery/SceneryList.js";
import { WorldScenery } from "../scenery/WorldScenery.js";
import type { WorldOrigin } from "./WorldOrigin.js";
import { placeAtRest } from "./populate.js";
import type { Rig } from "./Rig.js";
import type { RigWorldIds, SavedEnvironment, SavedRigWorld } from "./savedRigWorld.js";

/** A rig world's side towards the app: its wind, ground and scenery, its props, and handles for its rigs' bodies. */
export class Environment {
  /** The time on the wind's clock (s) when the world's began. */
  windEpoch: number;
  /** The wind's speed in the world, at the height of a gust. */
  windSpeed = 0;
  readonly scenery: WorldScenery;
  /** The actors' side of the world. It is undefined until the app, the ground or scenery needs it, and a frame then skips it. */
  hosted: HostedWorld | undefined;
  private readonly world: World;
  private readonly origin: WorldOrigin;
  private readonly physics: PhysicsSettings;
  private readonly log: Log;
  /** A rig has no handles until the app, or the ground, first needs `actors`. */
  private readonly bodies = new Map<Rig, readonly RigBody[]>();
  private space: SolverSpace;
  /** The settings that the world has been given. */
  private wind: Wind | null | undefined = null;
  private groundHeight: number | null = null;

  constructor(
    world: World,
    origin: WorldOrigin,
    physics: PhysicsSettings,
    scenery: SceneryList,
    log: Log,
    windEpoch: number,
  ) {
    this.scenery = new WorldScenery(
      scenery,
      world,
      () => this.host(),
      () => this.wakeRigs(),
    );
    this.windEpoch = windEpoch;
    this.world = world;
    this.origin = origin;
    this.physics = physics;
    this.log = log;
    this.space = spaceOf(origin);
  }

  get actors(): ActorWorld {
    return this.host().actors;
  }

  bodiesOf(rig: Rig): readonly RigBody[] {
    this.host();
    return this.bodies.get(rig) ?? [];
  }

  /**
   * A rig's bodies stand at rest until its first frame, so that they can be found and joined before that.
   *
   * @param later The rigs that come after it in the world, whose order a snapshot keeps.
   */
  addRig(rig: Rig, later: readonly Rig[]): void {
    placeAtRest(this.world, rig.def, rig.parts.bodies, this.rootPose(rig));
    this.bodies.set(rig, this.handlesFor(rig));
    for (const other of later) {
      const bodies = this.bodies.get(other) ?? [];
      this.bodies.delete(other);
      this.bodies.set(other, bodies);
    }
    this.scenery.open();
  }

  removeRig(rig: Rig): void {
    this.hosted?.removeRig(this.bodies.get(rig) ?? []);
    this.bodies.delete(rig);
  }

  /** Follows the origin and the runtime's settings. */
  update(): void {
    const { position, scale, isMirrored } = this.origin;
    const { origin, mirror } = this.space;
    const hasShifted = position[0] !== origin[0] || position[1] !== origin[1] || position[2] !== origin[2];
    const hasMoved = hasShifted || scale !== this.space.scale || isMirrored !== mirror < 0;
    if (hasMoved) {
      this.space = spaceOf(this.origin);
      this.hosted?.changeSpace(this.space);
      this.scenery.followSpace();
    }
    const { wind, groundHeight } = this.physics;
    const hasNewGround = groundHeight !== this.groundHeight;
    const hasGroundMoved = hasNewGround || hasMoved;
    if (wind || wind !== this.wind || hasGroundMoved || this.hosted?.isInUse) this.wakeRigs();
    if (hasNewGround) this.bodies.forEach(reportPush);
    if (wind !== this.wind || (hasMoved && wind)) this.applyWind();
    if (hasGroundMoved) this.layGround(groundHeight);
  }

  /** With the world's clock: starts the gusts over, and forgets what has touched the ground and the scenery. */
  restart(): void {
    this.windEpoch = 0;
    if (this.wind) this.wind = undefined;
    this.hosted?.restartGround();
    this.scenery.restart();
  }

  wakeRigs(): void {
    this.bodies.forEach(wake);
  }

  /** After the world was built anew. */
  recover(): void {
    this.hosted?.resume();
    this.scenery.placeAll();
    this.layGround(this.groundHeight);
  }

  dispose(): void {
    this.scenery.dispose();
    this.hosted?.dispose();
  }

  /** Describes the wind, the ground, the props and the motion of all bodies. The durable part waits for the solver's state. */
  save(): Parts<(state: DurableState) => SavedEnvironment, Omit<RigWorldIds, "rigs">> {
    const hosted = this.host();
    const scenery = this.scenery.save();
    const known = {
      scenery: scenery.durable,
      windEpoch: this.windEpoch,
      isWindDue: this.wind !== this.physics.wind,
      groundHeight: this.groundHeight,
    };
    const { durable, exact } = hosted.save([...this.bodies.values()].flat(), this.scenery.bodies);
    return {
      durable: (state) => ({ ...known, actorWorld: durable(state) }),
      exact: { ground: hosted.groundIds, scenery: scenery.exact, actorIds: exact },
    };
  }

  /**
   * Checks the saved props, and returns the function that restores all that is here. See `planActors` for its result.
   *
   * @param restoreRigs Restores the rigs and the origin. It is called while the world holds nothing else.
   */
  planRestore(
    { environment, origin }: SavedRigWorld,
    ids: RigWorldIds | undefined,
    restoreRigs: () => void,
  ): () => () => DurableState {
    const hosted = this.host();
    const { actorWorld, groundHeight } = environment;
    const rigs = ids?.rigs ?? [...this.bodies.keys()];
    const saved = { durable: actorWorld, exact: ids?.actorIds };
    const scenery = this.scenery.planRestore(environment.scenery ?? [], ids && (ids.scenery ?? []));
    const others: RigsRestore = {
      bodies: rigs.flatMap(({ parts }) => parts.bodies),
      colliders: rigs.flatMap(({ parts }) => parts.colliders),
      ground: groundHeight === null ? null : { height: groundHeight, ids: ids?.ground ?? undefined },
      restore: () => {
        this.scenery.withdraw();
        restoreRigs();
        for (const [rig, bodies] of this.bodies)
          collidersOf(rig).forEach((collider, i) => hosted.renumber(bodies[i], rig.parts.bodies[i], collider));
        this.space = spaceOf(this.origin);
        this.groundHeight = groundHeight;
        this.windEpoch = environment.windEpoch;
        this.applyWind();
        if (environment.isWindDue) this.wind = undefined;
        return { bodies: [...this.bodies.values()].flat(), space: this.space };
      },
    };
    return hosted.planRestore(saved, this.world.settings.meter * origin.scale, others, scenery);
  }

  /** Call it once the solver has been given a saved state. */
  finishRestore(): void {
    removeGripHands(this.actors);
    this.scenery.followList();
  }

  /** Returns the actors' side of the world, which is made at the first call. */
  private host(): HostedWorld {
    if (this.hosted) return this.hosted;
    const onForce = (): void => this.bodies.forEach(reportPush);
    this.hosted = new HostedWorld(this.world, this.space, (error) => this.log.fault(error), onForce);
    for (const rig of this.bodies.keys()) this.bodies.set(rig, this.handlesFor(rig));
    return this.hosted;
  }

  private applyWind(): void {
    const wind = describeWind((this.wind = this.physics.wind), this.space, this.windEpoch);
    this.windSpeed = wind ? Math.hypot(...wind.velocity) * (1 + wind.gust) : 0;
    this.world.setWind(wind);
  }

  private layGround(height: number | null): void {
    this.groundHeight = height;
    (height === null ? this.hosted : this.host())?.layGround(height);
  }

  /** In the world's coordinates. */
  private rootPose({ root }: Rig): Transform {
    const position = this.origin.toWorld(root.position, [0, 0, 0]);
    return { position: copyVec3(position), rotation: copyQuat(root.rotation) };
  }

  private handlesFor(rig: Rig): RigBody[] {
    if (!this.hosted) return [];
    const colliders = collidersOf(rig);
    const root = this.rootPose(rig);
    const places = rig.def.bodies.map(({ name, bone: boneIndex, pose: inModel }, i) => {
      const pose = compose(root, inModel);
      const place = { name, boneIndex, id: rig.parts.bodies[i], collider: colliders[i], pose };
      return {
        ...place,
        batch: rig.firstBatch,
        shownPose: () => rig.shownPose(i),
        getOwner: () => owners.get(rig.skeleton),
      };
    });
    const joints = rig.def.joints.map(({ a, b, joint }) => ({
      a,
      b,
      anchorA: joint.frameA.position,
      anchorB: joint.frameB.position,
    }));
    return this.hosted.addRig(places, joints);
  }
}

function wake(_bodies: unknown, rig: Rig): void {
  rig.wake();
}

function reportPush(_bodies: unknown, rig: Rig): void {
  rig.reportPush();
}

function spaceOf({ position, scale, isMirrored }: WorldOrigin): SolverSpace {
  return new SolverSpace(copyVec3(position), scale, isMirrored);
}

/** The id of each body's collider, if it has one. */
function collidersOf({ def, parts }: Rig): (number | undefined)[] {
  const ids = parts.colliders.values();
  return def.bodies.map(({ collider }) => collider && ids.next().value);
}
