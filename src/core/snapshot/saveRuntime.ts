import { packSnapshot } from "../../solver/snapshot/container.js";
import { saveSolverState } from "../../solver/snapshot/solverState.js";
import type { ModelFrame } from "../frame/ModelFrame.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { PlaybackSpeedMonitor } from "../frame/PlaybackSpeedMonitor.js";
import type { Timeline } from "../frame/Timeline.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { saveWords } from "./archives.js";
import type { SavedRuntime } from "./saved.js";

/** Call it between frames. All of the state is taken at the call, though the solvers' part arrives later. */
export async function saveRuntime(
  models: readonly ModelFrame[],
  physics: PhysicsSettings,
  { frameTime, timeScale, isPlaying }: Timeline,
  pace: PlaybackSpeedMonitor,
): Promise<Uint8Array<ArrayBuffer>> {
  const rigWorlds = rigWorldsOf(models);
  const savedModels = models.map((model) => model.save(rigWorlds));
  const known = { physics: physics._save(), frameTime, timeScale, isPlaying, pace: pace.save(), models: savedModels };
  const parts = await Promise.all(
    rigWorlds.map((rigWorld) => {
      const finish = rigWorld.save();
      const rigs = saveWords(rigWorld.world.channel.kernel, (archive) => rigWorld.serialize(archive));
      return saveSolverState(rigWorld.world, (solver) => ({ saved: finish(), blocks: [solver, rigs] }));
    }),
  );
  const content: SavedRuntime = { ...known, stages: parts.map(({ saved }) => saved) };
  return packSnapshot(
    "runtime",
    content,
    parts.flatMap(({ blocks }) => blocks),
  );
}

/** In the order in which the models first name them, which does not depend on their `worldId`. */
export function rigWorldsOf(models: readonly ModelFrame[]): RigWorld[] {
  return [...new Set(models.flatMap((model) => model.rigWorlds))];
}
