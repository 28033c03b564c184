import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdMaterialProxyConstructor } from "babylon-mmd/esm/Runtime/IMmdMaterialProxy.js";
import { MmdMorphControllerBase } from "babylon-mmd/esm/Runtime/mmdMorphControllerBase.js";
import { MorphType } from "../../mmd/pmx.js";
import { membersOf } from "../../mmd/describeSkeleton.js";
import type { Skeleton } from "../../core/skeleton/Skeleton.js";

/** What one morph's weight reaches, and what reaches it. */
interface Wiring {
  /** The vertex and UV morphs that it drives. */
  readonly meshMorphs: number[];
  drivesBones: boolean;
  drivesMaterials: boolean;
  /** For a vertex or UV morph: its targets, and the morphs whose weights add up to their influence. */
  readonly targets: readonly MorphTarget[];
  readonly drivers: { readonly morph: number; readonly ratio: number }[];
}

/**
 * babylon-mmd's morph controller, made to touch only what has changed. Bone morphs go to the kernel, vertex and UV
 * morphs straight to their targets, and material morphs through the base class.
 */
export class MorphController extends MmdMorphControllerBase {
  readonly #skeleton: Skeleton;
  readonly #wiring: readonly Wiring[];
  /** The weights that the meshes and materials show. */
  readonly #applied: Float32Array;
  /** The weights that overrides have replaced for this frame; NaN where there is none. */
  readonly #replaced: Float32Array;
  #hasChanges = false;
  #hasBoneChanges = false;
  #hasOverrides = false;
  #isDisposed = false;

  constructor(
    metadata: MmdModelMetadata,
    materialProxy: IMmdMaterialProxyConstructor<Material> | null,
    skeleton: Skeleton,
  ) {
    const { materials, meshes, morphs } = metadata;
    super(
      null,
      materials,
      meshes,
      materialProxy,
      morphs,
      meshes.flatMap((mesh) => mesh.morphTargetManager ?? []),
    );
    this.#skeleton = skeleton;
    this.#wiring = wire(morphs, materialProxy !== null);
    this.#applied = new Float32Array(morphs.length);
    this.#replaced = new Float32Array(morphs.length).fill(NaN);
  }

  override setMorphWeight(morphName: string, weight: number): void {
    const indices = this.getMorphIndices(morphName);
    for (let i = 0; indices && i < indices.length; i++) this.setMorphWeightFromIndex(indices[i], weight);
  }

  /** A weight that is not finite counts as 0. */
  override setMorphWeightFromIndex(morphIndex: number, weight: number): void {
    const value = Number.isFinite(weight) ? Math.fround(weight) : 0;
    this.#replaced[morphIndex] = NaN;
    if (this._morphWeights[morphIndex] === value || !this.#wiring[morphIndex]) return;
    this._morphWeights[morphIndex] = value;
    this.#hasChanges = true;
    // Material morphs apply in the order in which they became active, which shows where one adds and one multiplies.
    if (this.#wiring[morphIndex].drivesMaterials) this._activeMorphs.add(this._morphs[morphIndex].name);
    if (!this.#wiring[morphIndex].drivesBones || this.#isDisposed) return;
    this.#skeleton.kernel.exports.setMorphWeight(this.#skeleton.pointer, morphIndex, value);
    this.#hasBoneChanges = true;
  }

  override resetMorphWeights(): void {
    for (let morph = 0; morph < this.#wiring.length; morph++) this.setMorphWeightFromIndex(morph, 0);
  }

  /** Shows the present weights on the meshes and materials. */
  override update(): void {
    if (!this.#hasChanges) return;
    this.#hasChanges = false;
    const weights = this._morphWeights;
    let hasMaterialChanges = false;
    for (let morph = 0; morph < weights.length; morph++) {
      if (weights[morph] === this.#applied[morph]) continue;
      this.#applied[morph] = weights[morph];
      const { meshMorphs, drivesMaterials } = this.#wiring[morph];
      for (let i = 0; i < meshMorphs.length; i++) this.#applyToMesh(meshMorphs[i]);
      hasMaterialChanges ||= drivesMaterials;
    }
    if (!hasMaterialChanges) return;
    super.update();
    // The base class has set the targets of any group that it handled, from that group's weight alone.
    for (let morph = 0; morph < weights.length; morph++) this.#applyToMesh(morph);
  }

  /** @internal Passes changed bone morphs on to the skeleton, and says whether there were any. */
  updateBones(): boolean {
    if (!this.#hasBoneChanges) return false;
    this.#hasBoneChanges = false;
    this.#skeleton.kernel.exports.applyBoneMorphs(this.#skeleton.pointer);
    return true;
  }

  /** @internal Sets a weight until `endOverrides`. */
  overrideWeight(morphName: string, weight: number): void {
    const indices = this.getMorphIndices(morphName);
    for (let i = 0; indices && i < indices.length; i++) {
      const morph = indices[i];
      const original = Number.isNaN(this.#replaced[morph]) ? this._morphWeights[morph] : this.#replaced[morph];
      this.setMorphWeightFromIndex(morph, weight);
      this.#replaced[morph] = original;
      this.#hasOverrides = true;
    }
  }

  /** @internal */
  endOverrides(): void {
    if (!this.#hasOverrides) return;
    this.#hasOverrides = false;
    const replaced = this.#replaced;
    for (let morph = 0; morph < replaced.length; morph++)
      if (!Number.isNaN(replaced[morph])) this.setMorphWeightFromIndex(morph, replaced[morph]);
  }

  /** @internal As they are without overrides. */
  saveWeights(): number[] {
    return Array.from(this.#replaced, (weight, morph) => (Number.isNaN(weight) ? this._morphWeights[morph] : weight));
  }

  /** @internal */
  dispose(): void {
    this.#isDisposed = true;
  }

  protected override _resetBoneMorph(): void {
    // See updateBones.
  }

  protected override _applyBoneMorph(): void {
    // See updateBones.
  }

  #applyToMesh(morph: number): void {
    const { targets, drivers } = this.#wiring[morph];
    let influence = 0;
    for (let i = 0; i < drivers.length; i++) influence += this._morphWeights[drivers[i].morph] * drivers[i].ratio;
    for (let i = 0; i < targets.length; i++) targets[i].influence = influence;
  }
}

function wire(morphs: readonly MmdModelMetadata.Morph[], hasMaterials: boolean): Wiring[] {
  const wiring = morphs.map((morph): Wiring => ({
    meshMorphs: [],
    drivesBones: false,
    drivesMaterials: false,
    targets: "morphTargets" in morph ? morph.morphTargets : [],
    drivers: [],
  }));
  wiring.forEach((wires, morph) => {
    for (const { index, ratio } of membersOf(morphs, morph)) {
      wires.drivesBones ||= morphs[index].type === MorphType.bone;
      wires.drivesMaterials ||= hasMaterials && morphs[index].type === MorphType.material;
      if (wiring[index].targets.length === 0) continue;
      wires.meshMorphs.push(index);
      wiring[index].drivers.push({ morph, ratio });
    }
  });
  return wiring;
}
