// The process that `runProbe` starts. It answers one request.
import { once } from "node:events";
import { dress } from "./dress.js";
import { footprint } from "./footprint.js";
import { start } from "./start.js";

const PROBES = { dress, footprint, start };
export type Probes = typeof PROBES;

process.send!("ready");
const [[name, parameters]] = (await once(process, "message")) as [[keyof Probes, unknown[]]];
const answer: unknown = await Reflect.apply(PROBES[name], undefined, parameters);
process.send!(answer, () => process.exit());
