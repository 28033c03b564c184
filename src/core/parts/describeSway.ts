// A rig for bones that their author left unrigged: a capsule along each, jointed as a usual strand of hair is.
import { quat } from "gl-matrix";
import { roundedBoxOf } from "../../solver/shapes.js";
import { NO_ROTATION, ZERO, add, length, relativeTo, scale, subtract } from "../../support/algebra.js";
import type { Transform, Vec3 } from "../../support/tuples.js";
import type { RigBodyDef, RigDef } from "../rig/RigDef.js";
import { type JointMotion, RigTable } from "../rig/RigTable.js";
import type { KernelSkeleton } from "../skeleton/KernelSkeleton.js";

// Lengths are in model units.
/** A bone shorter than this is a helper, and gets no body. */
const SHORTEST_BONE = 0.05;
/** A bone with nothing below or above it in its part shows no direction, and hangs down by this much. */
const LONE_BONE: Vec3 = [0, -1, 0];
/** A capsule is this thick for its length, within these radii. It is thinner where it lies close to the body. */
const RADIUS = { share: 0.25, least: 0.03, most: 0.3 };
/** The points along a bone at which its distance from the model's bodies is measured. */
const SAMPLES = [0, 0.25, 0.5, 0.75, 1];
/** How far a joint bends and twists (rad): 30° and 5°. */
const LIMITS: Vec3 = [Math.PI / 6, Math.PI / 36, Math.PI / 6];
const MOTION: JointMotion = {
  linear: { lower: ZERO, upper: ZERO, stiffness: ZERO },
  angular: { lower: scale(LIMITS, -1), upper: LIMITS, stiffness: ZERO },
};
/** The share of its speed that a body loses in a second, as in most authors' hair. */
const DAMPING = 0.98;
/** A file's bodies are in 16 groups. */
const ALL_GROUPS = 0xffff;

/**
 * Describes chains for these bones, parents first, in the units of the model's own rig. The chains meet that rig's
 * anchors, and not each other. It has no bodies if no bone has any length.
 */
export function describeSway(members: readonly number[], skeleton: KernelSkeleton, own: RigDef): RigTable {
  const { hierarchy, def } = skeleton;
  const unit = own.scale;
  const placeOf = (bone: number): Vec3 => scale(def.bones[bone]?.position ?? ZERO, unit);
  const inPart = new Set(members);
  const anchorGroups = own.bodies.reduce(
    (all, { isAnchor, collider }) => all | (isAnchor ? (collider?.groups ?? 0) : 0),
    0,
  );
  const groups = ALL_GROUPS & ~anchorGroups;
  const obstacles = own.bodies.filter(
    ({ collider }) => collider && collider.groups & anchorGroups && collider.mask & groups,
  );

  const bodies: RigBodyDef[] = [];
  const joints: { readonly a: number; readonly b: number; readonly pose: Transform }[] = [];
  /** For each bone, the body that what hangs on it is joined to, and that body's place in its chain. */
  const holders = new Map<number, { readonly body: number; readonly depth: number }>();
  const holderOf = (bone: number): { readonly body: number; readonly depth: number } =>
    holders.get(bone) ??
    holders
      .set(bone, { body: bodies.push(anchorOn(bone, def.bones[bone]?.name ?? "", placeOf(bone))) - 1, depth: 0 })
      .get(bone)!;

  for (const bone of members) {
    const { name, parent } = def.bones[bone];
    const start = placeOf(bone);
    const ends = hierarchy.children[bone].filter((child) => !def.bones[child].ik).map(placeOf);
    const leafSpan = inPart.has(parent) ? ZERO : scale(LONE_BONE, unit);
    const span = ends.length > 0 ? subtract(scale(ends.reduce(add), 1 / ends.length), start) : leafSpan;
    const size = length(span);
    if (size < SHORTEST_BONE * unit || def.bones[bone].ik) {
      const above = holders.get(parent);
      if (above && inPart.has(parent)) holders.set(bone, above);
      continue;
    }

    const above = holderOf(parent);
    const rotation: [number, number, number, number] = [0, 0, 0, 1];
    quat.rotationTo(rotation, [0, -1, 0], scale(span, 1 / size));
    const pose = { position: add(start, scale(span, 0.5)), rotation };
    const points = SAMPLES.map((share) => add(start, scale(span, share)));
    const gaps = obstacles.map((obstacle) => Math.min(...points.map((point) => distanceTo(obstacle, point))));
    const least = Math.min(RADIUS.least * unit, RADIUS.share * size);
    const radius = Math.min(RADIUS.share * size, RADIUS.most * unit, ...gaps.filter((gap) => gap >= least));
    // A body that the bone starts inside would throw it out, as a head would the root of a strand.
    const mask = obstacles.reduce(
      (left, { collider }, i) => (gaps[i] < least ? left & ~collider!.groups : left),
      anchorGroups,
    );
    // Each link is lighter than the last, so that the passes of a step can hold a long chain together.
    const mass = 1 / (1 + above.depth);
    const moment = (mass * size * size) / 6;
    const body = bodies.length;
    bodies.push({
      name,
      isAnchor: false,
      bone,
      keepsBonePosition: false,
      pose,
      body: { mass, inertia: [moment, moment, moment], linearDamping: DAMPING, angularDamping: DAMPING },
      collider: {
        shape: { kind: "capsule", radius, length: size - 2 * radius },
        friction: 0,
        restitution: 0,
        groups,
        mask,
      },
    });
    joints.push({ a: above.body, b: body, pose: { position: start, rotation } });
    holders.set(bone, { body, depth: above.depth + 1 });
  }
  const table = new RigTable(bodies.length, joints.length, unit, true);
  bodies.forEach((body, i) => table.setBody(i, body));
  joints.forEach(({ a, b, pose }, i) => {
    table.placeJoint(i, a, b, pose.position, pose.rotation);
    table.setJointMotion(i, MOTION);
  });
  return table;
}

/** The chains have anchors of their own, which touch nothing. */
function anchorOn(bone: number, name: string, position: Vec3): RigBodyDef {
  const body = { mass: 0, inertia: ZERO, linearDamping: 0, angularDamping: 0 };
  const pose = { position, rotation: NO_ROTATION };
  return { name, isAnchor: true, bone, keepsBonePosition: false, pose, body, collider: undefined };
}

/** How far a point is from a body at rest. It is 0 or less inside. */
function distanceTo({ pose, collider }: RigBodyDef, point: Vec3): number {
  if (!collider) return Infinity;
  const { core, radius } = roundedBoxOf(collider.shape);
  const { position } = relativeTo(pose, { position: point, rotation: NO_ROTATION });
  return Math.hypot(...position.map((along, axis) => Math.max(0, Math.abs(along) - core[axis]))) - radius;
}
