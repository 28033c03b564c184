import type { Object3D, SkinnedMesh } from "three";
import { describe } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import type { LoadedModel } from "./LoadedModel.js";
import { type MoeruPmx, readMoeru } from "./readMoeru.js";
import { type StdlibData, readStdlib } from "./readStdlib.js";

/** Tells the loaders apart by shape, and reads a model of either. It throws, with what it looked for, for anything else. */
export function readModel(source: unknown): LoadedModel {
  const loaded = readEither(source);
  const { name, mesh, pmx } = loaded;
  const bones = mesh.skeleton?.bones ?? [];
  if (bones.length < pmx.bones.length)
    throw new Error(`The skeleton has ${bones.length} bones, and the model ${quote(name)} needs ${pmx.bones.length}.`);
  const root = bones[pmx.bones.findIndex(({ parentBoneIndex }) => !pmx.bones[parentBoneIndex])];
  if (root && root.parent !== mesh)
    throw new Error(
      `The bones of ${quote(name)} are not children of its mesh. To copy a model, use SkeletonUtils.clone and not mesh.clone.`,
    );
  return loaded;
}

function readEither(source: unknown): LoadedModel {
  const { mesh, pmx } = (source ?? {}) as { mesh?: unknown; pmx?: MoeruPmx };
  if (isSkinnedMesh(mesh) && pmx) return readMoeru(mesh, pmx);
  const data = isSkinnedMesh(source) && (source.geometry.userData.MMD as StdlibData | undefined);
  if (data) return readStdlib(source, data);
  throw new TypeError(
    `createMmdModel found no MMD model in ${spell(source)}. It looked for a SkinnedMesh with geometry.userData.MMD, ` +
      "as three-stdlib's MMDLoader makes, and for an object with mesh and pmx, as @moeru/three-mmd's does: " +
      "pass that whole object, and not its mesh.",
  );
}

function isSkinnedMesh(value: unknown): value is SkinnedMesh {
  return !!(value as Partial<SkinnedMesh> | null | undefined)?.isSkinnedMesh;
}

function spell(source: unknown): string {
  const { isObject3D, type, name } = (source ?? {}) as Partial<Object3D>;
  if (!isObject3D) return describe(source);
  return name ? `the ${type} ${quote(name)}` : `this ${type}`;
}
