import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import type { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import { unproxied } from "../../support/reactivity.js";
import { rebindMorphTargets } from "../privates.js";

/** How many meshes have a stand-in for a manager, and will come back to it. Nobody may switch it off in the meantime. */
const absentees = new WeakMap<MorphTargetManager, number>();

/**
 * Stops Babylon from morphing one mesh's positions. That is a switch on the morph target manager, so a mesh that shares
 * its manager, now or later, gets a stand-in until `close`.
 */
export class TakenMorphs {
  /** The targets that move positions. */
  readonly targets: readonly MorphTarget[];
  readonly #mesh: Mesh;
  readonly #manager: MorphTargetManager;
  #standIn: MorphTargetManager | undefined;
  /** Undoes what has been done to the managers. */
  #undo: () => void;

  private constructor(mesh: Mesh, manager: MorphTargetManager, targets: readonly MorphTarget[]) {
    this.targets = targets;
    this.#mesh = mesh;
    this.#manager = manager;
    const isShared = this.#othersWith(manager).length > 0 || absentees.get(manager);
    this.#undo = isShared ? this.#useStandIn() : switchOff(manager);
    rebindMorphTargets(mesh);
  }

  /** Returns undefined if nothing morphs the mesh's positions. */
  static from(mesh: Mesh): TakenMorphs | undefined {
    const manager = unproxied(mesh.morphTargetManager);
    const targets = manager?.supportsPositions ? targetsOf(manager).filter((target) => target.hasPositions) : [];
    return manager && targets.length > 0 ? new TakenMorphs(mesh, manager, targets) : undefined;
  }

  /** Leaves any other mesh that has come to use this one's manager with one that morphs positions. */
  isolate(): void {
    const others = this.#othersWith(this.#standIn ?? this.#manager);
    if (others.length === 0) return;
    if (!this.#standIn) {
      this.#undo();
      this.#undo = this.#useStandIn();
    }
    for (const other of others) {
      other.morphTargetManager = this.#manager;
      rebindMorphTargets(other);
    }
  }

  close(): void {
    this.#undo();
    rebindMorphTargets(this.#mesh);
  }

  /** A mesh that is in a container is not among the scene's, but is among its geometry's. */
  #othersWith(manager: MorphTargetManager): Mesh[] {
    const mesh = this.#mesh;
    const candidates = new Set(
      [...(mesh.getScene().meshes as Mesh[]), ...(mesh.geometry?.meshes ?? [])].map(unproxied),
    );
    return [...candidates].filter((other) => other !== mesh && unproxied(other.morphTargetManager) === manager);
  }

  /** Gives the mesh a clone of its manager, whose weights stay the same as the manager's. Returns what undoes it. */
  #useStandIn(): () => void {
    const [mesh, manager] = [this.#mesh, this.#manager];
    const standIn = (this.#standIn = manager.clone());
    standIn.optimizeInfluencers = manager.optimizeInfluencers;
    standIn.numMaxInfluencers = manager.numMaxInfluencers;
    standIn.useTextureToStoreTargets = manager.useTextureToStoreTargets;
    switchOff(standIn);
    const observers = targetsOf(manager).map((target, i) => {
      const copy = standIn.getTarget(i);
      copy.onInfluenceChanged.add(() => (target.influence = copy.influence));
      return target.onInfluenceChanged.add(() => (copy.influence = target.influence));
    });
    mesh.morphTargetManager = standIn;
    absentees.set(manager, (absentees.get(manager) ?? 0) + 1);
    return () => {
      absentees.set(manager, (absentees.get(manager) ?? 1) - 1);
      for (const observer of observers) observer.remove();
      if (mesh.morphTargetManager === standIn) mesh.morphTargetManager = manager;
      standIn.dispose();
    };
  }
}

/** Stops a manager from morphing positions, and returns what undoes it. Its clones, which are for other meshes, still do. */
function switchOff(manager: MorphTargetManager): () => void {
  const clone = manager.clone.bind(manager);
  manager.enablePositionMorphing = false;
  manager.clone = () => Object.assign(clone(), { enablePositionMorphing: true });
  return () => {
    manager.enablePositionMorphing = true;
    delete (manager as Partial<MorphTargetManager>).clone;
  };
}

function targetsOf(manager: MorphTargetManager): MorphTarget[] {
  return Array.from({ length: manager.numTargets }, (_, i) => manager.getTarget(i));
}
