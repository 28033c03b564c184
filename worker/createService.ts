import { SolverHost } from "../src/solver/SolverHost.js";
import { Envelope } from "../src/solver/transport/Envelope.js";
import type { SolverService } from "../src/solver/transport/SolverService.js";
import { KERNEL_VERSION } from "../src/wasm/exports.generated.js";
import { versionOf } from "../src/wasm/versionOf.js";

export function createService(): SolverService {
  let host: SolverHost;
  let port: MessagePort;
  const notify = (): void => port.postMessage(null);

  return {
    start(module, frames) {
      const version = versionOf(module);
      if (version !== KERNEL_VERSION)
        throw new Error(
          `its script is from yuremono ${KERNEL_VERSION}. Serve the worker.js of this version, ${version}.`,
        );
      host = SolverHost.startAtOnce(module);
      port = frames;
      port.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
        const envelope = new Envelope(data);
        const results = host.execute(envelope.read(), notify);
        if (results.length > envelope.capacity) envelope.adopt(new ArrayBuffer(Envelope.bytesFor(results.length)));
        envelope.write(results);
        port.postMessage(envelope.buffer, [envelope.buffer]);
      };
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
