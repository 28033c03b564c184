import { Logger } from "@babylonjs/core/Misc/logger.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { PmxObject } from "babylon-mmd/esm/Loader/Parser/pmxObject.js";
import type { MmdWorkerModel, MmdWorkerRuntime, PhysicsProfile } from "../src/entries/index.js";
import "../src/entries/readers.js";
import { FRAME_RATE } from "../src/core/frame/Timeline.js";
import { messageOf, quote } from "../src/support/text.js";
import { type ModelFixture, type Dancer, startDancer, yuremono } from "../scenes/harness/runtimes.js";
import { parsePmx21 } from "../scenes/harness/parsePmx21.js";
import { FileError } from "./files/FileError.js";
import type { ModelFile, MotionFile } from "./files/inputs.js";

/** The longest motion, an hour. One damaged key can make a motion last for years. */
const MAX_FRAMES = 3600 * FRAME_RATE;

/** How the loaders fail when they read past the end of a file. */
const PAST_THE_END = /outside the bounds|invalid typed array length|is not \w+ file/i;

// The loaders' remarks on real files would mix with the results.
Logger.LogLevels = Logger.NoneLogLevel;

/** A user's model, running inline on this runtime. */
export interface RunningModel extends Dancer<MmdWorkerModel> {
  readonly runtime: MmdWorkerRuntime;
  readonly metadata: MmdModelMetadata;
  /** The parsed file, if it is a PMX 2.1. */
  readonly pmx: PmxObject | undefined;
}

/** Starts a model on this runtime as an app would, with no repairs. A fault of the runtime is thrown by `frame`. */
export async function startModel(
  file: ModelFile,
  { motion, options, profile }: Pick<ModelFixture, "motion" | "options"> & { profile?: PhysicsProfile } = {},
): Promise<RunningModel> {
  const { path, bytes, extension } = file;
  // The loader says what is wrong with a file that cannot be parsed.
  const pmx = await parsePmx21(bytes).catch(() => undefined);
  const fixture = { model: bytes, extension, motion, options: { ...options, pmx }, unrepaired: true };
  const dancer = await startDancer(yuremono("inline", profile), fixture).catch((cause: unknown) => {
    const message = messageOf(cause);
    if (PAST_THE_END.test(message))
      throw new FileError(path, "is cut short or damaged: its data runs past its end", cause);
    throw new FileError(path, `is damaged, or of a kind that is not supported: ${quote(message)}`, cause);
  });
  let fault: Error | undefined;
  const runtime = dancer.runtime as MmdWorkerRuntime;
  runtime.onErrorObservable.add((error) => (fault ??= error));
  const frame = (): void => {
    dancer.frame();
    if (fault) throw new FileError(path, `could not be simulated: ${quote(fault.message)}`, fault);
  };
  return { ...dancer, runtime, frame, pmx, metadata: dancer.mesh.metadata as MmdModelMetadata };
}

/** The number of the motion's last frame. */
export function lastFrameOf({ runtime }: RunningModel, motion: MotionFile | undefined): number {
  const last = runtime.animationFrameTimeDuration;
  if (motion && last > MAX_FRAMES)
    throw new FileError(motion.path, `has a key at frame ${last}, and the limit is ${MAX_FRAMES}, an hour`);
  return last;
}
