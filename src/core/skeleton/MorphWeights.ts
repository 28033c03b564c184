import type { KernelSkeleton } from "./KernelSkeleton.js";

/**
 * The weights of a model's morphs, and the overrides that clips and hooks set for one frame. Bone morphs act on the skeleton from
 * here. Showing the other kinds on meshes and materials is the renderer's part.
 */
export class MorphWeights {
  /** One weight for each morph, overrides included. Write through `set`. */
  readonly values: Float32Array;
  readonly names: readonly string[];
  /** Hears of each weight that changes. The host sets it, to learn what it has to show. */
  onChange: ((morph: number) => void) | undefined;
  private readonly skeleton: KernelSkeleton;
  private readonly indicesByName = new Map<string, number[]>();
  /** For each morph, 1 if it moves bones, itself or as a group. */
  private readonly movesBones: Uint8Array;
  /** For each morph, the weight that an override has replaced, or NaN if it has none. */
  private readonly overridden: Float32Array;
  /** Whether `clearOverrides` has anything to do. */
  hasOverrides = false;
  /** Whether the weight of a bone morph has changed since `applyToBones`. */
  areBonesDirty = false;
  /** Whether any weight has changed since the host, which lowers this, last showed them. */
  hasChanges = false;

  constructor(skeleton: KernelSkeleton, names: readonly string[]) {
    this.values = new Float32Array(names.length);
    this.names = names;
    this.skeleton = skeleton;
    this.movesBones = new Uint8Array(names.length);
    this.overridden = new Float32Array(names.length).fill(NaN);
    for (const { morph } of skeleton.def.boneMorphs) this.movesBones[morph] = 1;
    names.forEach((name, morph) => {
      if (!this.indicesByName.get(name)?.push(morph)) this.indicesByName.set(name, [morph]);
    });
  }

  has(name: string): boolean {
    return this.indicesByName.has(name);
  }

  /** Returns the morphs with this name. */
  indicesOf(name: string): readonly number[] {
    return this.indicesByName.get(name) ?? [];
  }

  /** Returns the weight of the first morph with this name, or 0 if there is none. */
  weightOf(name: string): number {
    const indices = this.indicesByName.get(name);
    return indices ? this.values[indices[0]] : 0;
  }

  /** Sets a morph's weight, and ends any override of it. A weight that is not finite counts as 0. */
  set(morph: number, weight: number): void {
    const value = Number.isFinite(weight) ? Math.fround(weight) : 0;
    this.overridden[morph] = NaN;
    if (this.values[morph] === value || this.movesBones[morph] === undefined) return;
    this.values[morph] = value;
    this.hasChanges = true;
    this.onChange?.(morph);
    if (!this.movesBones[morph]) return;
    this.skeleton.kernel.exports.setMorphWeight(this.skeleton.pointer, morph, value);
    this.areBonesDirty = true;
  }

  /** Sets `morphs[i]` to `weights[sources[i]]` for each i. Few of a motion's weights change in any one frame. */
  setEach(morphs: readonly number[], sources: readonly number[], weights: Float32Array): void {
    const { values, hasOverrides } = this;
    for (let i = 0; i < morphs.length; i++)
      if (values[morphs[i]] !== weights[sources[i]] || hasOverrides) this.set(morphs[i], weights[sources[i]]);
  }

  reset(): void {
    for (let morph = 0; morph < this.values.length; morph++) this.set(morph, 0);
  }

  /** Sets the weight of every morph with this name, until `clearOverrides`. */
  override(name: string, weight: number): void {
    const indices = this.indicesByName.get(name);
    for (let i = 0; indices && i < indices.length; i++) this.overrideAt(indices[i], weight);
  }

  /** Sets one morph's weight, until `clearOverrides`. */
  overrideAt(morph: number, weight: number): void {
    const original = Number.isNaN(this.overridden[morph]) ? this.values[morph] : this.overridden[morph];
    this.set(morph, weight);
    this.overridden[morph] = original;
    this.hasOverrides = true;
  }

  isOverridden(morph: number): boolean {
    return !Number.isNaN(this.overridden[morph]);
  }

  clearOverrides(): void {
    if (!this.hasOverrides) return;
    this.hasOverrides = false;
    const overridden = this.overridden;
    for (let morph = 0; morph < overridden.length; morph++)
      if (!Number.isNaN(overridden[morph])) this.set(morph, overridden[morph]);
  }

  /** Passes the bone morphs on to the skeleton. */
  applyToBones(): void {
    this.areBonesDirty = false;
    this.skeleton.kernel.exports.applyBoneMorphs(this.skeleton.pointer);
  }

  /** Returns the weights as they are without overrides. */
  save(): number[] {
    return Array.from(this.overridden, (weight, morph) => (Number.isNaN(weight) ? this.values[morph] : weight));
  }

  restore(saved: readonly number[]): void {
    saved.forEach((weight, morph) => this.set(morph, weight));
  }

  /** Lets go of the skeleton, which is about to be freed. An app may still set weights afterwards. */
  dispose(): void {
    this.movesBones.fill(0);
  }
}
