import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { MmdAsyncTextureLoader } from "babylon-mmd/esm/Loader/mmdAsyncTextureLoader.js";
import { MmdStandardMaterialBuilder } from "babylon-mmd/esm/Loader/mmdStandardMaterialBuilder.js";

class LocalTextureLoader extends MmdAsyncTextureLoader {
  readonly missing = new Set<string>();

  override loadTextureAsync(
    ...request: Parameters<MmdAsyncTextureLoader["loadTextureAsync"]>
  ): Promise<Texture | null> {
    const [, , path] = request;
    // A number stands for one of MMD's own toon ramps, which babylon-mmd has built in.
    if (typeof path === "number") return super.loadTextureAsync(...request);
    this.missing.add(path);
    return Promise.resolve(null);
  }
}

/** Builds the standard materials, but notes a texture that did not come with the model instead of fetching its path. */
export class LocalMaterialBuilder extends MmdStandardMaterialBuilder {
  protected override readonly _textureLoader = new LocalTextureLoader();

  get missingTextures(): string[] {
    return [...this._textureLoader.missing];
  }
}
