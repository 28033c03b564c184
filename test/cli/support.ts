import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { readModel, readMotion } from "../../cli/files/inputs.js";
import { Progress } from "../../cli/Progress.js";
import { writePmx, writeVmd } from "../../scenes/index.js";

export const silence = new Progress({ isTTY: false, write: () => true });

/** A folder for the length of a test file, and ways to put files in it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "yuremono-cli-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  let files = 0;
  const path = (name = `file${files++}`) => join(folder, name);
  const save = (bytes, name = undefined) => {
    const saved = path(name);
    writeFileSync(saved, bytes);
    return saved;
  };
  return {
    folder,
    path,
    save,
    /** These take bytes or a description. */
    modelFile: (model) => readModel(save(model.bones ? writePmx(model) : model)),
    motionFile: (motion) => readMotion(save(motion instanceof Uint8Array ? motion : writeVmd(motion))),
  };
}

export const turnAboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

/** A second and a half in which `head` sways and tilts. */
export function headShake(physics = true) {
  return [0, 1, -1, 0].map((side, i) => ({
    bone: "head",
    frame: 15 * i,
    position: [2 * side, 0, side],
    rotation: turnAboutZ(0.5 * side),
    curve: [0.4, 0.1, 0.6, 0.9],
    physics,
  }));
}
