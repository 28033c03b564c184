// How a dance's physics looks, in numbers taken from the bone matrices alone.
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import { type ModelFixture, type AnimatedModel, type RuntimeFactory, type Dancer, startDancer } from "./runtimes.js";
import { quantile } from "../../cli/bench/timing.js";

/** Rigs drop from their bind pose at first. That time (s) is left out. */
const SETTLING_TIME = 2;

/** Some real rigs fling a hidden weight about even under Bullet, so the worst bodies and joints do not count. */
const COUNTED_SHARE = 0.95;

export interface Sway {
  /** For each simulated body, its centre in model space, sample by sample. */
  readonly paths: readonly (readonly Vector3[])[];
  /** How far apart the two sides of a locked joint get. */
  readonly gap: number;
}

export interface Recording<Model extends AnimatedModel> {
  readonly seconds: number;
  readonly hertz?: number;
  /** Frames from one sample to the next. */
  readonly every?: number;
  /** Takes the dancer, and returns what to do before each frame. */
  readonly direct?: (dancer: Dancer<Model>) => ((seconds: number) => void) | undefined;
}

export async function recordSway<Model extends AnimatedModel>(
  factory: RuntimeFactory<Model>,
  fixture: ModelFixture,
  { seconds, hertz = 60, every = 1, direct }: Recording<Model>,
): Promise<Sway> {
  const dancer = await startDancer(factory, fixture);
  const { rigidBodies, joints } = dancer.mesh.metadata as MmdModelMetadata;
  const boneOf = (body: number): IMmdRuntimeBone | undefined => dancer.model.runtimeBones[rigidBodies[body]?.boneIndex];
  const centres = rigidBodies.flatMap(({ physicsMode, shapePosition }, body) => {
    const bone = boneOf(body);
    return physicsMode !== 0 && bone ? [follow(bone, shapePosition)] : [];
  });
  const hinges = joints.flatMap(({ rigidbodyIndexA, rigidbodyIndexB, position, positionMin, positionMax }) => {
    const [a, b] = [boneOf(rigidbodyIndexA), boneOf(rigidbodyIndexB)];
    const isLocked = [...positionMin, ...positionMax].every((limit) => limit === 0);
    return isLocked && a && b && a !== b ? [[follow(a, position), follow(b, position)]] : [];
  });

  const paths = centres.map((): Vector3[] => []);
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
  return { paths, gap: gaps.length ? quantile(gaps, COUNTED_SHARE) : 0 };
}

/** The mean distance between the same body in two runs. */
export function distanceBetween(a: Sway, b: Sway): number {
  return overBodies(a.paths.map((path, body) => mean(path.map((at, i) => Vector3.Distance(at, b.paths[body][i])))));
}

/** The mean third difference of position. */
export function shakeOf({ paths }: Sway): number {
  const differences = (path: readonly Vector3[]): Vector3[] => path.slice(1).map((at, i) => at.subtract(path[i]));
  return overBodies(paths.map((path) => mean(differences(differences(differences(path))).map((d) => d.length()))));
}

/** Sway is chaotic, so Bullet with its joints in another order sets how near to Bullet anything can be. */
export function allowance(bullet: Sway, shuffled: Sway, withoutPhysics: Sway): number {
  return 1.5 * distanceBetween(shuffled, bullet) + 0.1 * distanceBetween(withoutPhysics, bullet) + 0.02;
}

/** Sorts the joints by a multiplicative hash of their places, which is the same shuffle in every run. */
export function shuffleJoints(mesh: Mesh): void {
  const metadata = mesh.metadata as MmdModelMetadata;
  const hash = (index: number): number => Math.imul(index + 1, 0x9e3779b1);
  const order = [...metadata.joints.keys()].sort((a, b) => hash(a) - hash(b));
  mesh.metadata = { ...metadata, joints: order.map((index) => metadata.joints[index]) };
}

/** Returns a function that finds a point of the bind pose on a bone. */
function follow(bone: IMmdRuntimeBone, point: ArrayLike<number>): () => Vector3 {
  const local = Vector3.TransformCoordinates(Vector3.FromArray(point), bone.linkedBone.getAbsoluteInverseBindMatrix());
  const matrix = new Matrix();
  return () => Vector3.TransformCoordinates(local, bone.getWorldMatrixToRef(matrix));
}

function overBodies(values: readonly number[]): number {
  return mean(values.toSorted((a, b) => a - b).slice(0, Math.ceil(COUNTED_SHARE * values.length)));
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(values.length, 1);
}
