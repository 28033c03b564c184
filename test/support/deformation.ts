// Measures of how a surface deforms and moves. A pose is a list of [x, y, z], with one for each vertex.
import { mean } from "../../scenes/math/statistics.js";
import { addScaled, distance, length, subtract } from "../../scenes/math/vector.js";

/** Edges shorter than this, in model units, are left out: too small to see, they would give huge ratios. */
const SHORTEST_EDGE = 0.02;

/** The share by which each edge of each face is longer than at rest. */
export function stretches(rest, pose, faces) {
  const shares = [];
  for (const face of faces) {
    for (let corner = 0; corner < 3; corner++) {
      const [a, b] = [face[corner], face[(corner + 1) % 3]];
      const restLength = distance(rest[a], rest[b]);
      if (restLength > SHORTEST_EDGE) shares.push(distance(pose[a], pose[b]) / restLength - 1);
    }
  }
  return shares;
}

/** The vertices' mean third difference over four frames in a row, which is 0 under any steady acceleration. */
export function shake([first, second, third, fourth], vertices) {
  const jerkOf = (v) => addScaled(subtract(fourth[v], first[v]), subtract(third[v], second[v]), -3);
  return mean(vertices.map((vertex) => length(jerkOf(vertex))));
}

export function meanDistance(pose, other, vertices) {
  return mean(vertices.map((vertex) => distance(pose[vertex], other[vertex])));
}

/** The most that the distance between any two vertices has changed, as a share of the largest at rest. */
export function distortion(rest, pose, vertices) {
  let [change, diameter] = [0, 0];
  for (const a of vertices) {
    for (const b of vertices) {
      if (b <= a) continue;
      const restDistance = distance(rest[a], rest[b]);
      change = Math.max(change, Math.abs(distance(pose[a], pose[b]) - restDistance));
      diameter = Math.max(diameter, restDistance);
    }
  }
  return change / diameter;
}
