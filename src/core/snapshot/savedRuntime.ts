// The top of a runtime's snapshot. Users keep the durable part, so each name in it belongs to the format.
import { finite, optional, savedRecord } from "../../solver/snapshot/checks.js";
import * as is from "../../support/checks.js";
import type { ModelFrame } from "../frame/ModelFrame.js";
import type { ModelList, PendingLeaps } from "../frame/ModelList.js";
import type { PlaybackSpeedMonitor, SavedPlaybackSpeed } from "../frame/PlaybackSpeedMonitor.js";
import { type SavedModel, checkSavedModel } from "../frame/savedModel.js";
import { type SavedLink, checkSavedLinks } from "../outside/savedLinks.js";
import type { PhysicsSettings } from "../PhysicsSettings.js";
import type { RigWorld } from "../rig/RigWorld.js";
import { type SavedPhysics, checkSavedPhysics } from "../savedPhysics.js";

/** The parts of a runtime that a snapshot saves and restores, apart from the timeline. */
export interface SnapshotSource {
  readonly modelList: ModelList;
  readonly physics: PhysicsSettings;
  readonly speedMonitor: PlaybackSpeedMonitor;
}

export interface SavedRuntime {
  readonly physics: SavedPhysics;
  readonly frameTime: number;
  readonly timeScale: number;
  readonly isPlaying: boolean;
  readonly playbackSpeed: SavedPlaybackSpeed;
  readonly leaps?: PendingLeaps;
  readonly models: readonly SavedModel[];
  readonly outsideParents?: readonly SavedLink[];
  /** In the order of `rigWorldsOf`. Each is checked against the world that it is to be restored in. */
  readonly worlds: readonly unknown[];
}

export const checkSavedRuntime = savedRecord<SavedRuntime>({
  physics: checkSavedPhysics,
  frameTime: finite,
  timeScale: finite,
  isPlaying: is.flag,
  playbackSpeed: savedRecord<SavedPlaybackSpeed>({ frameTime: finite, speed: finite }),
  leaps: optional(savedRecord<PendingLeaps>({ unsampled: is.upToInfinity, sampled: is.upToInfinity })),
  models: is.listOf(checkSavedModel),
  outsideParents: optional(checkSavedLinks),
  worlds: is.listOf(is.anything),
});

/** Returns the models' worlds in the order in which the models first name them, which does not depend on `worldId`. */
export function rigWorldsOf(models: readonly ModelFrame[]): RigWorld[] {
  return [...new Set(models.flatMap((model) => model.rigWorlds))];
}

/** Names what an exact part depends on beside the kernel: how each garment has been laid out as particles. */
export function layoutOf(rigWorlds: readonly RigWorld[]): string {
  return rigWorlds
    .flatMap(({ rigs }) => rigs.flatMap(({ attachments }) => attachments.map(({ layout }) => layout)))
    .join();
}
