import { findBones, findUsualBone } from "../../src/core/gaze/findBones.js";
import { NO_BONE } from "../../src/core/skeleton/SkeletonDef.js";
import { FRAME_RATE } from "../../src/core/frame/Timeline.js";
import { DEFAULT_PROFILE, type PhysicsProfile } from "../../src/solver/profiles.js";
import { quote } from "../../src/support/text.js";
import { danceVmd } from "../../scenes/index.js";
import type { ModelFile, MotionFile } from "../files/inputs.js";
import { joinVmd } from "../files/vmdParts.js";
import { ExitCode, type Outcome, listNames, section } from "../Outcome.js";
import { type RunningModel, lastFrameOf, startModel } from "../startModel.js";
import type { Progress } from "../Progress.js";
import { fileOddities } from "./fileOddities.js";
import { type Shake, type Stretch, measureJoints } from "./measureJoints.js";
import { motionOddities } from "./motionOddities.js";
import type { Oddity } from "./Oddity.js";
import { pmx21Oddities } from "./pmx21Oddities.js";
import { readRig } from "./readRig.js";
import { rigOddities } from "./rigOddities.js";

/** How many joints each ranking holds. */
const WORST_SHOWN = 5;

/** A shorter motion, such as a pose, holds its last frame until this one. */
const MIN_FRAMES = 5 * FRAME_RATE;

export interface CheckReport {
  readonly model: string;
  /** The motion's path, or null for the built-in dance. */
  readonly motion: string | null;
  readonly profile: PhysicsProfile;
  readonly counts: Readonly<Record<"bones" | "bodies" | "simulatedBodies" | "joints" | "frames", number>>;
  /** What the runtime logs as it repairs the file or leaves parts of it out. */
  readonly warnings: readonly string[];
  readonly oddities: readonly Oddity[];
  /** The name of the bone in each role. Null without a head, as gaze then refuses the model. */
  readonly gaze: Readonly<Record<string, string | null>> | null;
  readonly stretch: readonly Stretch[];
  readonly shake: readonly Shake[];
  /** Joints with a body whose place no bone shows. */
  readonly unmeasured: readonly string[];
}

export async function check(
  model: ModelFile,
  motion: MotionFile | undefined,
  progress: Progress,
  profile: PhysicsProfile = DEFAULT_PROFILE,
): Promise<Outcome<CheckReport>> {
  const running = await startModel(model, { motion: motion ? joinVmd(motion.parts) : danceVmd(), profile });
  const frames = Math.max(lastFrameOf(running, motion), MIN_FRAMES);
  const rig = readRig(running);
  const { stretch, shake, unmeasured } = measureJoints(running, rig, frames, progress);
  const data: CheckReport = {
    model: model.path,
    motion: motion?.path ?? null,
    profile,
    counts: {
      bones: rig.bones.length,
      bodies: rig.bodies.length,
      simulatedBodies: rig.bodies.filter(({ def }) => !def.isAnchor).length,
      joints: running.metadata.joints.length,
      frames,
    },
    warnings: rig.warnings,
    oddities: [
      ...rigOddities(rig),
      ...pmx21Oddities(running),
      ...fileOddities(model, running.metadata),
      ...(motion ? motionOddities(running, rig, motion) : []),
    ].filter(({ names }) => names.length > 0),
    gaze: gazeBones(running),
    stretch: stretch.slice(0, WORST_SHOWN),
    shake: shake.slice(0, WORST_SHOWN),
    unmeasured,
  };
  running.scene.dispose();
  return { data, text: describe(data), exitCode: ExitCode.done };
}

function gazeBones({ model }: RunningModel): CheckReport["gaze"] {
  if (findUsualBone(model.runtimeBones, "head") === NO_BONE) return null;
  const roles = Object.entries(findBones(model.runtimeBones));
  return Object.fromEntries(roles.map(([role, bone]) => [role, model.runtimeBones[bone]?.name ?? null]));
}

function describe(report: CheckReport): string {
  const { counts, gaze, unmeasured } = report;
  const oddities = report.oddities.flatMap(({ what, names, handling }) => [
    `${what} (${names.length}): ${listNames(names)}`,
    `    ${handling}`,
  ]);
  const roles = gaze
    ? Object.entries(gaze).map(([role, name]) => `${role.padEnd(10)} ${name === null ? "none" : quote(name)}`)
    : ["No head was found. Name it in Gaze's option bones.head."];
  const column = (value: number, digits: number): string => value.toFixed(digits).padStart(8);
  const stretch = report.stretch.map(
    ({ joint, mean, most, frame }) => `${column(mean, 3)}${column(most, 3)}${column(frame, 0)}  ${quote(joint)}`,
  );
  const shake = report.shake.map(({ joint, degrees }) => `${column(degrees, 2)}  ${quote(joint)}`);
  const motion = report.motion === null ? "the built-in dance" : quote(report.motion);
  return [
    `${quote(report.model)}: ${counts.bones} bones, ${counts.bodies} bodies (${counts.simulatedBodies} simulated), ` +
      `${counts.joints} joints, over ${counts.frames} frames of ${motion}, in the ${report.profile} profile`,
    section("What is odd, and what the runtime does about it", [...report.warnings, ...oddities]),
    section("The bones that gaze will use", roles),
    section("The joints that stretch most: mean and most (units), and the frame of the most", stretch),
    section("The joints that shake most (degrees)", shake),
    ...(unmeasured.length > 0
      ? [`No bone shows where their bodies are, so stretch is unknown for: ${listNames(unmeasured)}`]
      : []),
  ].join("\n\n");
}
