import { damaged, unpackSnapshot } from "../../physics/snapshot/container.js";
import { loadSolverState } from "../../physics/snapshot/solverState.js";
import { messageOf } from "../../support/text.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Rig } from "../rig/Rig.js";
import type { Stage } from "../rig/Stage.js";
import { loadWords } from "./archives.js";
import { type SavedModel, type SavedRig, type SavedRuntime, type SavedStage, checkSavedRuntime } from "./saved.js";
import { stagesOf } from "./saveRuntime.js";

/**
 * Checks a snapshot against the models, and returns the function that gives them its state. That one cannot fail.
 * It leaves the timeline to its caller, and runs none of the app's listeners.
 */
export function planRestore(
  snapshot: Uint8Array | ArrayBuffer,
  models: readonly MmdWorkerModel[],
  physics: PhysicsSettings,
): () => SavedRuntime {
  const { version, content, blocks } = unpackSnapshot("runtime", snapshot);
  const saved = orDamaged(() => checkSavedRuntime("runtime", content as SavedRuntime));
  const stages = stagesOf(models);
  if (saved.models.length !== models.length)
    throw foreign(`it has ${counted(saved.models, "model")}, and this runtime has ${models.length}`);
  models.forEach((model, i) => checkModel(model, saved.models[i], stages));
  if (saved.stages.length !== stages.length || blocks.length !== 2 * stages.length) throw damaged("a world is missing");
  const restorers = stages.map((stage, i) => {
    if (saved.stages[i].rigs.length !== stage.rigs.length) throw damaged("a rig is missing");
    stage.rigs.forEach((rig, k) => {
      const owner = models.find(({ _frame }) => _frame.skeleton === rig.skeleton) as MmdWorkerModel;
      checkRig(rig, saved.stages[i].rigs[k], owner._name);
    });
    checkIds(saved.stages[i]);
    return orDamaged(() => stage.planRestore(saved.stages[i]));
  });

  return () => {
    physics._restore(saved.physics);
    models.forEach((model, i) => model._frame.restore(saved.models[i]));
    stages.forEach((stage, i) => {
      restorers[i]();
      loadWords(stage.world.channel.kernel, version, blocks[2 * i + 1], (archive) => stage.transcribe(archive));
      loadSolverState(stage.world, version, blocks[2 * i]);
    });
    return saved;
  };
}

function checkModel({ _frame: frame, _name: name }: MmdWorkerModel, saved: SavedModel, stages: readonly Stage[]): void {
  const present = frame.save(stages);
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

function checkIds({ rigs, scenery: { ground } }: SavedStage): void {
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
