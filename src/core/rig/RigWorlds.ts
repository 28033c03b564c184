import type { Pool } from "../../solver/Pool.js";
import type { Log } from "../../support/Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import { SceneryList } from "../scenery/SceneryList.js";
import type { Root } from "../skeleton/Root.js";
import type { Statistics } from "../Statistics.js";
import type { Rig } from "./Rig.js";
import { RigWorld } from "./RigWorld.js";

/** A runtime's rig worlds by `worldId`. One lasts for as long as a rig is in it. */
export class RigWorlds {
  readonly physics: PhysicsSettings;
  readonly scenery = new SceneryList();
  private readonly pool: Pool;
  private readonly log: Log;
  private readonly onRescue: (subject: string) => void;
  private readonly byId = new Map<number, RigWorld>();
  private all: readonly RigWorld[] = [];

  constructor(pool: Pool, physics: PhysicsSettings, log: Log, statistics: Statistics) {
    this.onRescue = (subject) =>
      log.fault(new Error(`${subject} ran away, and was put back at its animated pose.`), statistics.rescues++ > 0);
    this.log = log;
    this.physics = physics;
    this.pool = pool;
  }

  /** Builds a rig in the world with this id, which is created if there is none. */
  enter(
    worldId: number,
    root: Root,
    build: (rigWorld: RigWorld) => Rig,
  ): { readonly rigWorld: RigWorld; readonly rig: Rig } {
    const rigWorld =
      this.byId.get(worldId) ??
      new RigWorld(this.pool.choose(), this.physics, this.scenery, root, this.log, this.all[0], this.onRescue);
    let rig: Rig;
    try {
      rig = build(rigWorld);
    } catch (error) {
      if (rigWorld.rigs.length === 0) rigWorld.world.dispose();
      throw error;
    }
    rigWorld.add(rig);
    this.byId.set(worldId, rigWorld);
    this.all = [...this.byId.values()];
    return { rigWorld, rig };
  }

  leave(rig: Rig): void {
    for (const [worldId, rigWorld] of this.byId) {
      if (!rigWorld.rigs.includes(rig)) continue;
      rigWorld.remove(rig);
      rig.dispose();
      if (rigWorld.rigs.length > 0) return;
      rigWorld.environment.dispose();
      rigWorld.world.dispose();
      this.byId.delete(worldId);
    }
    this.all = [...this.byId.values()];
  }

  advance(seconds: number, isStepped: boolean): void {
    for (let i = 0; i < this.all.length; i++) this.all[i].advance(seconds, isStepped);
  }

  /** Returns whether any world has woken. */
  judgeSleepAfterHooks(): boolean {
    let hasWoken = false;
    for (let i = 0; i < this.all.length; i++) {
      this.all[i].judgeSleepAfterHooks();
      hasWoken ||= this.all[i].isWokenByHooks;
    }
    return hasWoken;
  }

  announceFrame(): void {
    const all = this.all;
    for (let i = 0; i < all.length; i++) all[i].announceFrame();
    this.scenery.update();
  }

  submit(): void {
    const all = this.all;
    for (let i = 0; i < all.length; i++) if (all[i].rigs.length > 0) all[i].submit();
    this.pool.submit();
  }

  show(): void {
    for (let i = 0; i < this.all.length; i++) this.all[i].show();
  }
}
