// A tiny model and motion as files on disk, named the way that Japanese downloads are.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeBmp } from "../../bench/scenes/formats/writeBmp.js";
import { writePmx, writeVmd } from "../../bench/scenes/index.js";

export const TEXTURE_SIZE = [4, 2];
export const SLIDE = { frames: 30, distance: 6 };

/** One textured triangle on one bone. It has no head. */
const model = writePmx({
  bones: [{ name: "センター" }],
  vertices: [{ position: [-5, 0, 0] }, { position: [0, 15, 0] }, { position: [5, 0, 0] }],
  materials: [{ indices: [0, 1, 2], texture: "Tex\\からだ.bmp" }],
});

/** Slides along +X at an even speed. */
const motion = writeVmd({
  boneKeys: [
    { bone: "センター", frame: 0 },
    { bone: "センター", frame: SLIDE.frames, position: [SLIDE.distance, 0, 0] },
  ],
});

/** Returns the paths. */
export function writePuppetFiles(scratch) {
  const write = (name, bytes) => {
    const path = join(scratch, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    return path;
  };
  // Neither the letter case nor, as on macOS, the Unicode form is that of the path in the model.
  const texture = writeBmp(TEXTURE_SIZE, () => [0, 1, 0]);
  write("人形/tex/からだ.BMP".normalize("NFD"), texture);
  return {
    folder: join(scratch, "人形"),
    model: write("人形/人形.PMX", model),
    motion: write("横歩き.VMD", motion),
    cutModel: write("cut.pmx", model.subarray(0, model.length - 40)),
    cutMotion: write("cut &amp; run.vmd", motion.subarray(0, 100)),
    cameraMotion: write("camera.vmd", writeVmd({ cameraKeys: [{ frame: 0 }, { frame: 30, distance: -20 }] })),
    text: write("readme.txt", "Not a model."),
  };
}
