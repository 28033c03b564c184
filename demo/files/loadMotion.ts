import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { unreadable } from "./unreadable.js";

export async function loadMotion(scene: Scene, file: File): Promise<MmdAnimation> {
  let motion: MmdAnimation;
  try {
    motion = await new VmdLoader(scene).loadFromBufferAsync(file.name, await file.arrayBuffer());
  } catch (cause) {
    throw unreadable(file, "motion", cause);
  }
  if (motion.boneTracks.length + motion.movableBoneTracks.length + motion.morphTracks.length === 0)
    throw new Error(`“${file.name}” moves no bone and no morph. Is it a camera's motion?`);
  return motion;
}
