// The gown, and the gown with ten times the boxes. A ratio is the larger one's cost over the smaller one's.
//
// Time is the median inline frame, with the two taking turns. Memory is counted as in memory.ts.
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import { timeDancers } from "../../cli/bench/frames.js";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { type Row, compare } from "../../cli/bench/report.js";
import { startDancer } from "../../scenes/harness/fixture.js";
import type { Run } from "../../cli/bench/suite.js";
import { type Schedule, shorten } from "../../cli/bench/timing.js";
import { compareSizes } from "../instruments/compareSizes.js";
import { runProbe } from "../probes/runProbe.js";
import { danceVmd, gownPmx } from "../../scenes/index.js";

const SCHEDULE: Schedule = { warmUpBlocks: 12, blocks: 24, callsPerBlock: 50 };
const FURTHER_MODELS = 3;
const FRAMES_BEFORE_READING = 180;

export async function benchScale({ effort, report }: Run): Promise<Row[]> {
  const fixtures = [1, 10].map((size) => ({ model: gownPmx(size), motion: danceVmd() }));
  const dancers = [await startDancer(yuremono(), fixtures[0]), await startDancer(yuremono(), fixtures[1])];
  const [gown, tenfold] = dancers.map(
    ({ mesh }) => `gown of ${(mesh.metadata as MmdModelMetadata).rigidBodies.length} bodies`,
  );
  const times = await timeDancers(dancers, {
    ...shorten(SCHEDULE, effort),
    onProgress: (share) => report("Timing both gowns", share),
  });
  report("Measuring their memory");
  const [small, large] = await Promise.all(
    fixtures.map((fixture) => runProbe("footprint", "inline", fixture, FURTHER_MODELS, effort * FRAMES_BEFORE_READING)),
  );
  return [
    compare(`${gown}, whole frame`, times[0], tenfold, times[1]),
    compareSizes(`${gown}, runtime and model`, small.whole, tenfold, large.whole),
    compareSizes(`${gown}, one more model`, small.further, tenfold, large.further),
  ];
}
