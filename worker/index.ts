// The worker's entry, in a browser and in Node. Its first message is the port that controls it.
import { expose } from "comlink";
import { createService } from "./createService.js";

const listen = (control: MessagePort): void => expose(createService(), control);

if ("onmessage" in globalThis)
  addEventListener("message", (event: MessageEvent<MessagePort>) => listen(event.data), { once: true });
else process.getBuiltinModule("node:worker_threads").parentPort?.once("message", listen);
