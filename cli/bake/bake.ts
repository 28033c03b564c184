import { DEFAULT_PROFILE, type PhysicsProfile } from "../../src/solver/profiles.js";
import { quote } from "../../src/support/text.js";
import { FileError } from "../files/FileError.js";
import type { ModelFile, MotionFile } from "../files/inputs.js";
import { type Output, writeWhole } from "../files/output.js";
import { joinAroundBoneKeys, joinVmd } from "../files/vmdParts.js";
import { ExitCode, type Outcome, listNames, section } from "../Outcome.js";
import { lastFrameOf, startModel } from "../startModel.js";
import type { Progress } from "../Progress.js";
import { FrameKeys, keptParts } from "./keys.js";
import { type Unnamed, planBake } from "./planBake.js";
import { type Stray, PlaybackVerifier } from "./PlaybackVerifier.js";
import { playerWarnings } from "./playerWarnings.js";

/** The most new keys in a file: about a gigabyte, which is more than a player can be expected to load. */
const MAX_KEYS = 10_000_000;

/** Physics runs at 60 Hz, and a motion has 30 frames to the second. */
const STEPS_PER_FRAME = 2;

export interface BakeReport {
  readonly output: string;
  readonly profile: PhysicsProfile;
  readonly frames: number;
  /** The bones that got a key in every frame. */
  readonly bones: readonly string[];
  /** The new bone keys. */
  readonly keys: number;
  readonly ikSwitchedOff: readonly string[];
  readonly unnamed: readonly Unnamed[];
  readonly strays: readonly Stray[];
  /** What other players will make of the file. */
  readonly warnings: readonly string[];
}

export async function bake(
  model: ModelFile,
  motion: MotionFile,
  output: Output,
  progress: Progress,
  profile: PhysicsProfile = DEFAULT_PROFILE,
): Promise<Outcome<BakeReport>> {
  const simulated = await startModel(model, { motion: joinVmd(motion.parts), profile });
  const frames = lastFrameOf(simulated, motion) + 1;
  const plan = planBake(simulated);
  if (plan.keyed.length + plan.unnamed.length === 0) throw new FileError(model.path, "has no simulated bones to bake");
  const keys = frames * plan.keyed.length;
  if (keys > MAX_KEYS)
    throw new FileError(motion.path, `would need ${keys} keys on this model, and the limit is ${MAX_KEYS}`);

  const kept = keptParts(motion.parts, plan);
  const player = await startModel(model, { motion: joinVmd(kept), options: { buildPhysics: false } });
  const verifier = new PlaybackVerifier(player, simulated.model, plan.keyed);
  const frameKeys = new FrameKeys(plan.keyed);

  // A frame of no length shows frame 0, with the hair settled.
  await simulated.runtime.stepAsync(0);

  function* chunks(): Generator<Uint8Array> {
    const [before, after] = joinAroundBoneKeys(kept, keys);
    yield before;
    for (let frame = 0; frame < frames; frame++) {
      progress.report("Baking", frame / frames);
      if (frame > 0) for (let step = 0; step < STEPS_PER_FRAME; step++) simulated.frame();
      yield frameKeys.encode(frame, verifier.solveKeys(frame));
    }
    yield after;
  }
  await writeWhole(output, chunks());
  for (const { scene } of [simulated, player]) scene.dispose();

  const { ikSwitchedOff, unnamed } = plan;
  const bones = plan.keyed.map(({ name }) => name);
  const warnings = playerWarnings(plan, kept.boneKeys.length + keys);
  const data = {
    output: output.path,
    profile,
    frames,
    bones,
    keys,
    ikSwitchedOff,
    unnamed,
    strays: verifier.strays(),
    warnings,
  };
  return { data, text: describe(data), exitCode: data.strays.length > 0 ? ExitCode.incomplete : ExitCode.done };
}

function describe({ output, frames, bones, keys, ikSwitchedOff, unnamed, strays, warnings }: BakeReport): string {
  const parts = [`Wrote ${quote(output)}: ${keys} new keys, for ${bones.length} bones over ${frames} frames.`];
  if (ikSwitchedOff.length > 0)
    parts.push(`IK is switched off, and its result keyed, for ${listNames(ikSwitchedOff)}.`);
  const renames = unnamed.map(({ bone, reason }) => `${quote(bone)} ${reason}`);
  if (renames.length > 0) parts.push(section("Left out, as VMD cannot name them. Rename them in the model:", renames));
  const gaps = strays.map(({ bone, distance }) => `${distance.toFixed(3).padStart(7)}  ${quote(bone)}`);
  if (gaps.length > 0) parts.push(section("Will not play back as simulated, by up to this many units:", gaps));
  if (warnings.length > 0) parts.push(section("In other players:", warnings));
  return parts.join("\n");
}
