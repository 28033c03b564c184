import { PROFILES, type ProfileDef } from "../../solver/profiles.js";
import type { Root } from "../skeleton/Root.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";
import type { Leap } from "./ResetSchedule.js";
import { Rig } from "./Rig.js";
import { BODY, type RigTable } from "./RigTable.js";
import type { RigWorld } from "./RigWorld.js";
import type { RigWorlds } from "./RigWorlds.js";

const LARGEST_WORLD_ID = 0xffff_ffff;

/** Which rig worlds a model takes part in. */
export interface WorldChoice {
  /** The world of the model's own rig. The default is a new one. */
  readonly worldId?: number;
  /** Other worlds, in which the model's anchors move things and feel nothing. */
  readonly kinematicSharedWorldIds?: readonly number[];
}

/** What a model's physics is made from. */
export interface PhysicsDef extends WorldChoice {
  /** The number of bodies in the rig. */
  readonly bodyCount: number;
  /** The most joints that the rig may have. */
  readonly jointCount: number;
  /** Describes the rig with its lengths multiplied by `scale`, which depends on the world that it enters. */
  describe(scale: number, profile: ProfileDef): RigTable;
}

/** Lets a renderer's adapter overrule `rigidBodyStates`. */
export interface BodyStateFilter {
  /** Returns the bodies that stay switched on whatever `states` says. It is asked only when a state has changed. */
  findBodiesKeptOn?(states: Uint8Array, isDynamic: (body: number) => boolean): number[];
}

export function checkWorldChoice({ worldId, kinematicSharedWorldIds = [] }: WorldChoice): void {
  for (const id of worldId === undefined ? kinematicSharedWorldIds : [worldId, ...kinematicSharedWorldIds]) {
    if (Number.isInteger(id) && id >= 0 && id <= LARGEST_WORLD_ID) continue;
    throw new RangeError(`A world id must be a whole number from 0 to ${LARGEST_WORLD_ID}, not ${id}.`);
  }
}

/** One model's physics: its rig in its own world, and copies of its anchors in the worlds that it shares them with. */
export class ModelPhysics {
  readonly #rigWorlds: RigWorlds;
  readonly #filter: BodyStateFilter;
  readonly rigWorld: RigWorld;
  readonly rig: Rig;
  /** The rig worlds that hold the rig or a copy of it, with the rig's own first. */
  readonly rigWorlds: readonly RigWorld[];
  /** The rigs that place the model's bones: `rig`, and those that the app has added. The list is replaced, never changed. */
  ownRigs: readonly Rig[];
  readonly #worldId: number;
  readonly #copies: readonly Rig[];
  readonly #dynamicBodies: Int32Array;
  /** `rigidBodyStates` as they were last passed on to the rig. */
  readonly appliedBodyStates: Uint8Array;
  /** Is called before the picture of any of the rigs is read. */
  onPictureRead: (() => void) | undefined;

  constructor(def: PhysicsDef, skeleton: KernelSkeleton, root: Root, rigWorlds: RigWorlds, filter: BodyStateFilter) {
    const worldId = def.worldId ?? rigWorlds.physics.nextWorldId;
    const describe = (rigWorld: RigWorld): RigTable =>
      def.describe(root.scale / rigWorld.origin.scale, PROFILES[rigWorlds.physics.profile]);
    const own = rigWorlds.enter(worldId, root, (rigWorld) => {
      // Before the slow part, and so counting even the joints that will be ignored.
      rigWorld.world.bodies.checkRoom(def.bodyCount);
      rigWorld.world.springJoints.checkRoom(def.jointCount);
      return new Rig(describe(rigWorld), skeleton, root, rigWorld.world);
    });
    const entered = [own];
    try {
      for (const id of new Set(def.kinematicSharedWorldIds)) {
        if (id === worldId) continue;
        entered.push(
          rigWorlds.enter(
            id,
            root,
            (rigWorld) => new Rig(describe(rigWorld).anchors(), skeleton, root, rigWorld.world),
          ),
        );
      }
    } catch (error) {
      for (const { rig } of entered) rigWorlds.leave(rig);
      throw error;
    }
    if (def.worldId === undefined) rigWorlds.physics.nextWorldId++;
    for (const { rig } of entered) rig.onPictureRead = () => this.onPictureRead?.();
    this.#copies = entered.slice(1).map(({ rig }) => rig);
    this.rigWorlds = entered.map(({ rigWorld }) => rigWorld);
    this.#rigWorlds = rigWorlds;
    this.#filter = filter;
    this.rigWorld = own.rigWorld;
    this.rig = own.rig;
    this.ownRigs = [own.rig];
    this.#worldId = worldId;
    this.#dynamicBodies = dynamicBodiesOf(own.rig.def);
    this.appliedBodyStates = new Uint8Array(def.bodyCount).fill(1);
  }

  /** Passes changes of `rigidBodyStates` on to the rig, and says whether there were any. */
  applyBodyStates(states: Uint8Array): boolean {
    const dynamic = this.#dynamicBodies;
    let isSame = true;
    for (let i = 0; i < dynamic.length && isSame; i++)
      isSame = states[dynamic[i]] === this.appliedBodyStates[dynamic[i]];
    if (isSame) return false;
    this.appliedBodyStates.set(states);
    const obeyed = states.slice();
    for (const body of this.#filter.findBodiesKeptOn?.(states, (other) => dynamic.includes(other)) ?? [])
      obeyed[body] = 1;
    this.rig.switchBodies(obeyed);
    return true;
  }

  /** Adds a rig for bones that no other moves. It is in the world and in the units of `rig`. */
  addRig(def: RigTable): Rig {
    const { skeleton, root, isPaused } = this.rig;
    const { rig } = this.#rigWorlds.enter(
      this.#worldId,
      root,
      ({ world }) => new Rig(def, skeleton, root, world, this.rig),
    );
    rig.isPaused = isPaused;
    rig.onPictureRead = this.rig.onPictureRead;
    this.ownRigs = [...this.ownRigs, rig];
    return rig;
  }

  /** Removes an added rig, unless it is gone already. */
  removeRig(rig: Rig): void {
    if (!this.ownRigs.includes(rig)) return;
    this.ownRigs = this.ownRigs.filter((other) => other !== rig);
    this.#rigWorlds.leave(rig);
    // A sleeping model would keep the picture that it has.
    this.wake();
  }

  compose(): void {
    for (let i = 0; i < this.ownRigs.length; i++) this.rigWorld.compose(this.ownRigs[i]);
  }

  setPaused(isPaused: boolean): void {
    for (const rig of [...this.ownRigs, ...this.#copies]) rig.isPaused = isPaused;
    // The motion plays on meanwhile.
    this.reportNearLeap();
  }

  wake(): void {
    for (let i = 0; i < this.ownRigs.length; i++) this.ownRigs[i].wake();
    for (let i = 0; i < this.#copies.length; i++) this.#copies[i].wake();
  }

  /** Notes that post-swap hooks will run in this frame, so that sleep is judged after them. */
  expectHooks(): void {
    for (let i = 0; i < this.ownRigs.length; i++) this.ownRigs[i].awaitsHooks = true;
    for (let i = 0; i < this.#copies.length; i++) this.#copies[i].awaitsHooks = true;
  }

  reportLeap(leap: Leap): void {
    for (const rig of [...this.ownRigs, ...this.#copies]) rig.reportLeap(leap);
  }

  /** Only chains answer a near leap, so the copies need not hear of it. Nor need they of the next two. */
  reportNearLeap(): void {
    for (const rig of this.ownRigs) rig.reportLeap("near");
  }

  reportPoseReplaced(): void {
    for (const rig of this.ownRigs) rig.reportPoseReplaced();
  }

  reportPlaybackSpeedChange(share: number): void {
    for (let i = 0; i < this.ownRigs.length; i++) this.ownRigs[i].reportPlaybackSpeedChange(share);
  }

  /** Asks for a reset that forgets everything. The worlds that hold only a copy keep their clocks. */
  requestRestart(): void {
    for (const rig of this.ownRigs) rig.requestRestart();
    for (const copy of this.#copies) copy.requestReset();
  }

  dispose(): void {
    for (const rig of [...this.ownRigs, ...this.#copies]) this.#rigWorlds.leave(rig);
    this.ownRigs = [];
  }
}

function dynamicBodiesOf({ bodyCount, bodyRows }: RigTable): Int32Array {
  const bodies = [];
  for (let body = 0; body < bodyCount; body++) if (!bodyRows[body * BODY.length + BODY.isAnchor]) bodies.push(body);
  return new Int32Array(bodies);
}
