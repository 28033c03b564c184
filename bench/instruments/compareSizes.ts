import type { Row } from "../../cli/bench/report.js";
import type { Footprint } from "./MemoryMeter.js";

/** The row that compares two footprints, by their totals. */
export function compareSizes(scene: string, ours: Footprint, peer: string, theirs: Footprint): Row {
  return {
    scene,
    peer,
    ratio: theirs.total / ours.total,
    kB: ours.total / 1000,
    peerKB: theirs.total / 1000,
    wasmKB: ours.wasm / 1000,
    peerWasmKB: theirs.wasm / 1000,
  };
}
