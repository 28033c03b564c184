import { SolverHost } from "../src/solver/SolverHost.js";
import { Envelope } from "../src/solver/transport/Envelope.js";
import { type Parcel, commandsOf, packResults } from "../src/solver/transport/parcel.js";
import type { SolverService } from "../src/solver/transport/SolverService.js";
import { KERNEL_VERSION } from "../src/wasm/exports.generated.js";
import { versionOf } from "../src/wasm/versionOf.js";

/** @param takeEarlyMessages Returns what has come on the worker's own port before the solver could start. */
export function createService(takeEarlyMessages: () => readonly MessageEvent<Parcel>[]): SolverService {
  let host: SolverHost;
  let port: MessagePort;
  const notify = (): void => port.postMessage(null);
  const answer = ({ data }: MessageEvent<Parcel>): void => {
    const parcel = packResults(data, host.execute(commandsOf(data), notify));
    port.postMessage(parcel, [parcel.buffer]);
  };

  return {
    start(module, frames) {
      const version = versionOf(module);
      if (version !== KERNEL_VERSION)
        throw new Error(
          `its script is from yuremono ${KERNEL_VERSION}. Serve the worker.js of this version, ${version}.`,
        );
      host = SolverHost.startAtOnce(module);
      port = frames ?? (globalThis as unknown as MessagePort);
      if (frames) frames.onmessage = answer;
      else port.addEventListener("message", answer);
      for (const event of takeEarlyMessages()) answer(event);
    },

    serve(buffers) {
      const envelopes = buffers.map((buffer) => new Envelope(buffer));
      for (let i = 0, fits = true; fits && envelopes[i].awaitTurn(); i ^= 1) {
        const envelope = envelopes[i];
        envelope.write(envelope.length > 0 ? host.execute(envelope.read(), notify) : host.results);
        fits = !envelope.isOverfull;
        if (envelope.handBack()) notify();
      }
    },
  };
}
