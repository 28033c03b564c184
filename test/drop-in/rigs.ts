// Small models and motions for the scenarios.
import { Quaternion } from "@babylonjs/core/Maths/math.vector.js";

export const turn = (x, y, z) => Quaternion.FromEulerAngles(x, y, z).asArray();

/** Numbers from −1 to 1. */
export function seeded(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1;
}

/** Three keys for each bone, with seeded turns, moves and curves. */
export function wriggle(bones, { seed = 1, frames = 20, angle = 0.6, distance = 0.5, physics } = {}) {
  const random = seeded(seed);
  const three = (size) => [size * random(), size * random(), size * random()];
  const handle = () => 0.5 + 0.35 * random();
  return bones.flatMap((bone) =>
    [0, frames / 2, frames].map((frame) => ({
      bone,
      frame,
      physics,
      rotation: turn(...three(angle)),
      position: three(distance),
      curve: [handle(), handle(), handle(), handle()],
    })),
  );
}

export const namesOf = ({ bones }) => bones.map(({ name }) => name);

/** An arm with a twist that appends from it, a leg with IK, and two morphs. */
export const PUPPET = {
  vertices: [{ position: [0, 0, 0] }, { position: [0, 1, 0] }, { position: [1, 0, 0] }],
  materials: [{ name: "skin", indices: [0, 1, 2] }],
  bones: [
    { name: "root", position: [0, 8, 0] },
    { name: "arm", parent: "root", position: [1, 10, 0] },
    { name: "hand", parent: "arm", position: [3, 10, 0] },
    { name: "finger", parent: "hand", position: [4, 10, 0] },
    { name: "twist", parent: "root", position: [2, 10, 0], append: { from: "arm", ratio: 0.5 } },
    { name: "thigh", parent: "root", position: [1, 7, 0] },
    { name: "knee", parent: "thigh", position: [1, 4, -0.3] },
    { name: "ankle", parent: "knee", position: [1, 1, 0] },
    {
      name: "legIk",
      position: [1, 3, 0],
      ik: {
        target: "ankle",
        iterations: 6,
        links: [{ bone: "knee", limit: { min: [-3.14, 0, 0], max: [-0.01, 0, 0] } }, { bone: "thigh" }],
      },
    },
    { name: "late", parent: "hand", position: [3, 11, 0], afterPhysics: true },
    { name: "lateTip", parent: "late", position: [3, 12, 0], afterPhysics: true },
  ],
  morphs: [
    { name: "smile", type: "vertex", offsets: [{ vertex: 1, move: [0, 1, 0] }] },
    { name: "shrug", type: "bone", offsets: [{ bone: "arm", move: [0, 0.4, 0], rotation: turn(0, 0, 0.5) }] },
  ],
};

/** Keys PUPPET's root, arm and leg and both its morphs, and leaves its hand alone. */
export function wave(seed = 1, frames = 20) {
  return {
    boneKeys: wriggle(["root", "arm", "legIk"], { seed, frames }),
    morphKeys: ["smile", "shrug"].flatMap((morph) => [
      { morph, frame: 0, weight: 0.1 * seed },
      { morph, frame: frames, weight: 1 },
    ]),
  };
}

const SWINGS = { angularMin: [-1.5, -1.5, -1.5], angularMax: [1.5, 1.5, 1.5] };
const DAMPED = { linearDamping: 0.99, angularDamping: 0.99, size: [0.4] };

/** Two links of hair that stick out level from a head, and fall once they are simulated. */
export const PIGTAIL = {
  bones: [
    { name: "head", position: [0, 10, 0] },
    { name: "hair", parent: "head", position: [1, 10, 0] },
    { name: "end", parent: "hair", position: [3, 10, 0] },
  ],
  bodies: [
    { bone: "head", mode: 0, mask: 0 },
    { bone: "hair", position: [2, 10, 0], ...DAMPED },
    { bone: "end", position: [4, 10, 0], ...DAMPED },
  ],
  joints: [
    { bodyA: "head", bodyB: "hair", ...SWINGS },
    { bodyA: "hair", bodyB: "end", ...SWINGS },
  ],
};

/** Keys all of PIGTAIL's bones, nearly at rest. */
export const nod = (physics, frames = 200) => ({
  boneKeys: wriggle(namesOf(PIGTAIL), { frames, angle: 0.02, distance: 0, physics }),
});
