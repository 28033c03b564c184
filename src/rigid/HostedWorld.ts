// What this folder offers to the library's other folders and not to apps. They use none of its `_members`.
import type { DurableState } from "../solver/snapshot/DurableState.js";
import type { Parts } from "../solver/snapshot/parts.js";
import type { World } from "../solver/World.js";
import type { Vec3 } from "../support/tuples.js";
import { ActorWorld } from "./ActorWorld.js";
import type { ActorRegistry } from "./ActorRegistry.js";
import type { Body } from "./Body.js";
import type { ForceAccumulator } from "./ForceAccumulator.js";
import { Ground, type GroundIds } from "./Ground.js";
import { type HostRestore, planActors } from "./restoreActors.js";
import { resumeActors } from "./resumeActors.js";
import { RigBody, type RigBodyPlace } from "./RigBody.js";
import { type PendingActors, saveActors } from "./savedActors.js";
import type { SceneryPlan } from "./SceneryBody.js";
import { SceneryCopy, type SceneryPose } from "./SceneryCopy.js";
import type { SolverSpace } from "./SolverSpace.js";

/** One of a rig's joints: its bodies by their index in the rig, and where it is in each, in the solver's units. */
export interface RigJointPlace {
  readonly a: number;
  readonly b: number;
  readonly anchorA: Vec3;
  readonly anchorB: Vec3;
}

/** What a host will have in its world once a snapshot is restored. */
export interface RigsRestore {
  /** The ids of the rigs' bodies and colliders. Without an exact part, only their numbers count. */
  readonly bodies: readonly number[];
  readonly colliders: readonly number[];
  /** The ground takes free ids if it has none. */
  readonly ground: { readonly height: number; readonly ids: GroundIds | undefined } | null;
  /** Restores the rigs while the world holds nothing else, and returns their bodies in the saved order, and the world's space. */
  restore(): { readonly bodies: readonly RigBody[]; readonly space: SolverSpace };
}

/** The actors' side of a world that a host steps, and in which the host has rigs and a ground of its own. */
export class HostedWorld {
  /** What the app is given. */
  readonly actors: ActorWorld;
  readonly #registry: ActorRegistry;
  #ground: Ground | undefined;

  /** @param onForce Hears that a body has been given a force or an impulse. */
  constructor(world: World, space: SolverSpace, onFault: (error: Error) => void, onForce: () => void) {
    this.actors = new ActorWorld(world, space, onFault);
    this.#registry = this.actors._registry;
    this.#registry.onForce = onForce;
  }

  get forces(): ForceAccumulator {
    return this.#registry.forces;
  }

  /** Whether the app has put anything in the world, or waits for its steps. */
  get isInUse(): boolean {
    const { actors, joints, fields } = this.#registry;
    return actors.size + joints.size + fields.size > 0 || this.actors._events.has("beforeStep");
  }

  get groundIds(): GroundIds | null {
    return this.#ground ? { body: this.#ground._id, collider: this.#ground.shapes[0]._id } : null;
  }

  /** Makes the handles for a rig's bodies, which are in the solver's world already. */
  addRig(places: readonly RigBodyPlace[], joints: readonly RigJointPlace[]): RigBody[] {
    const bodies = places.map((place) => new RigBody(this.#registry, place));
    for (const { a, b, anchorA, anchorB } of joints) bodies[b]._rigJoints.push({ a: bodies[a], anchorA, anchorB });
    return bodies;
  }

  /** Ends the handles of a rig that is about to leave the world, and removes the joints to its bodies. */
  removeRig(bodies: readonly RigBody[]): void {
    for (const body of bodies) body._withdraw();
  }

  /** Gives a rig's body the ids that a snapshot has for it. */
  renumber(body: RigBody, id: number, collider: number | undefined): void {
    body._renumber(id, collider);
  }

  /** Gives the solver new coordinates, in which every actor stays where the app has it. */
  changeSpace(space: SolverSpace): void {
    const old = this.#registry.space;
    this.actors._changeSpace(space);
    this.#resizeRigs(old);
  }

  /** Makes a copy of scenery for this world, which has yet to enter it. */
  copyScenery(plan: SceneryPlan, pose: SceneryPose): SceneryCopy {
    return new SceneryCopy(this.#registry, plan, pose);
  }

  /** Puts the ground at a height in the app's coordinates. Null removes it. */
  layGround(height: number | null): void {
    if (height !== null) return (this.#ground ??= new Ground(this.#registry))._lay(height);
    this.#ground?._withdraw();
    this.#ground = undefined;
  }

  restartGround(): void {
    this.#ground?._restart();
  }

  /** @param now The time of display, on the clock of the world's steps. */
  announceFrame(now: number): void {
    if (this.#registry.isDisposed) return;
    this.#setLead(now);
    this.actors._events.emit("frame", undefined);
  }

  /** Tells only those that `onRedraw` has added, since the app's listeners have heard of this frame already. */
  announceRedraw(now: number): void {
    if (this.#registry.isDisposed) return;
    this.#setLead(now);
    for (const follow of this.#registry.redrawListeners) follow();
  }

  announceStep(): void {
    this.actors._events.emit("beforeStep", undefined);
  }

  /** Gives the actors their state again, after the solver's world was rebuilt. */
  resume(): void {
    resumeActors(this.#registry);
  }

  dispose(): void {
    this.#registry.isDisposed = true;
  }

  /** A snapshot numbers the rigs' bodies first, in this order, then the ground, the scenery and the actors. */
  save(rigBodies: readonly RigBody[], scenery: readonly Body[]): PendingActors {
    return saveActors(this.#registry, [...this.#withGround(rigBodies), ...scenery]);
  }

  /** `planActors`, for a world with rigs, a ground and scenery. */
  planRestore(
    saved: Parts<unknown, unknown>,
    meter: number,
    rigs: RigsRestore,
    scenery: HostRestore,
  ): () => () => DurableState {
    const { ground } = rigs;
    return planActors(this.#registry, saved, meter, {
      bodies: [...rigs.bodies, ...(ground ? [ground.ids?.body ?? -1] : []), ...scenery.bodies],
      shapes: [...rigs.colliders, ...(ground ? [ground.ids?.collider ?? -1] : []), ...scenery.shapes],
      restore: () => {
        const old = this.#registry.space;
        this.layGround(null);
        const { bodies, space } = rigs.restore();
        this.#registry.space = space;
        this.#resizeRigs(old);
        if (ground) (this.#ground = new Ground(this.#registry, ground.ids))._lay(ground.height);
        return [...this.#withGround(bodies), ...scenery.restore()];
      },
    });
  }

  #setLead(now: number): void {
    const { channel, id, settings, firstBatch } = this.#registry.world;
    const time = channel.frontBatch >= firstBatch ? channel.kernel.exports.resultTime(channel.front.pointer, id) : now;
    this.#registry.lead = Math.max(-settings.timeStep, Math.min(now - time, settings.timeStep));
  }

  #withGround(bodies: readonly Body[]): readonly Body[] {
    return this.#ground ? [...bodies, this.#ground] : bodies;
  }

  #resizeRigs(old: SolverSpace): void {
    for (const body of this.#registry.rigBodies) if (body instanceof RigBody) body._resize(old);
  }
}

/** Calls a function whenever a frame of the body's world is drawn anew. Returns the function that ends that. */
export function onRedraw(body: Body, listener: () => void): () => void {
  const { redrawListeners } = body._registry;
  redrawListeners.add(listener);
  return () => void redrawListeners.delete(listener);
}

/** Throws if the body has been removed, or its world disposed. */
export function checkBodyAlive(body: Body): void {
  body._checkAlive();
}
