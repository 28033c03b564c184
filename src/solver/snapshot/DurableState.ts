// A solver's world without its caches, by id, and its way into and out of the records of assembly/world/durableState.ts.
import { WORD_BYTES } from "../../wasm/Kernel.js";
import type { Layout } from "../../wasm/Layout.js";
import {
  DurableBody,
  DurableCloth,
  DurableHead,
  DurableJoint,
  DurableParticle,
  DurableTouch,
} from "../../wasm/records.generated.js";

/** The state of a cloth's particles. Each array has three floats for each particle, in the world. */
export interface ClothState {
  readonly id: number;
  readonly position: Float32Array;
  readonly velocity: Float32Array;
  readonly target: Float32Array;
}

export interface DurableState {
  /** Seconds, on the client's clock. */
  readonly time: number;
  readonly bodies: readonly DurableBody[];
  readonly joints: readonly DurableJoint[];
  readonly touches: readonly DurableTouch[];
  /** One that is read may end in up to three particles that only fill its last block. */
  readonly cloths: readonly ClothState[];
}

const PARTICLE_FIELDS = ["position", "velocity", "target"] as const;
const PARTICLES_PER_BLOCK = 4;

export function decodeState(words: Int32Array): DurableState {
  const view = new DataView(words.buffer, words.byteOffset, words.byteLength);
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  let at = 0;
  const read = <Record>(layout: Layout<Record>): Record => layout.read(view, (at += layout.bytes) - layout.bytes);
  const readCloth = (): ClothState => {
    const { id, particleCount } = read(DurableCloth);
    const [position, velocity, target] = PARTICLE_FIELDS.map((field) => {
      const values = new Float32Array(3 * particleCount);
      for (let i = 0; i < values.length; i++) values[i] = floats[wordOf(at, field, i)];
      return values;
    });
    at += particleCount * DurableParticle.bytes;
    return { id, position, velocity, target };
  };
  const { time, bodyCount, jointCount, touchCount, clothCount } = read(DurableHead);
  return {
    time,
    bodies: Array.from({ length: bodyCount }, () => read(DurableBody)),
    joints: Array.from({ length: jointCount }, () => read(DurableJoint)),
    touches: Array.from({ length: touchCount }, () => read(DurableTouch)),
    cloths: Array.from({ length: clothCount }, readCloth),
  };
}

export function encodeState({ time, bodies, joints, touches, cloths }: DurableState): Int32Array {
  const bytes =
    DurableHead.bytes +
    bodies.length * DurableBody.bytes +
    joints.length * DurableJoint.bytes +
    touches.length * DurableTouch.bytes +
    cloths.reduce((sum, cloth) => sum + DurableCloth.bytes + paddedCount(cloth) * DurableParticle.bytes, 0);
  const floats = new Float32Array(bytes / WORD_BYTES);
  const view = new DataView(floats.buffer);
  let at = 0;
  const write = <Record>(layout: Layout<Record>, record: Record): void => {
    layout.write(view, at, record);
    at += layout.bytes;
  };
  write(DurableHead, {
    time,
    bodyCount: bodies.length,
    jointCount: joints.length,
    touchCount: touches.length,
    clothCount: cloths.length,
  });
  for (const body of bodies) write(DurableBody, body);
  for (const joint of joints) write(DurableJoint, joint);
  const ordered = touches.map(({ a, b }) => ({ a: Math.min(a, b), b: Math.max(a, b) }));
  for (const touch of ordered.sort((one, other) => one.a - other.a || one.b - other.b)) write(DurableTouch, touch);
  for (const cloth of cloths) {
    write(DurableCloth, { id: cloth.id, particleCount: paddedCount(cloth) });
    for (const field of PARTICLE_FIELDS) cloth[field].forEach((value, i) => (floats[wordOf(at, field, i)] = value));
    at += paddedCount(cloth) * DurableParticle.bytes;
  }
  return new Int32Array(floats.buffer);
}

function paddedCount({ position }: ClothState): number {
  return Math.ceil(position.length / 3 / PARTICLES_PER_BLOCK) * PARTICLES_PER_BLOCK;
}

/** Where the nth float of a field lies among the particles that start at this byte. */
function wordOf(start: number, field: keyof DurableParticle, n: number): number {
  return (start + Math.floor(n / 3) * DurableParticle.bytes + DurableParticle.offsets[field]) / WORD_BYTES + (n % 3);
}
