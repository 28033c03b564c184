// The models and motions that a command line names.
import { subjectOf } from "../cli/bench/bench.js";
import type { Subject } from "../cli/bench/suite.js";
import { type MotionFile, readModel, readMotion } from "../cli/files/inputs.js";
import { gownPmx } from "../scenes/index.js";

/** @param model "character", "gown" or a path. */
export function subjectNamed(model: string, motion: MotionFile | undefined): Promise<Subject> {
  if (model === "character") return subjectOf(undefined, motion);
  return subjectOf(model === "gown" ? { path: model, bytes: gownPmx(), extension: ".pmx" } : readModel(model), motion);
}

/** Reads the value of `--real`, which is NAME=MODEL or NAME=MODEL,MOTION. */
export async function realSubject(text: string): Promise<Subject> {
  const [, name, model, motion] = /^([^=]+)=(.+?)(?:,(.+\.vmd))?$/i.exec(text) ?? [];
  if (!name) throw new Error(`--real takes NAME=MODEL or NAME=MODEL,MOTION, not ${text}.`);
  return { ...(await subjectOf(readModel(model), motion ? readMotion(motion) : undefined)), name };
}
