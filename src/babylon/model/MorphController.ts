import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdMaterialProxyConstructor } from "babylon-mmd/esm/Runtime/IMmdMaterialProxy.js";
import { MmdMorphControllerBase } from "babylon-mmd/esm/Runtime/mmdMorphControllerBase.js";
import { MorphType } from "../../mmd/pmx.js";
import { membersOf } from "../../mmd/describeSkeleton.js";
import type { MorphShape } from "../../core/gaze/eyeClosure.js";
import type { MorphWeights } from "../../core/skeleton/MorphWeights.js";
import { neverProxy } from "../../support/reactivity.js";
import { activeMorphsOf, shareMorphWeights } from "../privates.js";
import { completeTargets, fitShaderToTargets } from "./morphManagers.js";

/** What one morph's weight reaches, and what reaches it. */
interface Wiring {
  /** The vertex and UV morphs that it drives. */
  readonly meshMorphs: number[];
  drivesMaterials: boolean;
  /** The morph's own targets, if it is a vertex or UV morph. */
  readonly targets: readonly MorphTarget[];
  /** The morphs whose weights add up to the influence of `targets`. */
  readonly drivers: { readonly morph: number; readonly ratio: number }[];
}

/**
 * babylon-mmd's morph controller, over the core's `MorphWeights`, and made to touch only what has changed. Vertex and
 * UV morphs go straight to their targets, and material morphs through the base class.
 */
export class MorphController extends MmdMorphControllerBase {
  static {
    neverProxy(this);
  }

  readonly #weights: MorphWeights;
  /** The meshes that have morph targets. */
  readonly #meshes: readonly Mesh[];
  readonly #wiring: readonly Wiring[];
  /** The weights that the meshes and materials show. */
  readonly #applied: Float32Array;
  /** The morphs that have been set since, each once: the first `#changeCount` of `#changes`. */
  readonly #changes: Int32Array;
  #changeCount = 0;
  readonly #isListed: Uint8Array;
  #meshesByTarget: ReadonlyMap<MorphTarget, Mesh> | undefined;

  constructor(
    metadata: MmdModelMetadata,
    materialProxy: IMmdMaterialProxyConstructor<Material> | null,
    weights: MorphWeights,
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
    this.#weights = weights;
    this.#meshes = meshes.filter((mesh) => mesh.morphTargetManager);
    this.#wiring = wire(morphs, materialProxy !== null);
    this.#applied = new Float32Array(morphs.length);
    this.#changes = new Int32Array(morphs.length);
    this.#isListed = new Uint8Array(morphs.length);
    shareMorphWeights(this, weights.values);
    weights.onChange = (morph) => this.#noteChange(morph);
  }

  override setMorphWeight(morphName: string, weight: number): void {
    const indices = this.getMorphIndices(morphName);
    for (let i = 0; indices && i < indices.length; i++) this.setMorphWeightFromIndex(indices[i], weight);
  }

  /** Sets a morph's weight. One that is not finite counts as 0. */
  override setMorphWeightFromIndex(morphIndex: number, weight: number): void {
    this.#weights.set(morphIndex, weight);
  }

  override resetMorphWeights(): void {
    this.#weights.reset();
  }

  /** @internal Returns the morph targets that a morph drives, itself or as a group. */
  targetsOf(morph: number): MorphTarget[] {
    return this.#wiring[morph].meshMorphs.flatMap((member) => this.#wiring[member].targets);
  }

  /** Shows the present weights on the meshes and materials. */
  override update(): void {
    if (this.#weights.hasChanges) this.applyChanges();
    this.fitShaders();
  }

  /** @internal Makes the next draw show all targets that have an influence, even those that an app has set itself. */
  fitShaders(): void {
    for (let i = 0; i < this.#meshes.length; i++) fitShaderToTargets(this.#meshes[i]);
  }

  /** @internal Gives the targets and materials the weights that have changed. */
  applyChanges(): void {
    this.#weights.hasChanges = false;
    const weights = this.#weights.values;
    let hasMaterialChanges = false;
    while (this.#changeCount > 0) {
      const morph = this.#changes[--this.#changeCount];
      this.#isListed[morph] = 0;
      if (weights[morph] === this.#applied[morph]) continue;
      if (this.#applied[morph] === 0) this.#meshes.forEach(completeTargets);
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

  /** @internal Returns what a morph does to the meshes' positions, as far as Babylon still has them. */
  shapesOf(morph: number): MorphShape[] {
    return this.#wiring[morph].meshMorphs.flatMap((member) => {
      const { targets, drivers } = this.#wiring[member];
      const ratio = drivers.find((driver) => driver.morph === morph)?.ratio ?? 0;
      return targets.flatMap((target) => {
        const base = this.#meshOf(target)?.getVerticesData("position");
        const moved = target.getPositions();
        return base && moved ? [{ base, moved, ratio }] : [];
      });
    });
  }

  protected override _resetBoneMorph(): void {
    // The core's MorphWeights moves the bones.
  }

  protected override _applyBoneMorph(): void {
    // The core's MorphWeights moves the bones.
  }

  #meshOf(target: MorphTarget): Mesh | undefined {
    this.#meshesByTarget ??= new Map(
      this.#meshes.flatMap((mesh) => {
        const manager = mesh.morphTargetManager;
        return manager
          ? Array.from({ length: manager.numTargets }, (_, i) => [manager.getTarget(i), mesh] as const)
          : [];
      }),
    );
    return this.#meshesByTarget.get(target);
  }

  #noteChange(morph: number): void {
    if (!this.#isListed[morph]) this.#changes[this.#changeCount++] = morph;
    this.#isListed[morph] = 1;
    // Material morphs apply in the order in which they became active, which shows where one adds and one multiplies.
    if (this.#wiring[morph].drivesMaterials) activeMorphsOf(this).add(this.morphs[morph].name);
  }

  #applyToMesh(morph: number): void {
    const { targets, drivers } = this.#wiring[morph];
    let influence = 0;
    for (let i = 0; i < drivers.length; i++) influence += this.#weights.values[drivers[i].morph] * drivers[i].ratio;
    for (let i = 0; i < targets.length; i++) targets[i].influence = influence;
  }
}

function wire(morphs: readonly MmdModelMetadata.Morph[], hasMaterials: boolean): Wiring[] {
  const wiring = morphs.map((morph): Wiring => ({
    meshMorphs: [],
    drivesMaterials: false,
    targets: "morphTargets" in morph ? morph.morphTargets : [],
    drivers: [],
  }));
  wiring.forEach((wires, morph) => {
    membersOf(morphs, morph).forEach(({ index, ratio }) => {
      wires.drivesMaterials ||= hasMaterials && morphs[index].type === MorphType.material;
      if (wiring[index].targets.length === 0) return;
      wires.meshMorphs.push(index);
      wiring[index].drivers.push({ morph, ratio });
    });
  });
  return wiring;
}
