import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import type { Scene } from "@babylonjs/core/scene.js";
import "babylon-mmd/esm/Loader/mmdOutlineRenderer.js";
import "babylon-mmd/esm/Loader/Optimized/bpmxLoader.js";
import "babylon-mmd/esm/Loader/pmdLoader.js";
import "babylon-mmd/esm/Loader/pmxLoader.js";
import { RegisterDxBmpTextureLoader } from "babylon-mmd/esm/Loader/registerDxBmpTextureLoader.js";
import { LocalMaterialBuilder } from "./LocalMaterialBuilder.js";
import { extensionOf, folderOf } from "./paths.js";
import { unreadable } from "./unreadable.js";

// Browsers ignore the alpha of a BMP file, and MMD does not.
RegisterDxBmpTextureLoader();

export interface LoadedModel {
  readonly name: string;
  /** Not yet in the scene. Its first mesh is the model's root. */
  readonly assets: AssetContainer;
  readonly missingTextures: readonly string[];
}

/** @param referenceFiles What came with the model, its textures among them. */
export async function loadModel(scene: Scene, file: File, referenceFiles: readonly File[]): Promise<LoadedModel> {
  const materialBuilder = new LocalMaterialBuilder();
  try {
    const assets = await LoadAssetContainerAsync(new Uint8Array(await file.arrayBuffer()), scene, {
      rootUrl: folderOf(file),
      pluginExtension: extensionOf(file),
      pluginOptions: { mmdmodel: { materialBuilder, referenceFiles } },
    });
    return { name: file.name, assets, missingTextures: materialBuilder.missingTextures };
  } catch (cause) {
    throw unreadable(file, "model", cause);
  }
}
