// How each joint behaves over a motion, taken from the bones' matrices alone.
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { RuntimeBone } from "../../src/entries/index.js";
import { FRAME_RATE } from "../../src/core/frame/Timeline.js";
import { finiteVec3 } from "../../src/support/repair.js";
import { NO_BONE } from "../../src/core/skeleton/SkeletonDef.js";
import type { Vec3 } from "../../src/support/tuples.js";
import type { RunningModel } from "../startModel.js";
import type { Progress } from "../Progress.js";
import type { ReadBody, ReadJoint, ReadRig } from "./readRig.js";

/** The frames in which a rig drops from its bind pose. They are not measured. */
const DROP_FRAMES = 2 * FRAME_RATE;

/** How far a joint's two sides are apart beyond its limits (units). */
export interface Stretch {
  readonly joint: string;
  readonly mean: number;
  readonly most: number;
  /** The motion's frame in which the stretch was greatest. */
  readonly frame: number;
}

export interface Shake {
  readonly joint: string;
  /** The amplitude of a turn to and fro in every step that would have the same mean third difference. */
  readonly degrees: number;
}

/** Plays the motion. Each ranking starts with its worst joint. */
export function measureJoints(
  running: RunningModel,
  { joints, bones }: ReadRig,
  frames: number,
  progress: Progress,
): { stretch: Stretch[]; shake: Shake[]; unmeasured: string[] } {
  const showsRotation = (body: ReadBody): boolean => {
    const bone = bones[body.def.bone];
    if (body.def.isAnchor) return body.def.bone === NO_BONE || bone.movers.length === 0;
    return body.def.bone !== NO_BONE && bone.movers.at(-1) === body && !bone.def.afterPhysics;
  };
  const isVisible = ({ a, b }: ReadJoint): boolean => showsRotation(a) && showsRotation(b);
  const showsPositions = ({ a, b }: ReadJoint): boolean => !a.def.keepsBonePosition && !b.def.keepsBonePosition;

  const gauges = joints.filter(isVisible).map((joint) => new Gauge(joint, running.model.runtimeBones));
  const framesPerStep = (running.clock.deltaTime / 1000) * FRAME_RATE;
  for (let frame = framesPerStep; frame <= frames; frame += framesPerStep) {
    progress.report("Simulating", frame / frames);
    running.frame();
    if (frame > DROP_FRAMES) for (const gauge of gauges) gauge.sample(frame);
  }
  const stretch = gauges.filter(({ joint }) => showsPositions(joint)).map((gauge) => gauge.stretch);
  return {
    stretch: stretch.sort((a, b) => b.mean - a.mean),
    shake: gauges.map((gauge) => gauge.shake).sort((a, b) => b.degrees - a.degrees),
    unmeasured: joints.filter((joint) => !isVisible(joint) || !showsPositions(joint)).map(({ name }) => name),
  };
}

/** The third difference of +x, −x, +x, −x is 8x, and a quaternion moves by half of its angle. */
const DEGREES_PER_DIFFERENCE = ((2 / 8) * 180) / Math.PI;

const [sideA, sideB, relative] = [new Matrix(), new Matrix(), new Matrix()];
const offset = new Vector3();
const rotation = new Quaternion();

class Gauge {
  readonly joint: ReadJoint;
  readonly #placeA: (result: Matrix) => Matrix;
  readonly #placeB: (result: Matrix) => Matrix;
  readonly #lower: Vec3;
  readonly #upper: Vec3;
  /** The last rotation of one side against the other, then its first and second differences. */
  readonly #history = [new Quaternion(), new Quaternion(), new Quaternion()];
  #samples = 0;
  #stretchSum = 0;
  #most = 0;
  #frameOfMost = 0;
  #shakeSum = 0;

  constructor(joint: ReadJoint, bones: readonly RuntimeBone[]) {
    const { file, a, b } = joint;
    const turn = Quaternion.FromEulerAngles(...finiteVec3(file.rotation));
    const frame = Matrix.Compose(Vector3.One(), turn, new Vector3(...finiteVec3(file.position)));
    this.joint = joint;
    this.#placeA = carriedBy(bones[a.def.bone], frame);
    this.#placeB = carriedBy(bones[b.def.bone], frame);
    this.#lower = joint.motion.linear.lower;
    this.#upper = joint.motion.linear.upper;
  }

  get stretch(): Stretch {
    const mean = this.#stretchSum / this.#samples;
    return { joint: this.joint.name, mean, most: this.#most, frame: Math.round(this.#frameOfMost) };
  }

  get shake(): Shake {
    const differences = this.#samples - this.#history.length;
    return { joint: this.joint.name, degrees: (DEGREES_PER_DIFFERENCE * this.#shakeSum) / differences };
  }

  sample(frame: number): void {
    this.#placeB(sideB).multiplyToRef(this.#placeA(sideA).invert(), relative);
    const { x, y, z } = relative.getTranslationToRef(offset);
    const stretch = Math.hypot(this.#excess(x, 0), this.#excess(y, 1), this.#excess(z, 2));
    this.#stretchSum += stretch;
    if (stretch > this.#most) [this.#most, this.#frameOfMost] = [stretch, frame];

    const difference = Quaternion.FromRotationMatrixToRef(relative, rotation);
    if (Quaternion.Dot(difference, this.#history[0]) < 0) difference.scaleInPlace(-1);
    for (const last of this.#history) last.addInPlace(difference.subtractInPlace(last));
    if (this.#samples++ >= this.#history.length) this.#shakeSum += difference.length();
  }

  #excess(value: number, axis: number): number {
    const [lower, upper] = [this.#lower[axis], this.#upper[axis]];
    return lower > upper ? 0 : Math.max(lower - value, value - upper, 0);
  }
}

/** Returns a function that finds where a bone has taken a frame of the bind pose. Without a bone it stays. */
function carriedBy(bone: RuntimeBone | undefined, frame: Matrix): (result: Matrix) => Matrix {
  if (!bone) return (result) => result.copyFrom(frame);
  const local = frame.multiply(bone.linkedBone.getAbsoluteInverseBindMatrix());
  return (result) => local.multiplyToRef(bone.getWorldMatrixToRef(result), result);
}
