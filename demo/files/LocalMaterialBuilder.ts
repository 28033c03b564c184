import type { Texture } from "@babylonjs/core/Materials/Textures/texture.js";
import { MmdAsyncTextureLoader } from "babylon-mmd/esm/Loader/mmdAsyncTextureLoader.js";
import { MmdStandardMaterialBuilder } from "babylon-mmd/esm/Loader/mmdStandardMaterialBuilder.js";
import { ObjectUniqueIdProvider } from "babylon-mmd/esm/Loader/objectUniqueIdProvider.js";
import type { Item } from "./findItems.js";
import { findTexture } from "./findTexture.js";
import { LARGEST_FILE } from "./limits.js";

/** The textures that a model goes without, by the paths that it gives. */
export type LostTextures = Readonly<Record<"missing" | "unreadable", string[]>>;

class LocalTextureLoader extends MmdAsyncTextureLoader {
  readonly lost: LostTextures = { missing: [], unreadable: [] };
  readonly #model: Item;

  constructor(model: Item) {
    super();
    this.#model = model;
  }

  override async loadTextureAsync(
    ...request: Parameters<MmdAsyncTextureLoader["loadTextureAsync"]>
  ): Promise<Texture | null> {
    const [id, , path, ...rest] = request;
    // A number stands for one of MMD's own toon ramps, which babylon-mmd has built in.
    if (typeof path === "number") return super.loadTextureAsync(...request);
    const image = findTexture(path, this.#model.file, this.#model.batch.images);
    let texture: Texture | null = null;
    if (image && image.size <= LARGEST_FILE) {
      // Babylon shares textures by name: among the copies of one model, but not with another's namesake.
      const name = `${ObjectUniqueIdProvider.GetId(image)}/${image.name}`;
      texture = await this.loadTextureFromBufferAsync(id, name, image, ...rest);
    }
    if (!texture) this.lost[image ? "unreadable" : "missing"].push(path);
    return texture;
  }
}

/** Builds the standard materials from the images that came with a model. It never fetches a path. */
export class LocalMaterialBuilder extends MmdStandardMaterialBuilder {
  protected override readonly _textureLoader: LocalTextureLoader;

  constructor(model: Item) {
    super();
    this._textureLoader = new LocalTextureLoader(model);
  }

  get lostTextures(): LostTextures {
    return this._textureLoader.lost;
  }
}
