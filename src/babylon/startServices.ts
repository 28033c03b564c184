import * as is from "../support/values.js";
import { SOLVER_OPTION_NAMES, type SolverOptions, openPool } from "../solver/openChannel.js";
import { type Pool, suitableWorkerCount } from "../solver/Pool.js";
import { nodeBuiltins } from "../support/node.js";
import { checkOptionNames } from "../support/options.js";
import { resolveUrl } from "../support/resolveUrl.js";
import { messageOf } from "../support/text.js";
import { compileKernel } from "../wasm/compileKernel.js";
import { BabylonLog } from "./BabylonLog.js";
import type { MmdWorkerModel, ModelServices } from "./model/MmdWorkerModel.js";
import { KeyStore } from "../core/animation/KeyStore.js";
import { PhysicsSettings } from "../core/PhysicsSettings.js";
import { RigWorlds } from "../core/rig/RigWorlds.js";
import { Statistics } from "../core/Statistics.js";

export interface MmdWorkerRuntimeOptions extends SolverOptions {
  /** Worlds are spread over at most this many workers. The default is one less than the cores, from 1 to 8. */
  readonly maxWorkers?: number;
}

/** Each is a thread with a kernel of its own, so a slip must not start thousands. */
const checkWorkerCount = is.whole(1, 64);

/** @internal */
export interface Services extends ModelServices {
  readonly Model: typeof MmdWorkerModel;
  readonly log: BabylonLog;
  readonly pool: Pool;
  readonly statistics: Statistics;
}

/** @internal Loads and starts all that a runtime needs and cannot have at once. */
export async function startServices(options: MmdWorkerRuntimeOptions): Promise<Services> {
  checkOptionNames("The runtime's options", options, [...SOLVER_OPTION_NAMES, "maxWorkers"]);
  const mostWorkers = checkWorkerCount("maxWorkers", options.maxWorkers ?? suitableWorkerCount());
  const log = new BabylonLog();
  // The kernel compiles meanwhile, but no worker starts before the models are known to load.
  const [, Model] = await Promise.all([compileKernel(resolveUrl("wasmUrl", options.wasmUrl)), loadModelClass()]);
  const pool = await openPool(options, mostWorkers, (error) => log.fault(error));
  const { kernel } = pool;
  const statistics = new Statistics(pool);
  return {
    Model,
    kernel,
    pool,
    statistics,
    log,
    keys: new KeyStore(kernel),
    rigWorlds: new RigWorlds(pool, new PhysicsSettings(), log, statistics),
  };
}

/** Models need babylon-mmd, which plain Node cannot load. Importing it only here keeps the package itself importable. */
async function loadModelClass(): Promise<typeof MmdWorkerModel> {
  try {
    return (await import("./model/MmdWorkerModel.js")).MmdWorkerModel;
  } catch (cause) {
    const hint = nodeBuiltins() ? " Install it, and start Node with --import yuremono/register." : "";
    throw new Error(`yuremono could not load babylon-mmd.${hint} (${messageOf(cause)})`, { cause });
  }
}
