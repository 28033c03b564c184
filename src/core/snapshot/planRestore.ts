import { DEFAULT_PROFILE } from "../../solver/profiles.js";
import { withLength } from "../../solver/snapshot/checks.js";
import { type Snapshot, unpackSnapshot } from "../../solver/snapshot/container.js";
import { counted, foreign, migrated, orDamaged } from "../../solver/snapshot/errors.js";
import { type Parts, partsOf } from "../../solver/snapshot/parts.js";
import * as is from "../../support/checks.js";
import type { ModelFrame } from "../frame/ModelFrame.js";
import { checkSameModel } from "../frame/savedModel.js";
import { planLinks } from "../outside/savedLinks.js";
import type { Rig } from "../rig/Rig.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { planRigWorld } from "../rig/savedRigWorld.js";
import { migrateRigWorld, migrateRuntime } from "./format1/migrateRuntime.js";
import { type SavedRuntime, type SnapshotSource, checkSavedRuntime, layoutOf, rigWorldsOf } from "./savedRuntime.js";

/** A snapshot of any format, as one of the present format. */
interface OpenedRuntime {
  readonly saved: SavedRuntime;
  /** Returns the parts of a world, not yet checked. The models must have been found to be the saved ones. */
  readonly readWorld: (index: number) => Parts<unknown, unknown>;
}

/**
 * Checks a snapshot against the models, and returns the function that gives them its state. That one cannot fail.
 * It leaves the timeline to its caller, and runs none of the app's listeners.
 */
export function planRestore(
  bytes: Uint8Array | ArrayBuffer,
  { modelList, physics, speedMonitor }: SnapshotSource,
): () => SavedRuntime {
  const models = modelList.modelFrames;
  const snapshot = unpackSnapshot("runtime", bytes);
  const rigWorlds = rigWorldsOf(models);
  const nameOf = (rig: Rig): string => (models.find(({ skeleton }) => skeleton === rig.skeleton) as ModelFrame).name;
  const { saved, readWorld } = orDamaged(() => open(snapshot, rigWorlds, nameOf));
  const { profile = DEFAULT_PROFILE } = saved.physics;
  if (profile !== physics.profile)
    throw foreign(`it was taken with the profile "${profile}", and this runtime has "${physics.profile}"`);
  if (saved.models.length !== models.length)
    throw foreign(`it has ${counted(saved.models, "model")}, and this runtime has ${models.length}`);
  models.forEach((model, i) =>
    checkSameModel(model.name, model.skeleton.def.bones.length, model.save(rigWorlds), saved.models[i]),
  );
  modelList.models.forEach(({ clips }, i) => clips.checkSaved(saved.models[i].clips ?? []));
  const restoreLinks = orDamaged(() => saved.outsideParents && planLinks(modelList, saved.outsideParents));
  const restorers = orDamaged(() => {
    withLength("runtime.worlds", saved.worlds, rigWorlds.length);
    return rigWorlds.map((rigWorld, i) => planRigWorld(rigWorld, readWorld(i), nameOf));
  });

  return () => {
    physics.restore(saved.physics);
    speedMonitor.restore(saved.playbackSpeed);
    Object.assign(modelList.leaps, saved.leaps ?? { unsampled: 0, sampled: 0 });
    models.forEach((model, i) => model.restore(saved.models[i]));
    restoreLinks?.();
    for (const restore of restorers) restore();
    for (const { environment } of rigWorlds) environment.finishRestore();
    return saved;
  };
}

function open(snapshot: Snapshot, rigWorlds: readonly RigWorld[], nameOf: (rig: Rig) => string): OpenedRuntime {
  if (snapshot.version === 1) {
    return {
      saved: checkSavedRuntime(
        "runtime",
        migrated(() => migrateRuntime(snapshot)),
      ),
      readWorld: (i) => ({
        durable: migrated(() => migrateRigWorld(snapshot, i, rigWorlds[i].rigs, nameOf)),
        exact: undefined,
      }),
    };
  }
  const { durable, exact = [] } = partsOf(snapshot.content, layoutOf(rigWorlds));
  const saved = checkSavedRuntime("runtime", durable as SavedRuntime);
  const exactWorlds = is.listOf(is.anything)("exact", exact as unknown[]);
  return { saved, readWorld: (i) => ({ durable: saved.worlds[i], exact: exactWorlds[i] }) };
}
