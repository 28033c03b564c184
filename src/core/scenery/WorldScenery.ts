import type { Body } from "../../rigid/Body.js";
import type { HostedWorld } from "../../rigid/HostedWorld.js";
import type { HostRestore } from "../../rigid/restoreActors.js";
import type { SceneryIds, SceneryPlan } from "../../rigid/SceneryBody.js";
import type { SceneryCopy } from "../../rigid/SceneryCopy.js";
import { withLength } from "../../solver/snapshot/checks.js";
import type { Parts } from "../../solver/snapshot/parts.js";
import type { World } from "../../solver/World.js";
import type { SavedScenery } from "./savedScenery.js";
import type { Scenery } from "./Scenery.js";
import type { SceneryHost, SceneryList } from "./SceneryList.js";

/** Holds the place, among a snapshot's bodies, of scenery that the runtime no longer has. */
const STAND_IN: SceneryPlan = {
  type: "static",
  name: "",
  userData: undefined,
  showsInDebugView: false,
  shapes: [],
  radius: 0,
};

/** The copies of a runtime's scenery in one rig world. */
export class WorldScenery implements SceneryHost {
  readonly wakeRigs: () => void;
  readonly #list: SceneryList;
  readonly #world: World;
  readonly #host: () => HostedWorld;
  /** The copies in the order in which a snapshot numbers them, and what each is a copy of. A stand-in is of nothing. */
  #copies: SceneryCopy[] = [];
  #originals: (Scenery | undefined)[] = [];
  #isRestarting = false;

  /** @param host Returns the actors' side of the world, which a world without scenery may never need. */
  constructor(list: SceneryList, world: World, host: () => HostedWorld, wakeRigs: () => void) {
    this.wakeRigs = wakeRigs;
    this.#list = list;
    this.#world = world;
    this.#host = host;
  }

  get bodies(): Body[] {
    return this.#copies.map(({ body }) => body);
  }

  /** Takes in the runtime's scenery, now and until `dispose`. */
  open(): void {
    if (!this.#list.hosts.includes(this)) this.#list.hosts.push(this);
    this.followList();
  }

  dispose(): void {
    const { hosts } = this.#list;
    hosts.splice(hosts.indexOf(this), 1);
    this.#keep(() => false);
  }

  checkRoom(shapes: number): void {
    this.#world.bodies.checkRoom(1);
    this.#world.colliders.checkRoom(shapes);
  }

  /** Removes the copies of scenery that has gone, and adds those that are missing. */
  followList(): void {
    const [wanted, known] = [new Set(this.#list.all), new Set(this.#originals)];
    const missing = [...wanted].filter((scenery) => !known.has(scenery));
    if (missing.length === 0 && known.size === wanted.size) return;
    this.#keep((scenery) => !!scenery && wanted.has(scenery));
    for (const scenery of missing) {
      const copy = this.#host().copyScenery(scenery.plan, scenery.pose);
      copy.listen(scenery.listeners);
      copy.enter();
      scenery.copies.push(copy);
      this.#copies.push(copy);
      this.#originals.push(scenery);
    }
    this.wakeRigs();
  }

  followSpace(): void {
    for (const copy of this.#copies) copy.followSpace();
  }

  placeAll(): void {
    for (const copy of this.#copies) copy.place();
  }

  /** Has this frame's steps start with the scenery at its poses, wherever it was before. */
  restart(): void {
    this.#isRestarting = true;
  }

  /**
   * In a world that would stand still: says whether scenery is about to move near a model. What moves elsewhere needs no
   * step, and is put at its pose.
   */
  isApproaching(canWake: boolean): boolean {
    let isNear = false;
    for (let i = 0; i < this.#copies.length; i++) {
      const copy = this.#copies[i];
      if (!copy.isMoving) continue;
      if (canWake && copy.isNearRigs()) isNear = true;
      else copy.place();
    }
    return isNear;
  }

  /** Call it once the frame's hooks and listeners have run, before its steps are queued. */
  beforeSteps(): void {
    if (this.#isRestarting) for (const copy of this.#copies) copy.restart();
    this.#isRestarting = false;
  }

  afterStep(): void {
    for (let i = 0; i < this.#copies.length; i++) this.#copies[i].isMoving = false;
  }

  /** Adds the scenery, at rest, to the world of a pre-roll. */
  addTo(world: World): void {
    for (const copy of this.#copies) copy.addTo(world);
  }

  save(): Parts<SavedScenery[], SceneryIds[]> {
    return {
      durable: (this.#originals as Scenery[]).map(({ serial, fingerprint, position, rotation }, i) => ({
        serial,
        fingerprint,
        position,
        rotation,
        isMoving: this.#copies[i].isMoving,
      })),
      exact: this.#copies.map(({ ids }) => ids),
    };
  }

  /** Whether all the saved scenery is still there, as an exact part needs it to be. */
  holds(saved: readonly SavedScenery[]): boolean {
    return !this.#match(saved).includes(-1);
  }

  /** Leaves the world, for the restore that `planRestore` has planned. */
  withdraw(): void {
    for (const copy of this.#copies) copy.withdraw();
  }

  /** Plans to come back as saved. `followList` must come after the solver has been given its state. */
  planRestore(saved: readonly SavedScenery[], ids: readonly SceneryIds[] | undefined): HostRestore {
    const places = this.#match(saved);
    const shapeCounts = places.map((place) => this.#originals[place]?.plan.shapes.length ?? 0);
    if (ids) {
      withLength("exact.scenery", ids, saved.length);
      ids.forEach(({ colliders }, i) => withLength(`exact.scenery[${i}].colliders`, colliders, shapeCounts[i]));
    }
    return {
      bodies: saved.map((_, i) => ids?.[i].body ?? -1),
      shapes: shapeCounts.flatMap((count, i) => ids?.[i].colliders ?? Array<number>(count).fill(-1)),
      restore: () => {
        const originals = places.map((place) => this.#originals[place]);
        const copies = places.map((place, i) => this.#copies[place] ?? this.#host().copyScenery(STAND_IN, saved[i]));
        copies.forEach((copy, i) => {
          originals[i]?.takePose(saved[i].position, saved[i].rotation);
          copy.enter(ids?.[i]);
          copy.isMoving = saved[i].isMoving;
        });
        this.#keep((scenery) => originals.includes(scenery));
        [this.#copies, this.#originals] = [copies, originals];
        return this.bodies;
      },
    };
  }

  /** For each saved scenery, the place of its copy, or −1. No place is given twice. */
  #match(saved: readonly SavedScenery[]): number[] {
    const bySerial = new Map(this.#originals.map((scenery, place) => [scenery?.serial, place]));
    return saved.map(({ serial, fingerprint }) => {
      const place = bySerial.get(serial) ?? -1;
      bySerial.delete(serial);
      return this.#originals[place]?.fingerprint === fingerprint ? place : -1;
    });
  }

  /** Disposes the copies of all scenery that fails the test. */
  #keep(test: (scenery: Scenery | undefined) => boolean): void {
    const isKept = this.#originals.map(test);
    this.#copies.forEach((copy, i) => {
      if (isKept[i]) return;
      copy.dispose();
      const copies = this.#originals[i]?.copies;
      copies?.splice(copies.indexOf(copy), 1);
    });
    this.#copies = this.#copies.filter((_, i) => isKept[i]);
    this.#originals = this.#originals.filter((_, i) => isKept[i]);
  }
}
