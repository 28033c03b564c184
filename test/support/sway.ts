// How a dance's physics looks, in numbers taken from the bone matrices alone.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { stage } from "../../bench/harness/contenders.js";
import { Dice } from "./Dice.js";
import { matrixOf } from "./rigs.js";

/** Rigs drop from their bind pose at first. That time (s) is left out. */
const SETTLING_TIME = 2;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Returns a function that finds a point of the bind pose on a bone. */
function follow(bone, point) {
  const local = Vector3.TransformCoordinates(new Vector3(...point), bone.linkedBone.getAbsoluteInverseBindMatrix());
  return () => Vector3.TransformCoordinates(local, matrixOf(bone));
}

/**
 * Plays an act, and gives the path of each simulated body and the 95th percentile of the gaps in the joints.
 *
 * @param options.every Frames from one sample to the next.
 * @param options.direct Takes the dancer, and returns what to do before each frame.
 */
export async function recordSway(contender, act, { seconds, hertz = 60, every = 1, direct = undefined }) {
  const dancer = await stage(contender, act);
  const { rigidBodies, joints } = dancer.mesh.metadata;
  const boneOf = (body) => dancer.model.runtimeBones[body?.boneIndex];
  const centres = rigidBodies
    .filter((body) => body.physicsMode !== 0 && boneOf(body))
    .map((body) => follow(boneOf(body), body.shapePosition));
  const hinges = joints.flatMap(({ rigidbodyIndexA, rigidbodyIndexB, position, positionMin, positionMax }) => {
    const [a, b] = [boneOf(rigidBodies[rigidbodyIndexA]), boneOf(rigidBodies[rigidbodyIndexB])];
    const isLocked = [...positionMin, ...positionMax].every((limit) => limit === 0);
    return isLocked && a && b && a !== b ? [[follow(a, position), follow(b, position)]] : [];
  });

  const paths = centres.map(() => []);
  const gaps = [];
  const beforeFrame = direct?.(dancer);
  dancer.clock.deltaTime = 1000 / hertz;
  for (let frame = 1; frame <= seconds * hertz; frame++) {
    beforeFrame?.(frame / hertz);
    dancer.frame();
    if (frame % every !== 0 || frame <= SETTLING_TIME * hertz) continue;
    centres.forEach((centre, i) => paths[i].push(centre()));
    for (const [a, b] of hinges) gaps.push(Vector3.Distance(a(), b()));
  }
  dancer.scene.dispose();
  return { paths, gap: Float64Array.from(gaps).sort()[Math.floor(0.95 * gaps.length)] ?? 0 };
}

/** Some real rigs fling a hidden weight about, so the worst twentieth of the bodies does not count. */
function overBodies(values) {
  return mean(
    Float64Array.from(values)
      .sort()
      .subarray(0, Math.ceil(0.95 * values.length)),
  );
}

export function distanceBetween(a, b) {
  return overBodies(a.paths.map((path, body) => mean(path.map((at, i) => Vector3.Distance(at, b.paths[body][i])))));
}

/** The mean third difference of position. */
export function shakeOf({ paths }) {
  const differences = (path) => path.slice(1).map((at, i) => at.subtract(path[i]));
  return overBodies(paths.map((path) => mean(differences(differences(differences(path))).map((d) => d.length()))));
}

/** Sway is chaotic, so Bullet with its joints in another order sets how near to Bullet anything can be. */
export function allowance(bullet, shuffled, withoutPhysics) {
  return 1.5 * distanceBetween(shuffled, bullet) + 0.1 * distanceBetween(withoutPhysics, bullet) + 0.02;
}

export function shuffleJoints(mesh) {
  mesh.metadata = { ...mesh.metadata, joints: new Dice(1).shuffled(mesh.metadata.joints) };
}
