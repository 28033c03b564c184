import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { roundedBoxOf } from "../../src/solver/shapes.js";
import type { RigBodyDef } from "../../src/core/rig/RigDef.js";
import type { ReadBody } from "./readRig.js";

/** Each shape is shrunk by this (units), so that bodies which merely touch do not count. */
const MARGIN = 0.02;

/** The rounds of alternating projection, which nears the closest points of two convex sets and never passes them. */
const PROJECTIONS = 50;

/** The distance from a body's centre to its farthest point. */
export function reachOf({ collider }: RigBodyDef): number {
  if (!collider) return 0;
  const { core, radius } = roundedBoxOf(collider.shape);
  return Math.hypot(...core) + radius;
}

/** The simulated bodies that overlap a body they collide with, and the bodies whose mask the other side refuses. */
export function findTouching(bodies: readonly ReadBody[]): Record<"overlapping" | "unanswered", Set<ReadBody>> {
  const solids = bodies.flatMap((body) => (body.def.collider ? [new PlacedShape(body, body.def.collider)] : []));
  const overlapping = new Set<ReadBody>();
  const unanswered = new Set<ReadBody>();
  for (const a of solids) {
    for (const b of solids) {
      if (a === b || (a.body.def.isAnchor && b.body.def.isAnchor) || !a.wants(b)) continue;
      if (!b.wants(a)) unanswered.add(a.body);
      else if (!a.body.def.isAnchor && !overlapping.has(a.body) && a.overlaps(b)) overlapping.add(a.body);
    }
  }
  return { overlapping, unanswered };
}

type Collider = NonNullable<RigBodyDef["collider"]>;

/** A body's shape in the bind pose. */
class PlacedShape {
  readonly body: ReadBody;
  readonly #collider: Collider;
  readonly #centre: Vector3;
  readonly #rotation: Quaternion;
  readonly #core: Vector3;
  readonly #radius: number;

  constructor(body: ReadBody, collider: Collider) {
    const { core, radius } = roundedBoxOf(collider.shape);
    const coreMargin = Math.max(MARGIN - radius, 0);
    this.body = body;
    this.#collider = collider;
    this.#centre = new Vector3(...body.def.pose.position);
    this.#rotation = new Quaternion(...body.def.pose.rotation);
    this.#core = Vector3.FromArray(core.map((half) => Math.max(half - coreMargin, 0)));
    this.#radius = Math.max(radius - MARGIN, 0);
  }

  wants(other: PlacedShape): boolean {
    return (this.#collider.mask & other.#collider.groups) !== 0;
  }

  overlaps(other: PlacedShape): boolean {
    // Boxes have no radius, and the distance between them only tends to zero.
    const radii = this.#radius + other.#radius + MARGIN / 10;
    if (Vector3.Distance(this.#centre, other.#centre) > this.#core.length() + other.#core.length() + radii)
      return false;
    let point = this.#centre;
    for (let i = 0; i < PROJECTIONS; i++) point = this.#nearest(other.#nearest(point));
    return Vector3.Distance(point, other.#nearest(point)) < radii;
  }

  /** The point of the core that is nearest to this one. */
  #nearest(point: Vector3): Vector3 {
    const local = point.subtract(this.#centre).applyRotationQuaternionInPlace(this.#rotation.conjugate());
    const inside = Vector3.Clamp(local, this.#core.negate(), this.#core);
    return inside.applyRotationQuaternionInPlace(this.#rotation).addInPlace(this.#centre);
  }
}
