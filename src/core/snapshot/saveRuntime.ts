import { packParts } from "../../solver/snapshot/parts.js";
import type { Timeline } from "../frame/Timeline.js";
import { saveLinks } from "../outside/savedLinks.js";
import { saveRigWorld } from "../rig/savedRigWorld.js";
import { type SavedRuntime, type SnapshotSource, layoutOf, rigWorldsOf } from "./savedRuntime.js";

/** Takes a snapshot between frames. All of the state is that at the call, though the solvers' part arrives later. */
export async function saveRuntime(
  { modelList, physics, speedMonitor }: SnapshotSource,
  { frameTime, timeScale, isPlaying }: Pick<Timeline, "frameTime" | "timeScale" | "isPlaying">,
): Promise<Uint8Array<ArrayBuffer>> {
  const models = modelList.modelFrames;
  const rigWorlds = rigWorldsOf(models);
  const layout = layoutOf(rigWorlds);
  const known = {
    physics: physics.save(),
    frameTime,
    timeScale,
    isPlaying,
    playbackSpeed: speedMonitor.save(),
    leaps: { ...modelList.leaps },
    models: models.map((model) => model.save(rigWorlds)),
    outsideParents: saveLinks(modelList),
  };
  const worlds = await Promise.all(rigWorlds.map(saveRigWorld));
  const durable: SavedRuntime = { ...known, worlds: worlds.map(({ durable }) => durable) };
  return packParts("runtime", { durable, exact: worlds.map(({ exact }) => exact) }, layout);
}
