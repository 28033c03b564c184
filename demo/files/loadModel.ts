import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "babylon-mmd/esm/Loader/mmdOutlineRenderer.js";
import "babylon-mmd/esm/Loader/Optimized/bpmxLoader.js";
import type { PmxObject } from "babylon-mmd/esm/Loader/Parser/pmxObject.js";
import "babylon-mmd/esm/Loader/pmdLoader.js";
import "babylon-mmd/esm/Loader/pmxLoader.js";
import { RegisterDxBmpTextureLoader } from "babylon-mmd/esm/Loader/registerDxBmpTextureLoader.js";
import { parsePmx21 } from "../../scenes/harness/parsePmx21.js";
import "yuremono/readers";
import { unreadable } from "./FileError.js";
import type { Item } from "./findItems.js";
import { checkSize } from "./limits.js";
import { LocalMaterialBuilder, type LostTextures } from "./LocalMaterialBuilder.js";
import { extensionOf } from "./paths.js";

// Browsers ignore the alpha of a BMP file, and MMD does not.
RegisterDxBmpTextureLoader();
// With a stand-in, a damaged image fails a second time, which babylon-mmd's loader does not expect.
EngineStore.UseFallbackTexture = false;

/** The file of each root mesh that came from a PMX 2.1. */
export const parsedFiles = new WeakMap<object, PmxObject | undefined>();

export interface LoadedModel {
  /** Not yet in the scene. Its first mesh is the model's root. */
  readonly assets: AssetContainer;
  readonly lostTextures: LostTextures;
}

/** @param onProgress Takes the share that is done. */
export async function loadModel(scene: Scene, item: Item, onProgress: (share: number) => void): Promise<LoadedModel> {
  const { file } = item;
  checkSize(file);
  const materialBuilder = new LocalMaterialBuilder(item);
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const pmx = await parsePmx21(bytes);
    const assets = await LoadAssetContainerAsync(bytes, scene, {
      pluginExtension: extensionOf(file.name),
      pluginOptions: { mmdmodel: { materialBuilder } },
      onProgress: ({ loaded, total }) => onProgress(loaded / (total || 1)),
    });
    parsedFiles.set(assets.meshes[0], pmx);
    return { assets, lostTextures: materialBuilder.lostTextures };
  } catch (cause) {
    throw unreadable(file, "model", cause);
  }
}
