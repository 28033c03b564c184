import { Kernel } from "../wasm/Kernel.js";
import { Packet } from "./Packet.js";

/** A long batch gives a sign of life after each step that ends this long (ms) after the last sign. */
const PULSE_INTERVAL = 500;

/** The kernel instance that owns the worlds. Every threading mode runs this, which is why they agree bit for bit. */
export class SolverHost {
  readonly #kernel: Kernel;
  readonly #commands: Packet;
  readonly #results: Packet;

  private constructor(kernel: Kernel) {
    this.#kernel = kernel;
    this.#commands = new Packet(kernel);
    this.#results = new Packet(kernel);
  }

  static async start(module: WebAssembly.Module): Promise<SolverHost> {
    return new SolverHost(await Kernel.instantiate(module));
  }

  /** For a worker, whose first batch may be right behind its start. Browsers may refuse this on a page's own thread. */
  static startAtOnce(module: WebAssembly.Module): SolverHost {
    return new SolverHost(Kernel.instantiateAtOnce(module));
  }

  /** Returns the results, as a view that holds until the next call. After a throw, the host is of no more use. */
  execute(commands: Int32Array, onPulse?: () => void): Int32Array {
    const { exports } = this.#kernel;
    const start = performance.now();
    this.#commands.write(commands);
    let lastPulse = start;
    for (let at = 0; (at = exports.execute(this.#commands.pointer, this.#results.pointer, at)) > 0;) {
      if (!onPulse || performance.now() - lastPulse < PULSE_INTERVAL) continue;
      lastPulse = performance.now();
      onPulse();
    }
    exports.setSolverTime(this.#results.pointer, performance.now() - start);
    return this.results;
  }

  /** Those of the last batch. */
  get results(): Int32Array {
    return this.#results.read();
  }
}
