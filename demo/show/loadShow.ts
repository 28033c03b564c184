import type { Scene } from "@babylonjs/core/scene.js";
import type { MmdAnimation } from "babylon-mmd/esm/Loader/Animation/mmdAnimation.js";
import { loadModel } from "../files/loadModel.js";
import type { LostTextures } from "../files/LocalMaterialBuilder.js";
import { loadMotion } from "../files/loadMotion.js";
import { loadMusic, type Music } from "../files/loadMusic.js";
import type { Progress } from "../files/Progress.js";
import { type YuremonoRunner, yuremonoRunner } from "../runtimes/yuremonoRunner.js";
import { Dancer } from "./Dancer.js";
import { placesOf } from "./formation.js";
import { type ShowSettings, isPaired } from "./ShowSettings.js";

/** A show's settings, with the files that they name loaded. */
export interface LoadedShow {
  readonly settings: ShowSettings;
  /** A runtime keeps its threading mode and its profile for life, so a change of either takes a new one. */
  readonly yuremono: YuremonoRunner;
  /** The runtime of the second dancer, while the profiles are side by side. */
  readonly twin: YuremonoRunner | undefined;
  readonly dancers: readonly Dancer[];
  readonly lostTextures: LostTextures;
  readonly motion: MmdAnimation;
  readonly camera: MmdAnimation | undefined;
  readonly music: Music | undefined;
}

/** Loads what `last` does not have already. The scene is not touched, and a failure leaves nothing behind. */
export async function loadShow(
  scene: Scene,
  settings: ShowSettings,
  last: LoadedShow | undefined,
  progress: Progress,
): Promise<LoadedShow> {
  const keeps = (...keys: (keyof ShowSettings)[]): LoadedShow | undefined =>
    keys.every((key) => settings[key] === last?.settings[key]) ? last : undefined;

  progress("Loading…");
  const motion =
    keeps("motion", "face")?.motion ?? (await loadMotion(scene, settings.motion.file, settings.face?.file));
  const camera = keeps("camera")?.camera ?? (settings.camera && (await loadMotion(scene, settings.camera.file)));
  const music = keeps("music")?.music ?? (settings.music && (await loadMusic(settings.music.file)));
  const count = placesOf(settings).length;
  const dancers = keeps("model")?.dancers.slice(0, count) ?? [];
  let lostTextures = keeps("model")?.lostTextures ?? { missing: [], unreadable: [] };

  const task = `Loading ${settings.model.file.name}`;
  const kept = dancers.length;
  const tell = (share: number): void => progress(task, (dancers.length - kept + share) / (count - kept));
  let twin: YuremonoRunner | undefined;
  try {
    while (dancers.length < count) {
      tell(0);
      const loaded = await loadModel(scene, settings.model, tell);
      dancers.push(new Dancer(loaded.assets));
      lostTextures = loaded.lostTextures;
    }
    const { threading } = settings;
    if (isPaired(settings))
      twin = keeps("threading")?.twin ?? (await yuremonoRunner(scene, { threading, profile: "mmd" }));
    const profile = settings.profile === "both" ? "babylon-mmd" : settings.profile;
    const yuremono = keeps("threading", "profile")?.yuremono ?? (await yuremonoRunner(scene, { threading, profile }));
    return { settings, yuremono, twin, dancers, lostTextures, motion, camera, music };
  } catch (error) {
    disposeLoaded({ dancers, music, twin }, last);
    throw error;
  }
}

/** Frees what a loaded show does not share with the one that stays. */
export function disposeLoaded(
  { dancers, music, yuremono, twin }: Pick<LoadedShow, "dancers" | "music"> & Partial<LoadedShow>,
  staying: LoadedShow | undefined,
): void {
  for (const dancer of dancers) if (!staying?.dancers.includes(dancer)) dancer.dispose();
  if (music !== staying?.music) music?.dispose();
  if (yuremono !== staying?.yuremono) yuremono?.runtime.dispose();
  if (twin !== staying?.twin) twin?.runtime.dispose();
}
