// Models and motions loaded for three.js through three-stdlib's own loader, without a screen.
import { type AnimationClip, MeshBasicMaterial, type SkinnedMesh } from "three";
import { MMDLoader } from "three-stdlib";

interface ParsedModel {
  readonly materials: readonly { readonly name?: string }[];
}

/** The parts of `MMDLoader` that take bytes. Its public methods take only URLs. */
interface LoaderParts {
  _getParser(): Record<"parsePmx" | "parsePmd" | "parseVmd", (bytes: ArrayBuffer, mirrors: boolean) => unknown>;
  readonly meshBuilder: {
    readonly materialBuilder: { build(data: ParsedModel): MeshBasicMaterial[] };
    build(data: unknown): SkinnedMesh;
  };
  readonly animationBuilder: { build(data: unknown, mesh: SkinnedMesh): AnimationClip };
}

/** Loads a model with plain materials, since its textures would need a document. */
export function loadThreeMesh(bytes: Uint8Array, extension = ".pmx"): SkinnedMesh {
  const loader = new MMDLoader() as unknown as LoaderParts;
  loader.meshBuilder.materialBuilder.build = ({ materials }) =>
    materials.map(({ name = "" }) => new MeshBasicMaterial({ name }));
  const parser = loader._getParser();
  return loader.meshBuilder.build(parser[extension === ".pmd" ? "parsePmd" : "parsePmx"](bufferOf(bytes), true));
}

export function loadThreeClip(bytes: Uint8Array, mesh: SkinnedMesh): AnimationClip {
  const loader = new MMDLoader() as unknown as LoaderParts;
  return loader.animationBuilder.build(loader._getParser().parseVmd(bufferOf(bytes), true), mesh);
}

/** Does what three.js's renderer does to a skinned mesh before it draws. */
export function prepareToDraw(mesh: SkinnedMesh): void {
  mesh.updateMatrixWorld();
  mesh.skeleton.update();
}

function bufferOf(bytes: Uint8Array): ArrayBuffer {
  return new Uint8Array(bytes).buffer;
}
