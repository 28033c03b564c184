import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Root } from "../skeleton/Root.js";
import type { SavedOrigin } from "../snapshot/saved.js";
import type { Rig } from "./Rig.js";

/** The origin moves to the first model once that is this far (units) from it, where f32 still resolves 0.00006. */
const FARTHEST_FROM_ORIGIN = 512;

/**
 * The model then lands this far (units) along X from the origin, on the side where it was not. Landing near its old
 * place would hide a teleport from the rigs, and they would feel the turn that came with it.
 */
const LANDING_DISTANCE = 16;

const place = new Vector3();
const next = new Vector3();
const drift = new Vector3();

/**
 * Where a world lies in the scene. It runs in the units of its first model that sways, about a point near that model,
 * so that neither the root's scale nor its distance changes the sway.
 */
export class Origin {
  /** In the scene. */
  readonly position: Vector3;
  /** Scene units to a world unit. */
  scale: number;
  /** That of the first model. */
  isMirrored: boolean;
  /** Where along X the first model was in the last frame. */
  #firstX = 0;
  /** The sum of the roots' versions when they were last placed. */
  #placedVersions = NaN;

  constructor(first: Root) {
    this.position = first.position.clone();
    this.scale = first.scale;
    this.isMirrored = first.isMirrored;
  }

  toWorld(scenePoint: Vector3, result: Vector3): Vector3 {
    return scenePoint.subtractToRef(this.position, result).scaleInPlace(1 / this.scale);
  }

  toWorldHeight(sceneHeight: number): number {
    return (sceneHeight - this.position.y) / this.scale;
  }

  /** Call it when a rig comes or goes: the next `follow` then places every root. */
  invalidate(): void {
    this.#placedVersions = NaN;
  }

  /** Keeps up with the first rig that sways, and places the roots of all in the world. */
  follow(rigs: readonly Rig[]): void {
    let versions = 0;
    for (let i = 0; i < rigs.length; i++) versions += rigs[i].root.version;
    if (versions === this.#placedVersions) return;
    this.#placedVersions = versions;

    const leader = rigs.find(sways) ?? rigs[0];
    const first = leader.root;
    // It takes a move of the origin as it takes any teleport, and feels nothing.
    const isFar = this.toWorld(first.position, place).length() > FARTHEST_FROM_ORIGIN;
    if (isFar) place.set(this.#firstX > 0 ? -LANDING_DISTANCE : LANDING_DISTANCE, 0, 0);
    this.#firstX = place.x;
    // The first rig may have joined a world that was measured in another model's units, and has kept them.
    const scale = first.scale / leader.def.scale;
    if (isFar || scale !== this.scale) {
      first.position.subtractToRef(place.scaleInPlace(scale), next);
      for (let i = 0; i < rigs.length; i++) if (rigs[i] !== leader) this.#drift(rigs[i], next, scale);
      this.position.copyFrom(next);
      this.scale = scale;
    }
    this.isMirrored = first.isMirrored;
    for (let i = 0; i < rigs.length; i++) this.placeRoot(rigs[i]);
  }

  save(): SavedOrigin {
    return { position: this.position.asArray(), scale: this.scale, isMirrored: this.isMirrored, firstX: this.#firstX };
  }

  restore({ position, scale, isMirrored, firstX }: SavedOrigin): void {
    this.position.set(...position);
    this.scale = scale;
    this.isMirrored = isMirrored;
    this.#firstX = firstX;
    this.invalidate();
  }

  placeRoot(rig: Rig): void {
    this.toWorld(rig.root.position, place);
    rig.placeRoot(place.x, place.y, place.z);
  }

  /** Tells a rig how far it is about to move in the world, when that takes this position and scale. */
  #drift(rig: Rig, position: Vector3, scale: number): void {
    rig.root.position.subtractToRef(position, drift).scaleInPlace(1 / scale);
    rig.drift(drift.subtractInPlace(this.toWorld(rig.root.position, place)));
  }
}

function sways(rig: Rig): boolean {
  return !rig.isAllAnchors;
}
