import { damaged, unpackSnapshot } from "../../solver/snapshot/container.js";
import { loadSolverState } from "../../solver/snapshot/solverState.js";
import { messageOf } from "../../support/text.js";
import type { ModelFrame } from "../frame/ModelFrame.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Rig } from "../rig/Rig.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { loadWords } from "./archives.js";
import { type SavedModel, type SavedRig, type SavedRuntime, type SavedRigWorld, checkSavedRuntime } from "./saved.js";
import { rigWorldsOf } from "./saveRuntime.js";

/**
 * Checks a snapshot against the models, and returns the function that gives them its state. That one cannot fail.
 * It leaves the timeline to its caller, and runs none of the app's listeners.
 */
export function planRestore(
  snapshot: Uint8Array | ArrayBuffer,
  models: readonly ModelFrame[],
  physics: PhysicsSettings,
): () => SavedRuntime {
  const { version, content, blocks } = unpackSnapshot("runtime", snapshot);
  const saved = orDamaged(() => checkSavedRuntime("runtime", content as SavedRuntime));
  const rigWorlds = rigWorldsOf(models);
  if (saved.models.length !== models.length)
    throw foreign(`it has ${counted(saved.models, "model")}, and this runtime has ${models.length}`);
  models.forEach((model, i) => checkModel(model, saved.models[i], rigWorlds));
  if (saved.stages.length !== rigWorlds.length || blocks.length !== 2 * rigWorlds.length)
    throw damaged("a world is missing");
  const restorers = rigWorlds.map((rigWorld, i) => {
    if (saved.stages[i].rigs.length !== rigWorld.rigs.length) throw damaged("a rig is missing");
    rigWorld.rigs.forEach((rig, k) => {
      const owner = models.find((model) => model.skeleton === rig.skeleton) as ModelFrame;
      checkRig(rig, saved.stages[i].rigs[k], owner.name);
    });
    checkIds(saved.stages[i]);
    return orDamaged(() => rigWorld.planRestore(saved.stages[i]));
  });

  return () => {
    physics._restore(saved.physics);
    models.forEach((model, i) => model.restore(saved.models[i]));
    rigWorlds.forEach((rigWorld, i) => {
      restorers[i]();
      loadWords(rigWorld.world.channel.kernel, version, blocks[2 * i + 1], (archive) => rigWorld.serialize(archive));
      loadSolverState(rigWorld.world, version, blocks[2 * i]);
    });
    return saved;
  };
}

function checkModel(frame: ModelFrame, saved: SavedModel, rigWorlds: readonly RigWorld[]): void {
  const { name } = frame;
  const present = frame.save(rigWorlds);
  const lists = ["morphWeights", "ikSolverStates", "rigidBodyStates", "takenStates"] as const;
  if (saved.fingerprint !== present.fingerprint) throw foreign(`the model ${name} has other bones`);
  if (saved.stages.join() !== present.stages.join())
    throw foreign(`the model ${name} was created with other physics options`);
  if (lists.some((list) => saved[list].length !== present[list].length))
    throw foreign(`the model ${name} has other morphs, IK chains or bodies`);
  if (saved.bones.some(({ index }) => index >= frame.skeleton.def.bones.length)) throw damaged("a bone is missing");
}

function checkRig(rig: Rig, saved: SavedRig, name: string): void {
  const present = rig.save();
  if (saved.fingerprint !== present.fingerprint)
    throw foreign(`the model ${name} has other bodies or joints, or another size beside those in its world`);
  if (saved.garments.length !== present.garments.length)
    throw foreign(`the model ${name} had ${counted(saved.garments, "garment")}, and has ${present.garments.length}`);
  if (saved.garments.some(({ fingerprint }, i) => fingerprint !== present.garments[i].fingerprint))
    throw foreign(`the model ${name} has other garments`);
  const outline = ({ parts, responses }: SavedRig, roles: SavedRig["roles"]): string =>
    [parts.bodies, parts.colliders, parts.joints, responses].map(({ length }) => length).join() +
    roles.map((role) => role === "anchor").join();
  if (
    [saved.roles, saved.nextRoles ?? saved.roles].some(
      (roles) => outline(saved, roles) !== outline(present, present.roles),
    )
  )
    throw damaged("a rig does not match its own description");
}

function checkIds({ rigs, scenery: { ground } }: SavedRigWorld): void {
  const lists = [
    [...rigs.flatMap(({ parts }) => parts.bodies), ground?.body],
    [...rigs.flatMap(({ parts }) => parts.colliders), ground?.collider],
    rigs.flatMap(({ parts }) => parts.joints),
    rigs.flatMap(({ garments }) => garments.map(({ cloth }) => cloth)),
  ];
  if (lists.some((ids) => new Set(ids).size < ids.length)) throw damaged("two things have the same id");
}

function orDamaged<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw damaged(messageOf(cause).replace(/\.$/, ""), cause);
  }
}

function foreign(reason: string): Error {
  return new Error(`The snapshot is of another scene: ${reason}.`);
}

function counted({ length }: readonly unknown[], noun: string): string {
  return `${length} ${noun}${length === 1 ? "" : "s"}`;
}
