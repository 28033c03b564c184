import type { World } from "../solver/World.js";
import type { Actor } from "./Actor.js";
import type { ActorWorld } from "./ActorWorld.js";
import type { Body } from "./Body.js";
import type { ForceField } from "./ForceField.js";
import type { Joint } from "./Joint.js";
import { ForceAccumulator } from "./ForceAccumulator.js";
import type { Shape } from "./Shape.js";
import type { SolverSpace } from "./SolverSpace.js";

type Tagged = Body | Shape | Joint;

/** A value that holds from a batch of commands on. */
interface SinceBatch<Value> {
  readonly batch: number;
  readonly value: Value;
}

/** The handles of one world, and the state that they share. */
export class ActorRegistry {
  readonly world: World;
  /** The world as the app knows it. */
  readonly owner: ActorWorld;
  readonly actors = new Set<Actor>();
  /** The bodies of models, and their ground. */
  readonly rigBodies = new Set<Body>();
  readonly joints = new Set<Joint>();
  readonly fields = new Set<ForceField>();
  readonly forces: ForceAccumulator;
  /** What must follow the bodies again when a frame is drawn anew. */
  readonly redrawListeners = new Set<() => void>();
  /** The last serial number given. Handles are numbered as they are made, so that a snapshot can find them again. */
  lastSerial = 0;
  /** Seconds from the time of the front buffer to that of the frame. */
  lead = 0;
  /** The batch with the first steps that `lead` does not allow for. A query or a compartment may swap it in early. */
  leadExpiry = Infinity;
  /** Whether the app draws frames that lie between steps. */
  hasFrames = true;
  /** Whether the listeners for `beforeStep` are running. */
  isBeforeStep = false;
  isDisposed = false;
  /** Hears that a body has been given a force or an impulse. */
  onForce: (() => void) | undefined;

  readonly #tagged = new Map<number, Tagged>();
  /** The tags of things that have gone, which reports up to that batch may still name. */
  readonly #retired: SinceBatch<number>[] = [];
  /** The retired tags whose events are no longer wanted. */
  readonly #silenced = new Set<number>();
  /** The solver's coordinates in each batch that is still in flight. The last are the present ones. */
  readonly #spaces: SinceBatch<SolverSpace>[];

  constructor(owner: ActorWorld, world: World, space: SolverSpace) {
    this.owner = owner;
    this.world = world;
    this.forces = new ForceAccumulator(world);
    this.#spaces = [{ batch: 0, value: space }];
  }

  /** The coordinates of commands that are queued now. */
  get space(): SolverSpace {
    return this.#spaces[this.#spaces.length - 1].value;
  }

  set space(space: SolverSpace) {
    this.#dropOldSpaces();
    this.#spaces.push({ batch: this.world.channel.openBatch, value: space });
  }

  /** The coordinates of the front buffer. */
  get frontSpace(): SolverSpace {
    this.#dropOldSpaces();
    return this.#spaces[0].value;
  }

  /** A metre, in the app's units. */
  get meter(): number {
    return this.world.settings.meter * this.space.scale;
  }

  checkAlive(): void {
    if (this.isDisposed) throw new Error("This physics world has been disposed.");
  }

  register(thing: Tagged, tag = this.world.channel.takeTag()): number {
    this.#tagged.set(tag, thing);
    return tag;
  }

  retire(tag: number): void {
    if (this.world.hasUsed(tag)) this.#retired.push({ batch: this.world.channel.openBatch, value: tag });
    else this.#tagged.delete(tag);
  }

  /** Lets go of the things that have gone, once no report can name them. */
  forgetRetired(): void {
    const { deliveredBatch } = this.world.channel;
    const retired = this.#retired;
    let count = 0;
    for (; count < retired.length && retired[count].batch <= deliveredBatch; count++) {
      this.#tagged.delete(retired[count].value);
      this.#silenced.delete(retired[count].value);
    }
    if (count > 0) retired.splice(0, count);
  }

  /** Drops the events still to come about all that has gone. They are from a future that a snapshot has replaced. */
  silenceRetired(): void {
    for (const { value } of this.#retired) this.#silenced.add(value);
  }

  isSilenced(tag: number): boolean {
    return this.#silenced.has(tag);
  }

  /** Returns the handle with a tag. The caller knows from the report what kind of thing it is. */
  find<Thing extends Tagged>(tag: number): Thing | undefined {
    return this.#tagged.get(tag) as Thing | undefined;
  }

  #dropOldSpaces(): void {
    const spaces = this.#spaces;
    while (spaces.length > 1 && spaces[1].batch <= this.world.channel.frontBatch) spaces.shift();
  }
}
