import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { NO_ROTATION, ZERO } from "../../src/support/algebra.js";
import { GeometryDef } from "../../src/wasm/records.generated.js";

const SHAPES = ["box", "capsule", "sphere", "hull", "plane", "mesh"];

const binary = readFileSync(execFileSync(process.execPath, ["test/shapes/buildProbe.mjs"], { encoding: "utf8" }));
export const kernel = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports;

const slots = [kernel.createSolid(), kernel.createSolid()];
const geometries = new WeakMap();

/** A solid at a place. */
export const placed = (solid, position = ZERO, rotation = NO_ROTATION) => ({ ...solid, position, rotation });

export function send(...vectors) {
  const floats = new Float32Array(kernel.memory.buffer, kernel.vectorsAddress());
  vectors.forEach((vector, i) => floats.set(vector, 4 * i));
}

const receive = (index) => [...new Float32Array(kernel.memory.buffer, kernel.vectorsAddress() + 16 * index, 4)];

export function createGeometry({ isMesh, vertices, indices }) {
  const count = vertices.length / 3;
  const def = kernel.zeroedBytes(GeometryDef.bytes + 16 * count + 4 * indices.length);
  const header = { vertexCount: count, indexCount: indices.length, isMesh, lender: 0, lentId: 0 };
  GeometryDef.write(new DataView(kernel.memory.buffer), def, header);
  const floats = new Float32Array(kernel.memory.buffer, def + GeometryDef.bytes);
  for (let i = 0; i < count; i++) floats.set(vertices.subarray(3 * i, 3 * i + 3), 4 * i);
  new Int32Array(kernel.memory.buffer, def + GeometryDef.bytes + 16 * count).set(indices);
  const geometry = kernel.createGeometry(def);
  kernel.releaseBytes(def);
  return geometry;
}

export function load(solid, slot = slots[0]) {
  const { geometry, halfExtents, length = 0, radius = 0 } = solid;
  if (geometry && !geometries.has(geometry)) geometries.set(geometry, createGeometry(geometry));
  send(solid.position, solid.rotation, [...(halfExtents ?? [0, length / 2, 0]), radius]);
  kernel.setSolid(slot, SHAPES.indexOf(solid.kind), geometry ? geometries.get(geometry) : 0);
  return slot;
}

export function collide(a, b, reach) {
  return Array.from({ length: kernel.collideSolids(load(a), load(b, slots[1]), reach) }, (_, index) => {
    const rows = Array.from({ length: kernel.readPatch(index) }, (_, i) => receive(i + 1));
    return { normal: receive(0).slice(0, 3), points: rows.map((r) => r.slice(0, 3)), distances: rows.map((r) => r[3]) };
  });
}

export function boundsOf(solid) {
  kernel.measureBounds(load(solid));
  return { lower: receive(0).slice(0, 3), upper: receive(1).slice(0, 3) };
}

export function castRay(solid, origin, direction, maxDistance = Infinity) {
  load(solid);
  send(origin, direction);
  kernel.castRayOn(slots[0], maxDistance);
  return { normal: receive(0).slice(0, 3), distance: receive(0)[3] };
}

export function sweep(moving, move, other, gap) {
  load(moving);
  load(other, slots[1]);
  send(move);
  return kernel.sweepSolid(slots[0], slots[1], gap);
}
