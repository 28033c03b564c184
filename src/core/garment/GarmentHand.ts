import { NOT_HELD, type SimulatedCloth } from "../../solver/SimulatedCloth.js";
import { ZERO, add, copyVec3, cross, dot, length, scale, subtract } from "../../support/algebra.js";
import * as is from "../../support/checks.js";
import type { Vec3 } from "../../support/tuples.js";
import { type Vector, fromVec3, toVec3 } from "../../support/vectors.js";
import { VECTOR_WORDS } from "../../wasm/Kernel.js";
import type { WorldOrigin } from "../rig/WorldOrigin.js";
import type { Root } from "../skeleton/Root.js";
import type { GarmentPlan } from "./planGarment.js";

/** Where a ray meets a garment. */
export interface GarmentHit {
  readonly position: Vector;
  /** From the ray's origin, in scene units. */
  readonly distance: number;
}

/** A hold on one point of a garment. Once it has ended, its methods do nothing. */
export interface GarmentGrip {
  /** Leads the point to a place in the scene, as far as the cloth lets it go. */
  moveTo(position: Readonly<Vector>): void;
  release(): void;
}

interface Hold {
  readonly particle: number;
  /** In the scene: the hand, and the way from it to the particle. */
  readonly place: Vector;
  readonly offset: Vec3;
}

const goal = new Float64Array(3);

/** @internal Lets an app find a garment's cloth and drag it. It converts between the scene and the cloth's world. */
export class GarmentHand {
  readonly #triangles: ArrayLike<number>;
  /** For each particle, whether it is no pin. */
  readonly #isFree: readonly boolean[];
  readonly #origin: WorldOrigin;
  readonly #root: Root;
  readonly #readDrawn: () => Float32Array;
  #hold: Hold | undefined;

  /** @param readDrawn Returns four floats for each particle, as it is drawn in the world. */
  constructor({ sheet, def }: GarmentPlan, origin: WorldOrigin, root: Root, readDrawn: () => Float32Array) {
    this.#triangles = sheet.triangles;
    this.#isFree = def.particles.map(({ inverseMass }) => inverseMass > 0);
    this.#origin = origin;
    this.#root = root;
    this.#readDrawn = readDrawn;
  }

  castRay(origin: Readonly<Vector>, direction: Readonly<Vector>): GarmentHit | undefined {
    const points = this.#drawnInScene();
    const from = toVec3(origin);
    const along = scale(toVec3(direction), 1 / length(toVec3(direction)));
    let distance = Infinity;
    for (let i = 0, corners = this.#triangles; i < corners.length; i += 3) {
      const [a, b, c] = [points[corners[i]], points[corners[i + 1]], points[corners[i + 2]]];
      distance = Math.min(distance, distanceToFace(from, along, a, b, c));
    }
    if (distance === Infinity) return undefined;
    return { position: fromVec3(add(from, scale(along, distance))), distance };
  }

  grab(point: Readonly<Vector>): GarmentGrip {
    const offsets = this.#drawnInScene().map((particle) => subtract(particle, toVec3(point)));
    const distances = offsets.map((offset, i) => (this.#isFree[i] ? length(offset) : Infinity));
    const particle = distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0);
    const hold = { particle, place: { x: point.x, y: point.y, z: point.z }, offset: offsets[particle] };
    this.#hold = distances[particle] < Infinity ? hold : undefined;
    return {
      moveTo: (position) => {
        is.checkVector("position", position);
        hold.place.x = position.x;
        hold.place.y = position.y;
        hold.place.z = position.z;
      },
      release: () => {
        if (this.#hold === hold) this.#hold = undefined;
      },
    };
  }

  /** Tells the solver where the hand is in this frame. */
  lead(cloth: SimulatedCloth): void {
    if (!this.#hold) return cloth.hold(NOT_HELD, ZERO);
    const { particle, place, offset } = this.#hold;
    goal[0] = this.#mirror * (place.x + offset[0]);
    goal[1] = place.y + offset[1];
    goal[2] = place.z + offset[2];
    cloth.hold(particle, this.#origin.toWorld(goal, goal));
  }

  get #mirror(): number {
    return this.#root.isMirrored ? -1 : 1;
  }

  #drawnInScene(): Vec3[] {
    const floats = this.#readDrawn();
    const origin = copyVec3(this.#origin.position);
    return this.#isFree.map((_, i) => {
      const [x, y, z] = add(origin, scale(copyVec3(floats.subarray(VECTOR_WORDS * i)), this.#origin.scale));
      return [this.#mirror * x, y, z];
    });
  }
}

/** How far along a ray a triangle is met from either side, or Infinity (Möller and Trumbore, 1997). */
function distanceToFace(origin: Vec3, direction: Vec3, a: Vec3, b: Vec3, c: Vec3): number {
  const [ab, ac, offset] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
  const [p, q] = [cross(direction, ac), cross(offset, ab)];
  const [u, v, distance] = [dot(offset, p), dot(direction, q), dot(ac, q)].map((value) => value / dot(ab, p));
  return u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 ? distance : Infinity;
}
