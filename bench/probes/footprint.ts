import { type Footprint, MemoryMeter } from "../instruments/MemoryMeter.js";
import { type ModelFixture, loadFixture, loadMesh, looping, startLoadedDancer } from "../../scenes/harness/fixture.js";
import { loadRuntime } from "./loadRuntime.js";

export interface Footprints {
  /** The footprint of a runtime with one model and its motion. */
  readonly whole: Footprint;
  /** The mean footprint of the further models, which share the motion. */
  readonly further: Footprint;
}

/** @param frames How long to dance before each reading, so that the lists of contacts have grown. */
export async function footprint(
  name: "inline" | "bullet",
  fixture: ModelFixture,
  furtherModels: number,
  frames: number,
): Promise<Footprints> {
  const createRuntime = await loadRuntime(name);
  const loaded = await loadFixture(fixture);
  const meshes = [];
  while (meshes.length < furtherModels) meshes.push(await loadMesh(loaded.scene, fixture));

  const meter = await MemoryMeter.start();
  const dancer = await startLoadedDancer(createRuntime, loaded);
  const frame = looping(dancer);
  const danceAndRead = (): Promise<Footprint> => {
    for (let i = 0; i < frames; i++) frame();
    return meter.read();
  };
  const whole = await danceAndRead();
  meshes.forEach(dancer.addModel);
  await dancer.runtime.seekAnimation(0, false);
  const all = await danceAndRead();
  loaded.scene.dispose();
  const each = (part: keyof Footprint): number => (all[part] - whole[part]) / furtherModels;
  return { whole, further: { wasm: each("wasm"), script: each("script"), total: each("total") } };
}
