import { SolverHost } from "../src/physics/SolverHost.js";
import { Envelope } from "../src/physics/transport/Envelope.js";
import type { SolverService } from "../src/physics/transport/SolverService.js";
import { KERNEL_VERSION } from "../src/wasm/exports.generated.js";
import { versionOf } from "../src/wasm/versionOf.js";

export function createService(): SolverService {
  let host: SolverHost;
  let port: MessagePort;
  const answer = (envelope: Envelope<ArrayBufferLike>): void => envelope.write(host.execute(envelope.read()));

  return {
    async start(module, frames) {
      const version = versionOf(module);
      if (version !== KERNEL_VERSION)
        throw new Error(
          `its script is from yuremono ${KERNEL_VERSION}. Serve the worker.js of this version, ${version}.`,
        );
      host = await SolverHost.start(module);
      port = frames;
      port.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
        answer(new Envelope(data));
        port.postMessage(data, [data]);
      };
    },

    serve(buffer) {
      const envelope = new Envelope(buffer);
      while (envelope.awaitTurn()) {
        answer(envelope);
        if (envelope.handBack()) port.postMessage(null);
      }
    },
  };
}
