// How far an engine is from the exact answer, in metres. Only the poses are read, so all engines are judged alike.
import { mean } from "../../scenes/math/statistics.js";
import { distance } from "../../scenes/math/vector.js";
import { pointInWorld, type WorldScene } from "../../scenes/worlds.js";
import { readPose } from "./Engine.js";
import { boundsOf, separation, solidOf } from "./separation.js";

export type Measure = (scene: WorldScene, poses: Float32Array) => number;

/** Shapes this near (m) touch, at no depth. Otherwise a contact that is solved exactly would not count. */
const TOUCHING = 0.001;

/** The mean distance of the dynamic bodies from where they started. */
export function meanDrift({ bodies }: WorldScene, poses: Float32Array): number {
  return mean(
    bodies.flatMap(({ motion, position }, index) =>
      motion === "dynamic" ? distance(position, readPose(poses, index).position) : [],
    ),
  );
}

/** The mean distance between a joint's pivots on its two bodies. */
export function meanJointGap({ joints }: WorldScene, poses: Float32Array): number {
  return mean(
    joints.map(({ bodyA, bodyB, frameA, frameB }) =>
      distance(
        pointInWorld(readPose(poses, bodyA), frameA.position),
        pointInWorld(readPose(poses, bodyB), frameB.position),
      ),
    ),
  );
}

/** The mean depth of the pairs that touch and should collide. Shapes are as the scene gives them, with sharp edges. */
export function meanPenetration({ bodies, joints }: WorldScene, poses: Float32Array): number {
  if (!poses.every(Number.isFinite)) return NaN;
  const pairOf = (a: number, b: number): number => Math.min(a, b) * bodies.length + Math.max(a, b);
  const jointed = new Set(joints.map(({ bodyA, bodyB }) => pairOf(bodyA, bodyB)));
  const placed = bodies.map(({ motion, shape }, index) => {
    const solid = solidOf(shape, readPose(poses, index));
    const [x, y, z] = boundsOf(solid);
    return { index, motion, solid, x, y, z };
  });
  placed.sort((a, b) => a.x.low - b.x.low);

  const depths: number[] = [];
  placed.forEach((a, rank) => {
    for (let next = rank + 1; next < placed.length && placed[next].x.low <= a.x.high + TOUCHING; next++) {
      const b = placed[next];
      if (Math.max(a.y.low - b.y.high, b.y.low - a.y.high, a.z.low - b.z.high, b.z.low - a.z.high) > TOUCHING) continue;
      if ((a.motion === "static" && b.motion === "static") || jointed.has(pairOf(a.index, b.index))) continue;
      const gap = separation(a.solid, b.solid, TOUCHING);
      if (gap <= TOUCHING) depths.push(Math.max(0, -gap));
    }
  });
  return mean(depths);
}
