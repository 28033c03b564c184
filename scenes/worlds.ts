// Worlds of rigid bodies that any engine can build, in metres, kilograms and radians, with Y up.
import { Random } from "../src/support/Random.js";
import type { Vec3, Vec4 } from "./formats/index.js";
import { radians, times, TURN } from "./math/curves.js";
import { aboutAxis, between, multiply, fromEuler, rotate } from "./math/rotation.js";
import { add, distance, mix, normalize, scale, subtract, UP, X_AXIS } from "./math/vector.js";

/** What all scenes share. Nothing bounces, is damped, sleeps or has continuous collision. */
export const conditions = { timeStep: 1 / 60, gravity: 9.81, density: 1000, friction: 0.5 } as const;

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Vec4;
}

export type SceneShape =
  | { readonly kind: "sphere"; readonly radius: number }
  /** A capsule lies along Y. Its length is between the centres of the caps. */
  | { readonly kind: "capsule"; readonly radius: number; readonly length: number }
  | { readonly kind: "box"; readonly halfExtents: Vec3 }
  | { readonly kind: "hull"; readonly points: readonly Vec3[] };

/** A body of one shape. The pose is the shape's, and a hull's centre of mass lies a little off it. */
export interface SceneBody extends Pose {
  readonly motion: "static" | "dynamic";
  readonly shape: SceneShape;
}

export type JointLimits =
  /** A hinge limits B's turn from A about X, by the right-hand rule. */
  | { readonly kind: "hinge"; readonly lower: number; readonly upper: number }
  /** A ball joint limits how far X may lean, and how far B may turn about it, either way. */
  | { readonly kind: "ball"; readonly swing: number; readonly twist: number };

/** A joint, whose two bodies do not collide. Each frame is in its body's space, and at the start they coincide. */
export type SceneJoint = JointLimits & {
  readonly bodyA: number;
  readonly bodyB: number;
  readonly frameA: Pose;
  readonly frameB: Pose;
};

export interface WorldScene {
  readonly name: string;
  readonly bodies: readonly SceneBody[];
  readonly joints: readonly SceneJoint[];
}

export interface SceneSize {
  /** The number of boxes, shapes or ragdolls in one copy. */
  readonly count?: number;
  /** The number of copies, side by side along X, each on a ground of its own. */
  readonly copies?: number;
}

const UNTURNED: Vec4 = [0, 0, 0, 1];
const GROUND_WIDTH = 40;
const GROUND = slab([0, -1, 0], [GROUND_WIDTH / 2, 1, GROUND_WIDTH / 2]);

/** Square layers of 1 m cubes at rest, each cube on four others. The count cuts the top short. */
export function pyramid({ count = 1000, copies = 1 }: SceneSize = {}): WorldScene {
  const shape: SceneShape = { kind: "box", halfExtents: [0.5, 0.5, 0.5] };
  /** Wide enough that no engine sees a contact between neighbours in a layer. */
  const spacing = 1.125;
  let base = 0;
  for (let room = 0; room < count; room += base ** 2) base++;
  const boxes = times(base, (layer) =>
    times((base - layer) ** 2, (cell): SceneBody => {
      const position = onGrid(cell, base - layer, spacing, layer + 0.5);
      return { motion: "dynamic", shape, position, rotation: UNTURNED };
    }),
  );
  return repeat(
    { name: `pyramid, ${count * copies} boxes`, bodies: [GROUND, ...boxes.flat().slice(0, count)] },
    copies,
  );
}

/** No shape of the pile reaches farther from its centre. */
const PILE_REACH = 0.4;

/** Boxes, spheres, capsules and hulls in equal numbers, about half a metre across, that fall into a pit. */
export function pile({ count = 2000, copies = 1 }: SceneSize = {}): WorldScene {
  const random = new Random(1);
  const jitter = 0.04;
  const spacing = 2 * (PILE_REACH + jitter);
  const side = Math.max(1, Math.floor(Math.cbrt(count)));
  const shapes = times(count, (index): SceneBody => {
    const layer = Math.floor(index / side ** 2);
    const centre = onGrid(index % side ** 2, side, spacing, (layer + 0.5) * spacing);
    return {
      motion: "dynamic",
      // The layer shifts the order, so that like does not always land on like.
      shape: PILE_SHAPES[(index + layer) % PILE_SHAPES.length](random),
      position: add(centre, triple(random, -jitter, jitter)),
      rotation: fromEuler(triple(random, 0, TURN)),
    };
  });
  const halfThickness = 0.5;
  const out = (side * spacing) / 2 + halfThickness;
  const halfHeight = (Math.ceil(count / side ** 2) * spacing) / 2;
  const walls = [-out, out].flatMap((at) => [
    slab([at, halfHeight, 0], [halfThickness, halfHeight, out]),
    slab([0, halfHeight, at], [out, halfHeight, halfThickness]),
  ]);
  return repeat({ name: `pile, ${count * copies} shapes`, bodies: [GROUND, ...walls, ...shapes] }, copies);
}

const PILE_SHAPES: readonly ((random: Random) => SceneShape)[] = [
  (random) => ({ kind: "box", halfExtents: triple(random, 0.15, PILE_REACH / Math.sqrt(3)) }),
  (random) => ({ kind: "sphere", radius: random.between(0.2, 0.3) }),
  (random) => ({ kind: "capsule", radius: random.between(0.15, 0.2), length: random.between(0.25, 0.4) }),
  // A stone: a cube's corners, each moved about on one sphere, so that all eight are corners of the hull.
  (random) => {
    const radius = random.between(0.3, PILE_REACH);
    const points = boxCorners([1, 1, 1]).map((corner) => add(corner, triple(random, -0.5, 0.5)));
    return { kind: "hull", points: points.map((point) => scale(normalize(point), radius)) };
  },
];

/** A capsule of a figure that stands with its arms out and faces −Z. */
interface Limb {
  readonly name: string;
  readonly from: Vec3;
  readonly to: Vec3;
  readonly radius: number;
  readonly joint?: { readonly parent: string; readonly pivot: Vec3; readonly axis: Vec3; readonly limits: JointLimits };
}

const FIGURE_HEIGHT = 1.8;
const FIGURE: readonly Limb[] = [
  { name: "hips", from: [-0.06, 1, 0], to: [0.06, 1, 0], radius: 0.11 },
  {
    name: "chest",
    from: [0, 1.22, 0],
    to: [0, 1.38, 0],
    radius: 0.14,
    joint: { parent: "hips", pivot: [0, 1.1, 0], axis: UP, limits: ball(30, 30) },
  },
  {
    name: "head",
    from: [0, 1.64, 0],
    to: [0, 1.7, 0],
    radius: 0.1,
    joint: { parent: "chest", pivot: [0, 1.53, 0], axis: UP, limits: ball(40, 50) },
  },
  ...limbsOf("left", 1),
  ...limbsOf("right", -1),
];

function limbsOf(side: string, sign: number): Limb[] {
  const arm = (x: number): Vec3 => [sign * x, 1.43, 0];
  const leg = (y: number): Vec3 => [sign * 0.1, y, 0];
  const bend: JointLimits = { kind: "hinge", lower: 0, upper: radians(140) };
  /** The capsule's tips are at its own joint and the next. */
  const limb = (name: string, parent: string, ends: Vec3[], radius: number, hingeAxis?: Vec3): Limb => {
    const along = normalize(subtract(ends[1], ends[0]));
    return {
      name: `${side} ${name}`,
      from: add(ends[0], scale(along, radius)),
      to: subtract(ends[1], scale(along, radius)),
      radius,
      joint: { parent, pivot: ends[0], axis: hingeAxis ?? along, limits: hingeAxis ? bend : ball(60, 30) },
    };
  };
  return [
    limb("upper arm", "chest", [arm(0.16), arm(0.48)], 0.055),
    limb("forearm", `${side} upper arm`, [arm(0.48), arm(0.85)], 0.05, [0, sign, 0]),
    limb("thigh", "hips", [leg(0.92), leg(0.48)], 0.08),
    limb("shin", `${side} thigh`, [leg(0.48), leg(0)], 0.06, [-1, 0, 0]),
  ];
}

function ball(swingDegrees: number, twistDegrees: number): JointLimits {
  return { kind: "ball", swing: radians(swingDegrees), twist: radians(twistDegrees) };
}

const RAGDOLLS_PER_HEAP = 10;

/** Figures of eleven capsules and ten joints, that lie one above another in the air and fall into heaps. */
export function ragdolls({ count = 100, copies = 1 }: SceneSize = {}): WorldScene {
  const random = new Random(2);
  const [heapSpacing, rise, maxTilt] = [4, 0.5, 0.1];
  const side = Math.ceil(Math.sqrt(count / RAGDOLLS_PER_HEAP));
  const bodies = [GROUND];
  const joints: SceneJoint[] = [];
  for (let doll = 0; doll < count; doll++) {
    const height = rise * (1 + (doll % RAGDOLLS_PER_HEAP));
    const centre = onGrid(Math.floor(doll / RAGDOLLS_PER_HEAP), side, heapSpacing, height);
    const pitch = ((doll % 2 ? 1 : -1) * TURN) / 4 + random.between(-maxTilt, maxTilt);
    const rotation = multiply(aboutAxis(UP, random.between(0, TURN)), aboutAxis(X_AXIS, pitch));
    const feet = { position: add(centre, rotate(rotation, [0, -FIGURE_HEIGHT / 2, 0])), rotation };
    const first = bodies.length;
    for (const { from, to, radius, joint } of FIGURE) {
      const shape: SceneShape = { kind: "capsule", radius, length: distance(from, to) };
      const pose = { position: mix(from, to, 0.5), rotation: turning(UP, normalize(subtract(to, from))) };
      bodies.push({ motion: "dynamic", shape, ...poseInWorld(feet, pose) });
      if (!joint) continue;
      const [bodyA, bodyB] = [first + FIGURE.findIndex(({ name }) => name === joint.parent), bodies.length - 1];
      const frame = poseInWorld(feet, { position: joint.pivot, rotation: turning(X_AXIS, joint.axis) });
      const [frameA, frameB] = [bodyA, bodyB].map((body) => poseWithin(bodies[body], frame));
      joints.push({ ...joint.limits, bodyA, bodyB, frameA, frameB });
    }
  }
  return repeat({ name: `${count * copies} ragdolls`, bodies, joints }, copies);
}

export function boxCorners([x, y, z]: Vec3): Vec3[] {
  return times(8, (bits) => [bits & 1 ? x : -x, bits & 2 ? y : -y, bits & 4 ? z : -z]);
}

export function pointInWorld({ position, rotation }: Pose, local: Vec3): Vec3 {
  return add(position, rotate(rotation, local));
}

function poseInWorld(parent: Pose, local: Pose): Pose {
  return { position: pointInWorld(parent, local.position), rotation: multiply(parent.rotation, local.rotation) };
}

function poseWithin({ position, rotation: [x, y, z, w] }: Pose, pose: Pose): Pose {
  const back: Vec4 = [-x, -y, -z, w];
  return { position: rotate(back, subtract(pose.position, position)), rotation: multiply(back, pose.rotation) };
}

/** The shortest turn between two directions in the figure's plane. Opposite ones have none, and turn about Z. */
function turning(from: Vec3, to: Vec3): Vec4 {
  return distance(from, scale(to, -1)) < 1e-9 ? aboutAxis([0, 0, 1], TURN / 2) : between(from, to);
}

function slab(position: Vec3, halfExtents: Vec3): SceneBody {
  return { motion: "static", shape: { kind: "box", halfExtents }, position, rotation: UNTURNED };
}

/** A cell's centre in a level square about the Y axis. */
function onGrid(cell: number, side: number, spacing: number, height: number): Vec3 {
  const middle = (side - 1) / 2;
  return [((cell % side) - middle) * spacing, height, (Math.floor(cell / side) - middle) * spacing];
}

function triple(random: Random, least: number, most: number): Vec3 {
  return [random.between(least, most), random.between(least, most), random.between(least, most)];
}

function repeat(
  { name, bodies, joints = [] }: Omit<WorldScene, "joints"> & Partial<WorldScene>,
  copies: number,
): WorldScene {
  const shift = (copy: number): Vec3 => [(copy - (copies - 1) / 2) * (GROUND_WIDTH + 1), 0, 0];
  return {
    name,
    bodies: times(copies, (copy) =>
      bodies.map((body) => ({ ...body, position: add(body.position, shift(copy)) })),
    ).flat(),
    joints: times(copies, (copy) => {
      const first = copy * bodies.length;
      return joints.map((joint) => ({ ...joint, bodyA: first + joint.bodyA, bodyB: first + joint.bodyB }));
    }).flat(),
  };
}
