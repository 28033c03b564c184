import { quote } from "../../src/support/text.js";
import { benchFrames } from "./frames.js";
import { type Row, formatTable } from "./report.js";
import type { Subject } from "./suite.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import type { ModelFile, MotionFile } from "../files/inputs.js";
import { joinVmd } from "../files/vmdParts.js";
import { ExitCode, type Outcome } from "../Outcome.js";
import { startModel } from "../startModel.js";
import type { Progress } from "../Progress.js";

const LEGEND = `Times are microseconds for a frame at 60 Hz and its skinning matrices. A ratio is the peer's
time over ours. The main thread's time is with a worker and a gaze.
distance is how far the sway is from Bullet's, in model units, without the worst twentieth of
the bodies; peerOwnDistance is how far Bullet's is from itself with its joints shuffled.`;

export async function bench(
  model: ModelFile | undefined,
  motion: MotionFile | undefined,
  progress: Progress,
): Promise<Outcome<Row[]>> {
  const rows = await benchFrames(await subjectOf(model, motion), {
    effort: 1,
    report: (task, share) => progress.report(task, share),
  }).finally(() => progress.end());
  return { data: rows, text: `${formatTable(rows)}\n\n${LEGEND}`, exitCode: ExitCode.done };
}

/** What to benchmark. The built-in character and dance stand in for files that are not given. */
export async function subjectOf(model: ModelFile | undefined, motion: MotionFile | undefined): Promise<Subject> {
  // The model is started once beforehand, so that a damaged model is reported by its name.
  if (model) (await startModel(model)).scene.dispose();
  const fixture = {
    model: model?.bytes ?? characterPmx(),
    extension: model?.extension,
    motion: motion ? joinVmd(motion.parts) : danceVmd(),
  };
  return { name: model ? quote(model.path).slice(1, -1) : "character", fixture };
}
