import { ARM_DIRECTION } from "../character/landmarks.js";
import { onSide, SIDES, type Side } from "../character/sides.js";
import type { Vec3, Vec4, VmdBoneKeyDef, VmdCurve } from "../formats/index.js";
import { radians } from "../math/curves.js";
import { aboutAxis, between, multiply, fromEuler, rotate } from "../math/rotation.js";
import { add, cross, distance, dot, FORWARD, mix, normalize } from "../math/vector.js";
import { FRAMES_PER_BEAT } from "./choreography.js";
import type { ArmPose, FootPose, Pose } from "./poses.js";

const EASE: VmdCurve = [0.38, 0, 0.58, 1];
const SPEED_UP: VmdCurve = [0.45, 0, 0.75, 0.65];
const SLOW_DOWN: VmdCurve = [0.25, 0.35, 0.55, 1];

const HALF_BEAT = Math.floor(FRAMES_PER_BEAT / 2);
/** In MMD units: the sink of a soft knee, the rise between beats, and the height of a step. */
const SOFT_KNEE = 0.28;
const BOUNCE = 0.2;
const STEP_HEIGHT = 0.45;
/** Feet stand a little closer than the hips. */
const STANCE: Vec3 = [-0.08, 0, 0];

/** Frames by which loose parts trail the beat, which makes a movement flow outwards from the trunk. */
const LAG = { head: 2, elbow: 1, wrist: 3 };

const ELBOW_AXIS = normalize(cross(ARM_DIRECTION, FORWARD));

/** A rotation by degrees: bowing forwards, turning to her left, and leaning to her left. */
const attitude = (bow: number, turn: number, lean: number): Vec4 =>
  fromEuler([radians(-bow), radians(-turn), radians(-lean)]);

const turnOnSide = ({ sign }: Side, [x, y, z, w]: Vec4): Vec4 => [x, sign * y, sign * z, w];

/** The keys that carry her through the poses and back to the first. */
export function boneKeys(poses: readonly Pose[]): VmdBoneKeyDef[] {
  return [...poses, poses[0]].flatMap((pose, beat) => {
    const frame = beat * FRAMES_PER_BEAT;
    const previous = poses[beat - 1];
    // Every track has a key on the first and last frames, so that the loop closes.
    const trailing = (lag: number): number => frame + (beat % poses.length === 0 ? 0 : lag);
    return [
      spinKey(frame, pose, previous),
      ...weightKeys(frame, pose, previous),
      ...spineKeys(trailing, pose),
      ...SIDES.flatMap((side, index) => [
        ...armKeys(trailing, side, pose.arms[index]),
        ...footKeys(frame, side, pose.feet[index], previous?.feet[index]),
      ]),
    ];
  });
}

function spinKey(frame: number, { spin = 0 }: Pose, previous: Pose | undefined): VmdBoneKeyDef {
  const curve = !previous?.spin ? SPEED_UP : spin === 360 ? SLOW_DOWN : {};
  return { bone: "全ての親", frame, rotation: attitude(0, spin % 360, 0), curve };
}

/** She shifts her weight from beat to beat, and bobs up in between. */
function weightKeys(frame: number, { x, dip = SOFT_KNEE }: Pose, previous: Pose | undefined): VmdBoneKeyDef[] {
  const keys: VmdBoneKeyDef[] = [
    { bone: "センター", frame, position: [x, 0, 0], curve: EASE },
    { bone: "グルーブ", frame, position: [0, -dip, 0], curve: EASE },
  ];
  if (previous) {
    const top = Math.min(-0.05, BOUNCE - (dip + (previous.dip ?? SOFT_KNEE)) / 2);
    keys.push({ bone: "グルーブ", frame: frame - HALF_BEAT, position: [0, top, 0], curve: EASE });
  }
  return keys;
}

function spineKeys(trailing: (lag: number) => number, { lean, face = 0, bow = 0 }: Pose): VmdBoneKeyDef[] {
  const key = (bone: string, lag: number, rotation: Vec4): VmdBoneKeyDef => {
    return { bone, frame: trailing(lag), rotation, curve: EASE };
  };
  return [
    key("下半身", 0, attitude(0.3 * bow, 0.6 * face, 0.9 * lean)),
    key("上半身", 0, attitude(0.6 * bow, 0.6 * face, 0.55 * lean)),
    key("上半身2", 0, attitude(0.4 * bow - 2, 0.4 * face, 0.6 * lean)),
    key("首", LAG.head, attitude(0, -0.25 * face, 0.2 * lean)),
    key("頭", LAG.head, attitude(0.2 * bow, -0.3 * face, 0.5 * lean)),
    key("両目", 0, attitude(0, -0.3 * face, 0)),
  ];
}

function armKeys(trailing: (lag: number) => number, side: Side, arm: ArmPose): VmdBoneKeyDef[] {
  const [upper, fore] = [normalize(arm.upper), normalize(arm.fore)];
  const aim = between(ARM_DIRECTION, upper);
  const [hinge, wantedHinge] = [rotate(aim, ELBOW_AXIS), normalize(cross(upper, fore))];
  const twist = aboutAxis(upper, Math.atan2(dot(cross(hinge, wantedHinge), upper), dot(hinge, wantedHinge)));
  // The shoulder rises with the arm, and the arm turns that much less.
  const shrug = radians(14) * Math.max(0, upper[1] + 0.4);
  const key = (bone: string, lag: number, rotation: Vec4): VmdBoneKeyDef => {
    return { bone: side.name + bone, frame: trailing(lag), rotation: turnOnSide(side, rotation), curve: EASE };
  };
  return [
    key("肩", 0, aboutAxis(FORWARD, -shrug)),
    key("腕", 0, multiply(aboutAxis(FORWARD, shrug), multiply(twist, aim))),
    key("ひじ", LAG.elbow, aboutAxis(ELBOW_AXIS, Math.acos(dot(upper, fore)))),
    key(
      "手首",
      LAG.wrist,
      multiply(aboutAxis(ARM_DIRECTION, radians(-arm.roll)), aboutAxis(FORWARD, radians(-arm.flex))),
    ),
  ];
}

/** A foot that travels along the floor lifts on the way. */
function footKeys(frame: number, side: Side, foot: FootPose, previous: FootPose | undefined): VmdBoneKeyDef[] {
  const bone = `${side.name}足ＩＫ`;
  const place = ([x, y, z]: FootPose): Vec3 => add([x, y, z], onSide(side, STANCE));
  const pointed = (degrees: number = 0): Vec4 => attitude(degrees, 0, 0);
  const landing = { bone, frame, position: place(foot), rotation: pointed(foot[3]) };
  if (!previous || distance(place(foot), place(previous)) === 0) return [landing];
  const halfway = mix(place(previous), place(foot), 0.5);
  const height = Math.max(halfway[1], STEP_HEIGHT + 0.6 * halfway[1]);
  return [
    {
      bone,
      frame: frame - HALF_BEAT,
      position: [halfway[0], height, halfway[2]],
      rotation: pointed(10 + ((previous[3] ?? 0) + (foot[3] ?? 0)) / 2),
      curve: { x: SPEED_UP, y: EASE, z: SPEED_UP, rotation: EASE },
    },
    { ...landing, curve: { x: SLOW_DOWN, y: EASE, z: SLOW_DOWN, rotation: EASE } },
  ];
}
