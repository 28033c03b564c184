import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { IMmdModelPhysicsCreationOptions } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import { bodiesOfOldGroups } from "../../babylon/animation/physicsSwitches.js";
import type { Root } from "../skeleton/Root.js";
import type { Skeleton } from "../skeleton/Skeleton.js";
import { describeRig, isSimulated } from "../../mmd/describeRig.js";
import { Rig } from "./Rig.js";
import type { RigDef } from "./RigDef.js";
import type { RigWorld } from "./RigWorld.js";
import type { RigWorlds } from "./RigWorlds.js";

const LARGEST_WORLD_ID = 0xffff_ffff;

export function checkPhysicsOptions({ worldId, kinematicSharedWorldIds = [] }: IMmdModelPhysicsCreationOptions): void {
  for (const id of worldId === undefined ? kinematicSharedWorldIds : [worldId, ...kinematicSharedWorldIds]) {
    if (Number.isInteger(id) && id >= 0 && id <= LARGEST_WORLD_ID) continue;
    throw new RangeError(`A world id must be a whole number from 0 to ${LARGEST_WORLD_ID}, not ${id}.`);
  }
}

/** One model's physics: its rig in its own world, and copies of its anchors in the worlds that it shares them with. */
export class ModelPhysics {
  readonly #rigWorlds: RigWorlds;
  readonly #skeleton: Skeleton;
  readonly #scene: Scene;
  readonly rigWorld: RigWorld;
  readonly rig: Rig;
  /** Its own first. */
  readonly rigWorlds: readonly RigWorld[];
  readonly #copies: readonly Rig[];
  readonly #dynamicBodies: Int32Array;
  /** `rigidBodyStates` as the rig last took them. */
  readonly takenStates: Uint8Array;

  constructor(
    metadata: MmdModelMetadata,
    options: IMmdModelPhysicsCreationOptions,
    skeleton: Skeleton,
    root: Root,
    rigWorlds: RigWorlds,
    log: ILogger,
    scene: Scene,
  ) {
    this.#scene = scene;
    const worldId = options.worldId ?? rigWorlds.physics.nextWorldId;
    const describe = (rigWorld: RigWorld): RigDef =>
      describeRig(metadata, root.scale / rigWorld.origin.scale, !options.disableOffsetForConstraintFrame, log);
    const own = rigWorlds.enter(worldId, root, (rigWorld) => {
      // Before the slow part, and so counting even the joints that will be ignored.
      rigWorld.world.bodies.checkRoom(metadata.rigidBodies.length);
      rigWorld.world.springJoints.checkRoom(metadata.joints.length);
      return new Rig(describe(rigWorld), skeleton, root, rigWorld.world);
    });
    const entered = [own];
    try {
      for (const id of new Set(options.kinematicSharedWorldIds)) {
        if (id === worldId) continue;
        entered.push(
          rigWorlds.enter(
            id,
            root,
            (rigWorld) => new Rig(anchorsOf(describe(rigWorld)), skeleton, root, rigWorld.world),
          ),
        );
      }
    } catch (error) {
      for (const { rig } of entered) rigWorlds.leave(rig);
      throw error;
    }
    if (options.worldId === undefined) rigWorlds.physics.nextWorldId++;
    this.#copies = entered.slice(1).map(({ rig }) => rig);
    this.rigWorlds = entered.map(({ rigWorld }) => rigWorld);
    this.#rigWorlds = rigWorlds;
    this.#skeleton = skeleton;
    this.rigWorld = own.rigWorld;
    this.rig = own.rig;
    this.#dynamicBodies = Int32Array.from(metadata.rigidBodies.flatMap((body, i) => (isSimulated(body) ? [i] : [])));
    this.takenStates = new Uint8Array(metadata.rigidBodies.length).fill(1);
    skeleton.kernel.exports.skipSimulatedChains(skeleton.pointer, true);
  }

  /** Follows changes of `rigidBodyStates`, and says whether there were any. */
  takeSwitches(states: Uint8Array): boolean {
    const dynamic = this.#dynamicBodies;
    let isSame = true;
    for (let i = 0; i < dynamic.length && isSame; i++) isSame = states[dynamic[i]] === this.takenStates[dynamic[i]];
    if (isSame) return false;
    this.takenStates.set(states);
    const { animationGroups } = this.#scene;
    const obeyed = states.slice();
    const playing = animationGroups.filter(({ isStarted }) => isStarted);
    for (const body of bodiesOfOldGroups(playing, states, (other) => dynamic.includes(other))) obeyed[body] = 1;
    this.rig.switchBodies(obeyed);
    // A body that is switched off follows its bone, so IK over it matters again.
    this.#skeleton.kernel.exports.skipSimulatedChains(
      this.#skeleton.pointer,
      dynamic.every((body) => obeyed[body] !== 0),
    );
    return true;
  }

  compose(): void {
    this.rigWorld.compose(this.rig);
  }

  setPaused(isPaused: boolean): void {
    for (const rig of [this.rig, ...this.#copies]) rig.isPaused = isPaused;
    // The motion plays on meanwhile. A snapshot that is taken in the pause must know that too.
    this.rig.noteLeap();
  }

  stir(): void {
    this.rig.stir();
    for (let i = 0; i < this.#copies.length; i++) this.#copies[i].stir();
  }

  requestReset(): void {
    for (const rig of [this.rig, ...this.#copies]) rig.requestReset();
  }

  dispose(): void {
    for (const rig of [this.rig, ...this.#copies]) this.#rigWorlds.leave(rig);
  }
}

function anchorsOf({ bodies, scale }: RigDef): RigDef {
  return { bodies: bodies.filter(({ isAnchor }) => isAnchor), joints: [], scale };
}
