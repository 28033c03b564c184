import { Kernel } from "../wasm/Kernel.js";
import { Packet } from "./Packet.js";

/** A long batch gives a sign of life after each step that ends this long (ms) after the last sign. */
const HEARTBEAT_INTERVAL = 500;

/** In Node the global is a getter. */
const clock = performance;

/** The kernel instance that owns the worlds. Every threading mode runs this, which is why they agree bit for bit. */
export class SolverHost {
  private readonly kernel: Kernel;
  private readonly commands: Packet;
  private readonly resultPacket: Packet;

  private constructor(kernel: Kernel) {
    this.kernel = kernel;
    this.commands = new Packet(kernel);
    this.resultPacket = new Packet(kernel);
  }

  static async start(module: WebAssembly.Module): Promise<SolverHost> {
    return new SolverHost(await Kernel.instantiate(module));
  }

  /** Starts synchronously, as a worker must to be ready for its first batch. Browsers may refuse this on a page's thread. */
  static startAtOnce(module: WebAssembly.Module): SolverHost {
    return new SolverHost(Kernel.instantiateAtOnce(module));
  }

  /** Executes a batch. The results are a view that holds until the next call. After a throw, the host is of no more use. */
  execute(commands: Int32Array, onHeartbeat?: () => void): Int32Array {
    const { exports } = this.kernel;
    const start = clock.now();
    this.commands.write(commands);
    let lastHeartbeat = start;
    for (let at = 0; (at = exports.execute(this.commands.pointer, this.resultPacket.pointer, at)) > 0;) {
      if (!onHeartbeat || clock.now() - lastHeartbeat < HEARTBEAT_INTERVAL) continue;
      lastHeartbeat = clock.now();
      onHeartbeat();
    }
    exports.setSolverTime(this.resultPacket.pointer, clock.now() - start);
    return this.resultPacket.read();
  }

  /** The results of the last batch. */
  get results(): Int32Array {
    return this.resultPacket.read();
  }
}
