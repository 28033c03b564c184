import { type SceneryOptions, planScenery } from "../../rigid/sceneryOptions.js";
import { Scenery, type SceneryOwner } from "./Scenery.js";

/** The shapes in all of a runtime's scenery. Every world that is made later must have room for them. */
const MAX_SHAPES = 10_000;

/** What the list needs of a world. */
export interface SceneryHost {
  checkRoom(shapes: number): void;
  followList(): void;
  wakeRigs(): void;
}

/** A runtime's scenery, and the worlds that each hold a copy of all of it. */
export class SceneryList implements SceneryOwner {
  /** Replaced and never changed. */
  all: readonly Scenery[] = [];
  /** They add and remove themselves. */
  readonly hosts: SceneryHost[] = [];
  #lastSerial = 0;

  /** If it throws, nothing has changed. */
  add(options: SceneryOptions): Scenery {
    const plan = planScenery(options);
    const count = this.all.reduce((sum, each) => sum + each.plan.shapes.length, plan.shapes.length);
    if (count > MAX_SHAPES)
      throw new RangeError(`A runtime's scenery may have ${MAX_SHAPES} shapes, and this would make ${count}.`);
    for (const host of this.hosts) host.checkRoom(plan.shapes.length);
    const scenery = new Scenery(plan, ++this.#lastSerial, this);
    this.#set([...this.all, scenery]);
    return scenery;
  }

  remove(scenery: Scenery): void {
    this.#set(this.all.filter((other) => other !== scenery));
  }

  wakeRigs(): void {
    for (let i = 0; i < this.hosts.length; i++) this.hosts[i].wakeRigs();
  }

  /** Moves the scenery that follows something. */
  update(): void {
    for (let i = 0; i < this.all.length; i++) this.all[i].update();
  }

  #set(all: readonly Scenery[]): void {
    this.all = all;
    for (const host of this.hosts) host.followList();
  }
}
