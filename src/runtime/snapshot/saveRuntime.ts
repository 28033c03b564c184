import { packSnapshot } from "../../physics/snapshot/container.js";
import { saveSolverState } from "../../physics/snapshot/solverState.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { Pace } from "../playback/Pace.js";
import type { Timeline } from "../playback/Timeline.js";
import type { Stage } from "../rig/Stage.js";
import { saveWords } from "./archives.js";
import type { SavedRuntime } from "./saved.js";

/** Call it between frames. All of the state is taken at the call, though the solvers' part arrives later. */
export async function saveRuntime(
  models: readonly MmdWorkerModel[],
  physics: PhysicsSettings,
  { frameTime, timeScale, isPlaying }: Timeline,
  pace: Pace,
): Promise<Uint8Array<ArrayBuffer>> {
  const stages = stagesOf(models);
  const savedModels = models.map((model) => model._frame.save(stages));
  const known = { physics: physics._save(), frameTime, timeScale, isPlaying, pace: pace.save(), models: savedModels };
  const parts = await Promise.all(
    stages.map((stage) => {
      const finish = stage.save();
      const rigs = saveWords(stage.world.channel.kernel, (archive) => stage.transcribe(archive));
      return saveSolverState(stage.world, (solver) => ({ saved: finish(), blocks: [solver, rigs] }));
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
export function stagesOf(models: readonly MmdWorkerModel[]): Stage[] {
  return [...new Set(models.flatMap((model) => model._frame.stages))];
}
