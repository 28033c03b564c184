import type { IkChainPointer, SkeletonPointer } from "../../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../../wasm/Kernel.js";
import { Span } from "../../wasm/Span.js";
import { Hierarchy } from "./Hierarchy.js";
import { findPhysicsReach } from "./findPhysicsReach.js";
import type { IkDef, SkeletonDef } from "./SkeletonDef.js";

/** The number of floats in a 4 × 4 matrix. */
export const MATRIX_WORDS = 16;

/** Where a matrix keeps its translation. */
export const TRANSLATION = 12;

/** One of a skeleton's two evaluated poses: `animated` has no physics, and `shown` adds it. */
export type PoseLayer = "animated" | "shown";

/** A skeleton in the kernel's memory. */
export class KernelSkeleton {
  readonly kernel: Kernel;
  readonly def: SkeletonDef;
  readonly hierarchy: Hierarchy;
  readonly pointer: SkeletonPointer;
  /** The share of each IK chain's solution that its links take, in the order of the goal bones. See `setIkWeight`. */
  readonly ikWeights: number[];
  /** Where in `kernel.floats` the rotations of the `InputPose` start: a vector for each bone. They never move. */
  readonly inputRotations: number;
  readonly inputPositions: number;
  /** Where in `kernel.floats` this frame's local rotations start: the input's, with the overrides of hooks. */
  readonly posedRotations: number;
  readonly posedPositions: number;
  readonly #ikChains: readonly IkChainPointer[];
  readonly #riggings = new Map<object, Uint8Array>();
  /** What all the rigs together do to each bone, and the bones that this reaches once those have been asked for. */
  #rigging: Uint8Array = new Uint8Array(0);
  #physicsReach: ReadonlySet<number> | undefined;
  readonly #layers: Record<PoseLayer, { start: number; readonly span: Span<Float32Array> }>;

  /** @param simulatedBones The bones that carry a dynamic body. */
  constructor(kernel: Kernel, def: SkeletonDef, simulatedBones: ReadonlySet<number>) {
    const { exports } = kernel;
    const pointer = exports.createSkeleton(def.bones.length, def.morphCount);
    this.kernel = kernel;
    this.def = def;
    this.hierarchy = new Hierarchy(def.bones);
    this.pointer = pointer;

    def.bones.forEach(({ parent, offset, position, fixedAxis, append }, bone) => {
      exports.defineBone(pointer, bone, parent, offset[0], offset[1], offset[2], position[0], position[1], position[2]);
      if (fixedAxis) exports.defineFixedAxis(pointer, bone, ...fixedAxis);
      if (append)
        exports.defineAppend(
          pointer,
          bone,
          append.source,
          append.ratio,
          append.rotation,
          append.position,
          append.inModelSpace,
        );
    });
    const ikChains: IkChainPointer[] = [];
    def.bones.forEach(({ ik }, goal) => ik && ikChains.push(this.#defineChain(goal, ik, simulatedBones)));
    this.#ikChains = ikChains;
    this.ikWeights = ikChains.map(() => 1);
    def.boneMorphs.forEach(({ morph, ratio, bone, position: p, rotation: q }) =>
      exports.defineBoneMorph(pointer, morph, ratio, bone, p[0], p[1], p[2], q[0], q[1], q[2], q[3]),
    );
    this.#defineOrders();

    this.inputRotations = exports.rotationsAddress(pointer, false) / WORD_BYTES;
    this.inputPositions = exports.positionsAddress(pointer, false) / WORD_BYTES;
    exports.beginPose(pointer);
    this.posedRotations = exports.rotationsAddress(pointer, true) / WORD_BYTES;
    this.posedPositions = exports.positionsAddress(pointer, true) / WORD_BYTES;
    this.#layers = {
      animated: { start: exports.matricesAddress(pointer, false) / WORD_BYTES, span: new Span() },
      shown: { start: exports.matricesAddress(pointer, true) / WORD_BYTES, span: new Span() },
    };
  }

  /** Returns a layer's model-space matrices, as a view that holds until the next call into the kernel. */
  matrices(layer: PoseLayer): Float32Array {
    const { start, span } = layer === "shown" ? this.#layers.shown : this.#layers.animated;
    return span.of(this.kernel.floats, start, this.def.bones.length * MATRIX_WORDS);
  }

  /** Says what one of the model's rigs does to each bone, in the bits of `Rigging`, or that the rig is gone. */
  setRigging(rig: object, rigging: Uint8Array | undefined): void {
    if (rigging) this.#riggings.set(rig, rigging);
    else this.#riggings.delete(rig);
    const [first = new Uint8Array(0), ...others] = this.#riggings.values();
    const all = others.reduce((sum, other) => sum.map((bits, bone) => bits | other[bone]), first);
    const followers = this.hierarchy.followers(all);
    this.#rigging = all;
    this.#physicsReach = undefined;
    this.kernel.writeList(followers, (count) => this.kernel.exports.reserveFollowers(this.pointer, count));
  }

  setIkWeight(chain: number, weight: number): void {
    this.kernel.exports.setIkWeight(this.#ikChains[chain], (this.ikWeights[chain] = weight));
  }

  /** Whether a bone, or one above it, may differ between the two layers. */
  hangsOnPhysics(bone: number): boolean {
    return (this.#physicsReach ?? this.#findPhysicsReach()).has(bone);
  }

  /** Takes new overrides into both layers, unless they move a bone that hangs on physics. Returns whether it has. */
  amendPose(): boolean {
    if (!this.#physicsReach) this.#findPhysicsReach();
    return !!this.kernel.exports.amendPose(this.pointer);
  }

  /** Makes room for this many outside parents, whose indices follow the bones'. */
  reserveOutsideParents(count: number): void {
    const { exports } = this.kernel;
    exports.reserveOutsideParents(this.pointer, count);
    this.#layers.animated.start = exports.matricesAddress(this.pointer, false) / WORD_BYTES;
    this.#layers.shown.start = exports.matricesAddress(this.pointer, true) / WORD_BYTES;
  }

  dispose(): void {
    this.kernel.exports.releaseSkeleton(this.pointer);
  }

  #findPhysicsReach(): ReadonlySet<number> {
    const reach = findPhysicsReach(this.def.bones, this.hierarchy, this.#rigging);
    for (const bone of this.def.bones.keys())
      this.kernel.exports.setHangsOnPhysics(this.pointer, bone, reach.has(bone));
    return (this.#physicsReach = reach);
  }

  #defineChain(goal: number, ik: IkDef, simulatedBones: ReadonlySet<number>): IkChainPointer {
    const { kernel, pointer } = this;
    const { spine, branches, spineStarts } = this.hierarchy.planChain(ik);
    const isAllSimulated = ik.links.every(({ bone }) => simulatedBones.has(bone));
    const chain = kernel.exports.defineIkChain(pointer, goal, ik.effector, ik.iterations, isAllSimulated);
    ik.links.forEach(({ bone, limits }, i) => {
      kernel.exports.defineIkLink(pointer, chain, bone, spineStarts[i], ik.stepAngle * (i + 1));
      if (limits) kernel.exports.limitIkLink(chain, ...limits[0], ...limits[1]);
    });
    kernel.writeList(spine, (count) => kernel.exports.reserveSpine(chain, count));
    kernel.writeList(branches, (count) => kernel.exports.reserveBranches(chain, count));
    return chain;
  }

  #defineOrders(): void {
    const { kernel, pointer, hierarchy } = this;
    for (const afterPhysics of [false, true]) {
      kernel.writeList(hierarchy.order(afterPhysics), (count) =>
        kernel.exports.reserveOrder(pointer, afterPhysics, count),
      );
    }
    const { list, starts } = hierarchy.dependents();
    kernel.writeList(list, (count) => kernel.exports.reserveDependents(pointer, count));
    kernel.writeList(starts, (count) => kernel.exports.reserveDependentStarts(pointer, count));
  }
}
