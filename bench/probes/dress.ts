import { setTimeout as sleep } from "node:timers/promises";
import type * as ClothLibrary from "../../src/entries/cloth.js";
import type { MmdWorkerModel } from "../../src/entries/index.js";
import { type ModelFixture, loadMesh } from "../../scenes/harness/fixture.js";
import { FRAME, createHeadless } from "../../scenes/harness/headless.js";
import { importBuilt, loadRuntime } from "./loadRuntime.js";
import { FIRST_FRAMES, QUIET_TIME } from "./start.js";

/** How long each part took (ms). Loading yields now and then, and the others block the main thread. */
export type Dressing = Record<"loading" | "model" | "garment" | "frames", number>;

/** Creates a model and makes its skirt a garment, this many times. The first time, none of that code has run. */
export async function dress(fixture: ModelFixture, count: number): Promise<Dressing[]> {
  const createRuntime = await loadRuntime("shared");
  const { Garment } = (await importBuilt("entries/cloth.js")) as typeof ClothLibrary;
  const { scene } = createHeadless();
  const { runtime } = await createRuntime(scene);

  const dressings = [];
  for (let round = 0; round < count; round++) {
    const loadStart = performance.now();
    const mesh = await loadMesh(scene, fixture);
    const loading = performance.now() - loadStart;
    await sleep(QUIET_TIME);
    const start = performance.now();
    const model = runtime.createMmdModel(mesh) as MmdWorkerModel;
    const created = performance.now();
    new Garment(model, { part: "skirt" });
    const dressing = { loading, model: created - start, garment: performance.now() - created, frames: 0 };
    for (let frame = 0; frame < FIRST_FRAMES; frame++) {
      const frameStart = performance.now();
      runtime.beforePhysics(FRAME);
      runtime.afterPhysics();
      dressing.frames += performance.now() - frameStart;
      await sleep(FRAME);
    }
    dressings.push(dressing);
    runtime.destroyMmdModel(model);
    mesh.dispose();
  }
  scene.dispose();
  return dressings;
}
