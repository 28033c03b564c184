import { type ReadonlyVec3, vec3 } from "gl-matrix";
import { copyVec3 } from "../../support/algebra.js";
import type { Root } from "../skeleton/Root.js";
import type { SavedOrigin } from "./savedRigWorld.js";
import type { Rig } from "./Rig.js";
import { LANDING_DISTANCE, MAX_ORIGIN_DISTANCE } from "./tolerances.js";

const place = new Float64Array(3);
const next = new Float64Array(3);
const shift = new Float64Array(3);

/**
 * Where a world lies in the scene. It runs in the units of its first model that sways, about a point near that model,
 * so that neither the root's scale nor its distance changes the sway.
 */
export class WorldOrigin {
  /** In the scene. */
  readonly position: vec3;
  /** Scene units to a world unit. */
  scale: number;
  /** That of the first model. */
  isMirrored: boolean;
  /** Where along X the first model was in the last frame. */
  #firstX = 0;
  /** The sum of the roots' versions when they were last placed. */
  #placedVersions = NaN;

  constructor(first: Root) {
    this.position = Float64Array.from(first.position);
    this.scale = first.scale;
    this.isMirrored = first.isMirrored;
  }

  toWorld(scenePoint: ReadonlyVec3, result: vec3): vec3 {
    return vec3.scale(result, vec3.subtract(result, scenePoint, this.position), 1 / this.scale);
  }

  toWorldHeight(sceneHeight: number): number {
    return (sceneHeight - this.position[1]) / this.scale;
  }

  /** Call it when a rig comes or goes: the next `follow` then places every root. */
  invalidate(): void {
    this.#placedVersions = NaN;
  }

  /**
   * Keeps up with the first rig that sways, and places the roots of all in the world.
   *
   * @param recentres Whether to move right onto that rig's root, so that rounding owes nothing to where it has been.
   */
  follow(rigs: readonly Rig[], recentres: boolean): void {
    let versions = 0;
    for (let i = 0; i < rigs.length; i++) versions += rigs[i].root.version;
    if (versions === this.#placedVersions && !recentres) return;
    this.#placedVersions = versions;

    const leader = rigs.find(sways) ?? rigs[0];
    const first = leader.root;
    // The leader's dead zone turns a move of the origin into a teleport. The other rigs are told of it.
    const isFar = vec3.length(this.toWorld(first.position, place)) > MAX_ORIGIN_DISTANCE;
    if (isFar) vec3.set(place, this.#firstX > 0 ? -LANDING_DISTANCE : LANDING_DISTANCE, 0, 0);
    if (recentres) vec3.zero(place);
    this.#firstX = place[0];
    // The first rig may have joined a world that was measured in another model's units, and has kept them.
    const scale = first.scale / leader.def.scale;
    if (isFar || recentres || scale !== this.scale) {
      vec3.scaleAndAdd(next, first.position, place, -scale);
      for (let i = 0; i < rigs.length; i++)
        if (rigs[i] !== leader || recentres) this.#reportShift(rigs[i], next, scale);
      vec3.copy(this.position, next);
      this.scale = scale;
    }
    this.isMirrored = first.isMirrored;
    for (let i = 0; i < rigs.length; i++) this.placeRoot(rigs[i]);
  }

  save(): SavedOrigin {
    return { position: copyVec3(this.position), scale: this.scale, isMirrored: this.isMirrored, firstX: this.#firstX };
  }

  restore({ position, scale, isMirrored, firstX }: SavedOrigin): void {
    vec3.copy(this.position, position);
    this.scale = scale;
    this.isMirrored = isMirrored;
    this.#firstX = firstX;
    this.invalidate();
  }

  placeRoot(rig: Rig): void {
    this.toWorld(rig.root.position, place);
    rig.placeRoot(place[0], place[1], place[2]);
  }

  /** Tells a rig how far it is about to move in the world, when that takes this position and scale. */
  #reportShift(rig: Rig, position: ReadonlyVec3, scale: number): void {
    vec3.scale(shift, vec3.subtract(shift, rig.root.position, position), 1 / scale);
    vec3.subtract(shift, shift, this.toWorld(rig.root.position, place));
    if (vec3.squaredLength(shift) > 0) rig.reportOriginShift(shift);
  }
}

function sways(rig: Rig): boolean {
  return !rig.isAllAnchors;
}
