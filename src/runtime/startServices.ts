import type { Channel } from "../physics/Channel.js";
import { SOLVER_OPTION_NAMES, type SolverOptions, openChannel } from "../physics/openChannel.js";
import { nodeBuiltins } from "../support/node.js";
import { checkOptionNames } from "../support/options.js";
import { resolveUrl } from "../support/resolveUrl.js";
import { messageOf } from "../support/text.js";
import { compileKernel } from "../wasm/compileKernel.js";
import { Log } from "./Log.js";
import type { MmdWorkerModel, ModelServices } from "./model/MmdWorkerModel.js";
import { KeyStore } from "./motion/KeyStore.js";
import { PhysicsSettings } from "./PhysicsSettings.js";
import { Stages } from "./rig/Stages.js";

export interface Services extends ModelServices {
  readonly Model: typeof MmdWorkerModel;
  readonly channel: Channel;
  readonly fallbackReason: string | null;
}

/** Loads and starts all that a runtime needs and cannot have at once. */
export async function startServices(options: SolverOptions): Promise<Services> {
  checkOptionNames("The runtime's options", options, SOLVER_OPTION_NAMES);
  const log = new Log();
  // The kernel compiles meanwhile, but no worker starts before the models are known to load.
  const [, Model] = await Promise.all([compileKernel(resolveUrl("wasmUrl", options.wasmUrl)), loadModelClass()]);
  const { channel, fallbackReason } = await openChannel(options, (error) => log.fault(error));
  const { kernel } = channel;
  return {
    Model,
    kernel,
    channel,
    fallbackReason,
    log,
    keys: new KeyStore(kernel),
    stages: new Stages(channel, new PhysicsSettings(), log),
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
