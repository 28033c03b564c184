// Keeps Babylon's morph target managers able to draw the targets that are active. It imports only Babylon's types,
// since its modules have side effects.
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import type { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import { syncActiveTargets } from "../privates.js";

/**
 * The free places that a shader keeps for further targets: it grows once fewer than `least` are left, and then has
 * `grown`. Babylon compiles in the background, and the old shader draws until that ends, so it must grow before it is
 * full. Growing also rebuilds the targets' texture, while a free place costs only two uniforms.
 */
const SPARE_INFLUENCERS = { least: 4, grown: 8 };

/** Makes a mesh's next draw show all its targets that have an influence. */
export function fitShaderToTargets({ morphTargetManager: manager }: Mesh): void {
  if (!manager) return;
  const active = syncActiveTargets(manager);
  if (!manager.isUsingTextureForTargets) {
    // With attributes, a free place would go on drawing the target that last had it. At 0 the shader has none.
    manager.numMaxInfluencers = 0;
  } else if ((manager.constructor as typeof MorphTargetManager).ConstantTargetCountForTextureMode <= 0) {
    const { numTargets, numMaxInfluencers } = manager;
    if (numMaxInfluencers < Math.min(active + SPARE_INFLUENCERS.least, numTargets))
      manager.numMaxInfluencers = Math.min(active + SPARE_INFLUENCERS.grown, numTargets);
  }
}

/**
 * Runs a motion's sizing of the shaders, which counts only the motion's morphs, and adds free places for the app's. The
 * managers are frozen meanwhile, so that each rebuilds its texture once.
 */
export function sizeForMotion(meshes: readonly Mesh[], sizeShaders: () => void): void {
  const managers = [...new Set(meshes.flatMap((mesh) => mesh.morphTargetManager ?? []))];
  const sizes = managers.map((manager) => manager.numMaxInfluencers);
  for (const manager of managers) manager.areUpdatesFrozen = true;
  try {
    sizeShaders();
    managers.forEach((manager, i) => {
      const { numTargets, numMaxInfluencers } = manager;
      if (numMaxInfluencers !== sizes[i])
        manager.numMaxInfluencers = Math.min(numMaxInfluencers + SPARE_INFLUENCERS.grown, numTargets);
    });
    meshes.forEach(fitShaderToTargets);
  } finally {
    for (const manager of managers) manager.areUpdatesFrozen = false;
  }
}

/** Grows the shaders that could not draw all of these targets at once, beside those that have an influence now. */
export function reserveTargets(meshes: readonly Mesh[], targets: ReadonlySet<MorphTarget>): void {
  sizeForMotion(meshes, () => {
    for (const { morphTargetManager: manager } of meshes) {
      if (!manager) continue;
      const all = Array.from({ length: manager.numTargets }, (_, i) => manager.getTarget(i));
      const needed = all.filter((target) => targets.has(target) || target.influence !== 0).length;
      if (needed > manager.numMaxInfluencers) manager.numMaxInfluencers = needed;
    }
  });
}

/**
 * Gives a mesh's own positions to its targets that have none, where targets are drawn from attributes. Babylon refuses
 * such a target there, and the loader makes them for a mesh that has only UV morphs.
 */
export function completeTargets(mesh: Mesh): void {
  const manager = mesh.morphTargetManager;
  if (!manager || manager.hasPositions || manager.isUsingTextureForTargets) return;
  for (let i = 0; i < manager.numTargets; i++) {
    const target = manager.getTarget(i);
    if (!target.hasPositions) target.setPositions(mesh.getVerticesData("position"));
  }
}
