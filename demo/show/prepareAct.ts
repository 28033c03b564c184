import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { loadModel } from "../files/loadModel.js";
import { loadMotion } from "../files/loadMotion.js";
import { loadMusic, type Music } from "../files/loadMusic.js";
import type { Progress } from "../files/Progress.js";
import { Dancer } from "./Dancer.js";
import { PLACES } from "./formation.js";
import type { Programme } from "./Programme.js";

/** A programme with its files loaded. */
export interface Act {
  readonly programme: Programme;
  readonly dancers: readonly Dancer[];
  readonly missingTextures: readonly string[];
  readonly motion: MmdAnimation;
  readonly camera: MmdAnimation | undefined;
  readonly music: Music | undefined;
}

/** Loads what the last act does not have already. The scene is not touched, and a failure leaves nothing behind. */
export async function prepareAct(
  scene: Scene,
  programme: Programme,
  last: Act | undefined,
  progress: Progress,
): Promise<Act> {
  const keeps = (...keys: (keyof Programme)[]): Act | undefined =>
    keys.every((key) => programme[key] === last?.programme[key]) ? last : undefined;

  progress("Loading…");
  const motion =
    keeps("motion", "face")?.motion ?? (await loadMotion(scene, programme.motion.file, programme.face?.file));
  const camera = keeps("camera")?.camera ?? (programme.camera && (await loadMotion(scene, programme.camera.file)));
  const music = keeps("music")?.music ?? (programme.music && (await loadMusic(programme.music.file)));
  const dancers = keeps("model")?.dancers.slice(0, programme.dancers) ?? [];
  let missingTextures = keeps("model")?.missingTextures ?? [];

  const task = `Loading ${programme.model.file.name}`;
  const kept = dancers.length;
  const tell = (share: number): void => progress(task, (dancers.length - kept + share) / (programme.dancers - kept));
  try {
    while (dancers.length < programme.dancers) {
      tell(0);
      const loaded = await loadModel(scene, programme.model, tell);
      dancers.push(new Dancer(loaded.assets, PLACES[dancers.length]));
      missingTextures = loaded.missingTextures;
    }
  } catch (error) {
    disposeAct({ dancers, music }, last);
    throw error;
  }
  return { programme, dancers, missingTextures, motion, camera, music };
}

/** Frees what an act does not share with the one that stays. */
export function disposeAct({ dancers, music }: Pick<Act, "dancers" | "music">, staying: Act | undefined): void {
  for (const dancer of dancers) if (!staying?.dancers.includes(dancer)) dancer.dispose();
  if (music !== staying?.music) music?.dispose();
}
