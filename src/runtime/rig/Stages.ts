import type { Pool } from "../../physics/Pool.js";
import type { Log } from "../Log.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Root } from "../skeleton/Root.js";
import type { Statistics } from "../Statistics.js";
import type { Rig } from "./Rig.js";
import { Stage } from "./Stage.js";

/** A runtime's stages by `worldId`. One lasts for as long as a rig is in it. */
export class Stages {
  readonly physics: PhysicsSettings;
  readonly #pool: Pool;
  readonly #log: Log;
  readonly #onRescue: (subject: string) => void;
  readonly #byId = new Map<number, Stage>();
  #all: readonly Stage[] = [];

  constructor(pool: Pool, physics: PhysicsSettings, log: Log, statistics: Statistics) {
    this.#onRescue = (subject) =>
      log.fault(new Error(`${subject} ran away, and was put back at its animated pose.`), statistics.rescues++ > 0);
    this.#log = log;
    this.physics = physics;
    this.#pool = pool;
  }

  /** Builds a rig in the stage with this id, which is created if there is none. */
  enter(worldId: number, root: Root, build: (stage: Stage) => Rig): { readonly stage: Stage; readonly rig: Rig } {
    const stage =
      this.#byId.get(worldId) ??
      new Stage(this.#pool.choose(), this.physics, root, this.#log, this.#all[0], this.#onRescue);
    let rig: Rig;
    try {
      rig = build(stage);
    } catch (error) {
      if (stage.rigs.length === 0) stage.world.dispose();
      throw error;
    }
    stage.add(rig);
    this.#byId.set(worldId, stage);
    this.#all = [...this.#byId.values()];
    return { stage, rig };
  }

  leave(rig: Rig): void {
    for (const [worldId, stage] of this.#byId) {
      if (!stage.rigs.includes(rig)) continue;
      stage.remove(rig);
      rig.dispose();
      if (stage.rigs.length > 0) return;
      stage.scenery.dispose();
      stage.world.dispose();
      this.#byId.delete(worldId);
    }
    this.#all = [...this.#byId.values()];
  }

  advance(seconds: number): void {
    for (let i = 0; i < this.#all.length; i++) this.#all[i].advance(seconds);
  }

  announceFrame(): void {
    const all = this.#all;
    for (let i = 0; i < all.length; i++) all[i].announceFrame();
  }

  submit(): void {
    const all = this.#all;
    for (let i = 0; i < all.length; i++) if (all[i].rigs.length > 0) all[i].submit();
    this.#pool.submit();
  }

  show(): void {
    for (let i = 0; i < this.#all.length; i++) this.#all[i].show();
  }
}
