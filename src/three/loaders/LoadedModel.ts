import type { SkinnedMesh } from "three";
import type { PmxModel } from "../../mmd/PmxModel.js";
import type { Vec3 } from "../../support/tuples.js";

/** A model as either loader has left it, with its file's data back in MMD's axes. */
export interface LoadedModel {
  readonly name: string;
  readonly mesh: SkinnedMesh;
  readonly pmx: PmxModel;
  /** Where each bone lies at rest, in model space. */
  readonly bonePositions: readonly Vec3[];
  /** Where each triangle has the corners that are the first, third and second in the file, as a garment takes them. */
  readonly cornerOrder: readonly [number, number, number];
}
