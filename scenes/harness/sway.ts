// How a dance's physics looks, in numbers taken from the bone matrices alone.
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { IMmdRuntimeBone } from "babylon-mmd/esm/Runtime/IMmdRuntimeBone.js";
import { type ModelFixture, type AnimatedModel, type RuntimeFactory, type Dancer, startDancer } from "./fixture.js";
import { mean, quantile } from "../math/statistics.js";

/** The time in which a rig drops from its bind pose (s). It is not measured. */
const DROP_TIME = 2;

/** The share of bodies and gaps that count, best first. Some rigs fling a hidden weight about even under Bullet. */
const COUNTED_SHARE = 0.95;

export interface Sway {
  /** For each simulated body, its centre in model space, sample by sample. */
  readonly paths: readonly (readonly Vector3[])[];
  /** How far apart the two sides of a locked joint get, as the `COUNTED_SHARE` quantile of all samples. */
  readonly gap: number;
}

export interface Recording<Model extends AnimatedModel> {
  readonly seconds: number;
  readonly hertz?: number;
  /** Frames from one sample to the next. */
  readonly every?: number;
  /** Scripts the run: takes the dancer, and returns what to do before each frame. */
  readonly direct?: (dancer: Dancer<Model>) => ((seconds: number) => void) | undefined;
}

export async function recordSway<Model extends AnimatedModel>(
  createRuntime: RuntimeFactory<Model>,
  fixture: ModelFixture,
  { seconds, hertz = 60, every = 1, direct }: Recording<Model>,
): Promise<Sway> {
  const dancer = await startDancer(createRuntime, fixture);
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
    if (frame % every !== 0 || frame <= DROP_TIME * hertz) continue;
    centres.forEach((centre, i) => paths[i].push(centre()));
    for (const [a, b] of hinges) gaps.push(Vector3.Distance(a(), b()));
  }
  dancer.scene.dispose();
  return { paths, gap: gaps.length ? quantile(gaps, COUNTED_SHARE) : 0 };
}

/** The mean distance between the same body in two runs, without the worst twentieth of the bodies. */
export function distanceBetween(a: Sway, b: Sway): number {
  return trimmedMean(a.paths.map((path, body) => mean(path.map((at, i) => Vector3.Distance(at, b.paths[body][i])))));
}

/** How much a run trembles: the mean third difference of position, without the worst twentieth of the bodies. */
export function shakeOf({ paths }: Sway): number {
  const differences = (path: readonly Vector3[]): Vector3[] => path.slice(1).map((at, i) => at.subtract(path[i]));
  return trimmedMean(paths.map((path) => mean(differences(differences(differences(path))).map((d) => d.length()))));
}

/** How far from Bullet a run may be. Sway is chaotic, so Bullet with its joints shuffled sets how near any can come. */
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

function trimmedMean(values: readonly number[]): number {
  return mean(values.toSorted((a, b) => a - b).slice(0, Math.ceil(COUNTED_SHARE * values.length)));
}
