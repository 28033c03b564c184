// A tiny model and motion as files on disk, named the way that Japanese downloads are.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { MmdMaterialRenderMethod } from "babylon-mmd/esm/Loader/materialBuilderBase.js";
import { MmdStandardMaterialBuilder } from "babylon-mmd/esm/Loader/mmdStandardMaterialBuilder.js";
import { BpmxConverter } from "babylon-mmd/esm/Loader/Optimized/bpmxConverter.js";
import { createHeadless } from "../../scenes/harness/headless.js";
import { writeBmp } from "../../scenes/formats/writeBmp.js";
import { encodeShiftJis } from "../../scenes/formats/shiftJis.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { POSE_TEXT } from "../demo/support.js";
import { windowsZip } from "../demo/zips.js";

export const TEXTURE_SIZE = [4, 2];
export const MUSIC_SECONDS = 3;
export const SLIDE = { frames: 30, distance: 6 };

const TEXTURE_PATH = "Tex\\からだ.bmp";
const texture = writeBmp(TEXTURE_SIZE, () => [0, 1, 0]);

/** A textured triangle, front and back, on one bone. It has no head. */
const model = writePmx({
  bones: [{ name: "センター" }],
  vertices: [{ position: [-5, 0, 0] }, { position: [0, 15, 0] }, { position: [5, 0, 0] }],
  // With only one material, babylon-mmd's BPMX converter writes a file that its reader cannot read.
  materials: [{ indices: [0, 1, 2], texture: TEXTURE_PATH }, { indices: [2, 1, 0] }],
});

/** Slides along +X at an even speed. */
const motion = writeVmd({
  boneKeys: [
    { bone: "センター", frame: 0 },
    { bone: "センター", frame: SLIDE.frames, position: [SLIDE.distance, 0, 0] },
  ],
});

/** Tilts the built-in character's head, and has physics on in a key for each bone of a twin tail. */
const hairKeys = [
  { bone: "頭", frame: 0, rotation: [0, 0, 0.28, 0.96] },
  ...[1, 2, 3].flatMap((link) => [
    { bone: `左テール${link}`, frame: 0 },
    // The loader drops a track that never moves.
    { bone: `左テール${link}`, frame: 300, position: [0, 0.001, 0] },
  ]),
];

/** Silence, as 8-bit mono PCM. */
function wav(seconds) {
  const rate = 8000;
  const bytes = Buffer.alloc(44 + rate * seconds, 128);
  bytes.write("RIFF....WAVEfmt ");
  bytes.write("data", 36);
  const words = { 4: bytes.length - 8, 16: 16, 20: 0x1_0001, 24: rate, 28: rate, 32: 0x8_0001, 40: rate * seconds };
  for (const [at, word] of Object.entries(words)) bytes.writeUInt32LE(word, Number(at));
  return bytes;
}

/** The model and its texture in one file, by babylon-mmd's converter. */
async function toBpmx() {
  const { scene } = createHeadless();
  const materialBuilder = new MmdStandardMaterialBuilder();
  materialBuilder.deleteTextureBufferAfterLoad = false;
  // The other methods draw the texture to look at its alpha.
  materialBuilder.renderMethod = MmdMaterialRenderMethod.DepthWriteAlphaBlending;
  const referenceFiles = [{ relativePath: TEXTURE_PATH, mimeType: "image/bmp", data: texture.buffer }];
  const { meshes } = await LoadAssetContainerAsync(model, scene, {
    pluginExtension: ".pmx",
    pluginOptions: { mmdmodel: { materialBuilder, referenceFiles, preserveSerializationData: true } },
  });
  const bytes = new Uint8Array(new BpmxConverter().convert(meshes[0]));
  scene.getEngine().dispose();
  return bytes;
}

/** Returns the paths. */
export async function writePuppetFiles(scratch) {
  const write = (name, bytes) => {
    const path = join(scratch, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    return path;
  };
  // Neither the letter case nor, as on macOS, the Unicode form is that of the path in the model.
  return {
    texture: write("人形/tex/からだ.BMP".normalize("NFD"), texture),
    zip: write(
      "配布.ZIP",
      await windowsZip({
        "表\\人形.pmx": model,
        "表\\TEX\\からだ.bmp": texture,
        "表\\小物.pmx": writePmx({ bones: [{ name: "根" }, { name: "先" }] }),
        "横歩き.vmd": motion,
      }),
    ),
    music: write("曲.WAV", wav(MUSIC_SECONDS)),
    badMusic: write("noise.mp3", "Not music."),
    face: write("lips.vmd", writeVmd({ morphKeys: [{ morph: "あ", frame: 0, weight: 0.75 }] })),
    folder: join(scratch, "人形"),
    model: write("人形/人形.PMX", model),
    bpmx: write("人形.BPMX", await toBpmx()),
    motion: write("横歩き.VMD", motion),
    cutModel: write("cut.pmx", model.subarray(0, model.length - 40)),
    cutMotion: write("cut &amp; run.vmd", motion.subarray(0, 100)),
    cameraMotion: write("camera.vmd", writeVmd({ cameraKeys: [{ frame: 0 }, { frame: 30, distance: -20 }] })),
    hairKeys: write("hair.vmd", writeVmd({ boneKeys: hairKeys })),
    pose: write("立ち.vpd", Uint8Array.from(encodeShiftJis(POSE_TEXT))),
    badTexture: write("壊れた/からだ.bmp", "Not an image."),
    text: write("readme.txt", "Not a model."),
  };
}
