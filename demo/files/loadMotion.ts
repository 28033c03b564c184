import type { Scene } from "@babylonjs/core/scene.js";
import { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { VmdLoader } from "babylon-mmd/esm/Loader/vmdLoader.js";
import { VpdLoader } from "babylon-mmd/esm/Loader/vpdLoader.js";
import "yuremono/readers";
import { unreadable } from "./FileError.js";
import { formatOf } from "./formats.js";
import { readPose } from "./readPose.js";

/** @param faceFile Its morphs take the place of the motion's own of the same names. */
export async function loadMotion(scene: Scene, file: File, faceFile?: File): Promise<MmdAnimation> {
  const motion = await loadKeys(scene, file);
  if (!faceFile) return motion;
  const face = await loadKeys(scene, faceFile);
  const morphs = new Map([...motion.morphTracks, ...face.morphTracks].map((track) => [track.name, track]));
  const { name, boneTracks, movableBoneTracks, propertyTrack, cameraTrack } = motion;
  return new MmdAnimation(name, boneTracks, movableBoneTracks, [...morphs.values()], propertyTrack, cameraTrack);
}

async function loadKeys(scene: Scene, file: File): Promise<MmdAnimation> {
  if (formatOf(file.name) === "vpd") return new VpdLoader(scene).loadFromVpdObject(file.name, await readPose(file));
  try {
    return await new VmdLoader(scene).loadFromBufferAsync(file.name, await file.arrayBuffer());
  } catch (cause) {
    throw unreadable(file, "motion", cause);
  }
}
