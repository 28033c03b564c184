// The worker's entry, in a browser and in Node. Its first message is the port that controls it.
import { expose } from "comlink";
import type { Parcel } from "../src/solver/transport/parcel.js";
import { createService } from "./createService.js";

/** In a browser, frames come on the worker's own port, and may overtake the kernel, which comes on the other. */
function listenInBrowser({ data: control }: MessageEvent<MessagePort>): void {
  const early: MessageEvent<Parcel>[] = [];
  const keep = (event: MessageEvent<Parcel>): void => void early.push(event);
  addEventListener("message", keep);
  const takeEarlyMessages = (): MessageEvent<Parcel>[] => {
    removeEventListener("message", keep);
    return early.splice(0);
  };
  expose(createService(takeEarlyMessages), control);
}

function listenInNode(control: MessagePort): void {
  const service = createService(() => []);
  expose(service, control);
}

if ("onmessage" in globalThis) addEventListener("message", listenInBrowser, { once: true });
else process.getBuiltinModule("node:worker_threads").parentPort?.once("message", listenInNode);
