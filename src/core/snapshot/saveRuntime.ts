import { packParts } from "../../solver/snapshot/parts.js";
import type { ModelFrame } from "../frame/ModelFrame.js";
import type { PlaybackSpeedMonitor } from "../frame/PlaybackSpeedMonitor.js";
import type { Timeline } from "../frame/Timeline.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import { saveRigWorld } from "../rig/savedRigWorld.js";
import { type SavedRuntime, layoutOf, rigWorldsOf } from "./savedRuntime.js";

/** Takes a snapshot between frames. All of the state is that at the call, though the solvers' part arrives later. */
export async function saveRuntime(
  models: readonly ModelFrame[],
  physics: PhysicsSettings,
  { frameTime, timeScale, isPlaying }: Timeline,
  speedMonitor: PlaybackSpeedMonitor,
): Promise<Uint8Array<ArrayBuffer>> {
  const rigWorlds = rigWorldsOf(models);
  const layout = layoutOf(rigWorlds);
  const known = {
    physics: physics.save(),
    frameTime,
    timeScale,
    isPlaying,
    playbackSpeed: speedMonitor.save(),
    models: models.map((model) => model.save(rigWorlds)),
  };
  const worlds = await Promise.all(rigWorlds.map(saveRigWorld));
  const durable: SavedRuntime = { ...known, worlds: worlds.map(({ durable }) => durable) };
  return packParts("runtime", { durable, exact: worlds.map(({ exact }) => exact) }, layout);
}
