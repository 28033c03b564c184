// The generated character with a cape and a gaze, and all that a viewer sees of it.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { Gaze } from "../../src/entries/index.js";
import { theatre } from "../scene/support.js";

const [CHARACTER, DANCE] = [characterPmx(), danceVmd()];

/** A dancer that has yet to run a frame. Its timeline is paused at frame 0. */
export async function dancer({ threading = "inline", isDressed = true, ...options } = {}) {
  const stage = await theatre(threading);
  const { runtime } = stage;
  const model = await stage.add({ def: CHARACTER, motion: DANCE, ...options });
  const target = new Vector3(12, 18, -20);
  const gaze = isDressed && new Gaze(model, { target, blinks: true, seed: 5 });
  const garment = isDressed && new Garment(model, { part: "skirt", keepShape: 0.2 });
  const skirt = model.mesh.metadata.meshes.find(({ name }) => name === "skirt");
  const eyelids = model.mesh.metadata.meshes.flatMap(
    (mesh) => mesh.morphTargetManager?.getTargetByName("まばたき") ?? [],
  );
  expect(eyelids).not.toEqual([]);
  /** The bones' matrices, the eyelids and the cloth. */
  const picture = () =>
    Float32Array.of(
      ...model.worldTransformMatrices,
      ...eyelids.map(({ influence }) => influence),
      ...skirt.getVerticesData("position"),
    );
  return {
    ...stage,
    model,
    target,
    gaze,
    garment,
    picture,
    /** Runs stepped frames, and returns their pictures. */
    async film(count, milliseconds = FRAME, before = async (_frame) => {}) {
      const pictures = [];
      for (let frame = 0; frame < count; frame++) {
        await before(frame);
        await runtime.stepAsync(milliseconds);
        pictures.push(picture());
      }
      return pictures;
    },
    /** A frame that waits for nothing, as the scene's are. */
    liveFrame(milliseconds = FRAME) {
      runtime.beforePhysics(milliseconds);
      runtime.afterPhysics();
    },
  };
}

export const difference = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

export function expectSameFilm(got, expected) {
  expect(got.map((picture, frame) => difference(picture, expected[frame]))).toEqual(expected.map(() => 0));
}
