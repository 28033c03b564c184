import { RELIEF_SIZE, type SkinCapsule } from "../../../solver/ClothData.js";
import type { CloudPointer } from "../../../wasm/exports.generated.js";
import { TaperedCapsule } from "../../../wasm/records.generated.js";
import type { Workspace } from "../../../wasm/Workspace.js";
import type { BoneDef } from "../../skeleton/SkeletonDef.js";
import { type Triangles, lendSurface } from "../Triangles.js";

export interface SkinFit extends Pick<SkinCapsule, "rest" | "insets"> {
  /** The capsule that goes through the skin, before it is grown to hold all of that. */
  readonly shape: TaperedCapsule;
}

/** Points on the skin of a model's body, bone by bone. They lie in a workspace. See assembly/garment/plan/body. */
export class SkinSamples {
  readonly #space: Workspace;
  /** For each bone, the address of its cloud of points, or 0. */
  readonly #clouds: Int32Array;

  /** @param isSwung For each bone, whether physics moves it. Those get no points. */
  constructor(space: Workspace, surface: readonly Triangles[], bones: readonly BoneDef[], isSwung: Uint8Array) {
    const parents = space.lend(new Int32Array(bones.map(({ parent }) => parent)));
    this.#space = space;
    this.#clouds = space.collect(Int32Array, (clouds) =>
      space.exports.sampleSkin(lendSurface(space, surface), space.lend(isSwung), parents, clouds),
    );
  }

  /** Whether a bone has skin of its own. A small one's, such as a finger's, is its parent's. */
  has(bone: number): boolean {
    return this.#clouds[bone] !== 0;
  }

  /** Fits a capsule to a bone's skin, and carves the skin's relief into it. Ask once for each bone. */
  fit(bone: number): SkinFit {
    const space = this.#space;
    const insets = space.list();
    const capsules = space.collectRecords(TaperedCapsule, (capsules) =>
      space.run("fitSkin", this.#clouds[bone] as CloudPointer, RELIEF_SIZE, capsules, insets),
    );
    return { shape: capsules.at(0), rest: capsules.at(1), insets: space.take(Float32Array, insets) };
  }
}
