import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

/** The memory that something takes, in bytes. */
export interface Footprint {
  /** Every page of the WebAssembly memories, used or not. */
  readonly wasm: number;
  /** The script heap and array buffers, after a collection. */
  readonly script: number;
  readonly total: number;
}

/** The memories of the meter that was started last. */
let newest: WebAssembly.Memory[] | undefined;

/** Tells what this thread has taken since the meter started. An instance of WebAssembly belongs to the newest meter. */
export class MemoryMeter {
  readonly #memories: WebAssembly.Memory[] = [];
  #scriptBefore = 0;

  static async start(): Promise<MemoryMeter> {
    if (!newest) watchInstances();
    const meter = new MemoryMeter();
    newest = meter.#memories;
    meter.#scriptBefore = await scriptBytes();
    return meter;
  }

  async read(): Promise<Footprint> {
    const script = (await scriptBytes()) - this.#scriptBefore;
    const wasm = this.#memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);
    return { wasm, script, total: wasm + script };
  }
}

/** Node does not say how much WebAssembly memory there is, so both ways of making an instance are watched. */
function watchInstances(): void {
  const note = (instance: WebAssembly.Instance): WebAssembly.Instance => {
    newest?.push(...Object.values(instance.exports).filter((value) => value instanceof WebAssembly.Memory));
    return instance;
  };
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct: (Instance, parameters) => note(Reflect.construct(Instance, parameters) as WebAssembly.Instance),
  });
  WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
    async apply(instantiate, self, parameters): Promise<unknown> {
      const made = (await Reflect.apply(instantiate, self, parameters)) as
        WebAssembly.Instance | WebAssembly.WebAssemblyInstantiatedSource;
      note("instance" in made ? made.instance : made);
      return made;
    },
  });
}

async function scriptBytes(): Promise<number> {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  // Array buffers are freed some time after the collection that finds them dead.
  for (let round = 0; round < 3; round++) {
    collect();
    await sleep(20);
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}
