// Models on the three.js runtime, and ways to read them through three.js alone.
import { Quaternion, Vector3 } from "three";
import { onTestFinished } from "vitest";
import { loadThreeClip, loadThreeMesh, prepareToDraw } from "../../scenes/harness/three.js";
import { writePmx } from "../../scenes/index.js";
import { MmdWorkerRuntime } from "../../src/entries/three.js";
import { loadMoeru } from "./moeruShape.js";

export const FRAME = 1 / 60;

export const LOADERS = { "three-stdlib": loadThreeMesh, "@moeru/three-mmd": loadMoeru };
export const LOADER_NAMES = Object.keys(LOADERS);

export async function startRuntime(options = {}) {
  const runtime = await MmdWorkerRuntime.create({ threading: "inline", ...options });
  onTestFinished(() => runtime.dispose());
  return runtime;
}

/** Stages a model, given as bytes or as a description, for the length of the running test. */
export async function stage(file, { loader = "three-stdlib", extension, motion, arrange, options, ...rest } = {}) {
  const runtime = rest.runtime ?? (await startRuntime(rest));
  const source = await LOADERS[loader](file.bones ? writePmx(file) : file, extension);
  const mesh = source.mesh ?? source;
  arrange?.(mesh, source);
  const model = runtime.createMmdModel(source, {
    ...(motion && { animation: loadThreeClip(motion, mesh) }),
    ...options,
  });
  const bone = (name) => mesh.skeleton.getBoneByName(name);
  return {
    runtime,
    source,
    mesh,
    model,
    bone,
    placeOf: (name) => bone(name).getWorldPosition(new Vector3()),
    turnOf: (name) => bone(name).getWorldQuaternion(new Quaternion()),
    /** Runs frames, and calls `before` with the number of each, from 1. */
    run(count = 1, before = (_frame) => undefined) {
      for (let frame = 1; frame <= count; frame++) {
        before(frame);
        runtime.update(FRAME);
      }
      prepareToDraw(mesh);
    },
  };
}

/** The matrices that the vertex shader would get now. */
export function skinningOf(mesh) {
  prepareToDraw(mesh);
  return mesh.skeleton.boneMatrices.slice();
}

/** Where each vertex is drawn, in the mesh's space. */
export function drawnVertices(mesh) {
  prepareToDraw(mesh);
  return Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
    mesh.getVertexPosition(i, new Vector3()),
  );
}

export const turn = (x, y, z, angle) => new Quaternion().setFromAxisAngle(new Vector3(x, y, z).normalize(), angle);

/** The largest difference between two lists of numbers. */
export const gap = (a, b) => Array.from(a).reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);
