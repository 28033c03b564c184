import type { Model } from "../frame/Model.js";
import type { ModelList } from "../frame/ModelList.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { SceneryList } from "../scenery/SceneryList.js";

/**
 * Lists all that a replay takes from the app, as values to compare one by one. Checkpoints hold while the list stays the
 * same. It samples frame 0 first, so that whatever the timeline drives is listed with one value at any time.
 */
export function listInputs(
  modelList: ModelList,
  physics: PhysicsSettings,
  scenery: SceneryList,
  timeScale: number,
): unknown[] {
  for (const model of modelList.models) model.sampleMotion(0);
  modelList.sampleAnimatables(0);
  return [
    JSON.stringify(physics.save()),
    timeScale,
    ...scenery.all.flatMap(({ inputs }) => inputs),
    ...modelList.animatables.flatMap((each) => [each, each.currentAnimation, each.animationFrameTimeDuration]),
    ...modelList.models.flatMap(listModel),
  ];
}

function listModel(model: Model): unknown[] {
  const { host, skeleton, morphs, ikSolverStates, rigidBodyStates, physics } = model;
  // A bone that has merely been read is saved too.
  const movedBones = host.saveBones().filter(({ index, position, rotation, scaling }) => {
    const rest = [...skeleton.def.bones[index].offset, 0, 0, 0, 1, 1, 1, 1];
    return [...position, ...rotation, ...scaling].some((value, i) => value !== rest[i]);
  });
  return [
    model,
    model.motion,
    model.isPaused && model.evaluator.matrices.join(),
    model.input.restVersion,
    model.poseHooks.entries,
    model.postSwapHooks.entries,
    JSON.stringify([Array.from(host.readRoot()), movedBones, morphs.save()]),
    ikSolverStates.join(),
    rigidBodyStates.join(),
    ...model.clips.settings,
    ...model.outsideParents.links.flatMap(({ bone, parent, parentBone }) => [bone, parent, parentBone]),
    ...(physics?.ownRigs.flatMap((rig) => [rig, rig.tuning.inputs]) ?? []),
    ...model.gazes.flatMap(({ settings }) => settings),
    ...(physics?.rig.attachments.flatMap(({ settings }) => settings) ?? []),
  ];
}
