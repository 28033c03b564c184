// The bytes of a snapshot. Numbers are little-endian, and every part starts on a multiple of four bytes.
//
//   "YUREMONO"   format version   CRC-32 of all that follows   length of the text
//   the text: UTF-8 JSON, { kind, blocks: [the length of each, in words], content }
//   the blocks: 32-bit words. The content names one as { "int32": n }, { "float32": n } or { "float64": n }
import { describe } from "../../support/checks.js";
import { damaged, orDamaged } from "./errors.js";

/** Every earlier version must still open, and test/snapshots keeps a file of each. */
export const FORMAT_VERSION = 2;

export type SnapshotKind = "world" | "runtime";

export interface Snapshot {
  readonly version: number;
  /** Not yet checked. Each block that it names stands in it as a typed array. */
  readonly content: unknown;
  /** Format 1 names no blocks, and goes by their order. */
  readonly blocks: readonly Int32Array[];
}

const MAGIC = new TextEncoder().encode("YUREMONO");
const WORD = Int32Array.BYTES_PER_ELEMENT;
const VERSION_AT = MAGIC.length;
const CHECKSUM_AT = VERSION_AT + WORD;
const TEXT_LENGTH_AT = CHECKSUM_AT + WORD;
const TEXT_AT = TEXT_LENGTH_AT + WORD;

const BLOCK_TYPES = { int32: Int32Array, float32: Float32Array, float64: Float64Array };

type Block = InstanceType<(typeof BLOCK_TYPES)[keyof typeof BLOCK_TYPES]>;

/** @param content Plain data, whose typed arrays become the blocks. */
export function packSnapshot(kind: SnapshotKind, content: unknown): Uint8Array<ArrayBuffer> {
  const blocks: Block[] = [];
  const json = toJson(content, blocks);
  const lengths = blocks.map(({ byteLength }) => byteLength / WORD);
  const text = new TextEncoder().encode(`{"kind":"${kind}","blocks":[${lengths.join()}],"content":${json}}`);
  let at = TEXT_AT + padded(text.length);
  const bytes = new Uint8Array(blocks.reduce((sum, { byteLength }) => sum + byteLength, at));
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  bytes.set(text, TEXT_AT);
  for (const block of blocks) {
    bytes.set(new Uint8Array(block.buffer, block.byteOffset, block.byteLength), at);
    at += block.byteLength;
  }
  view.setUint32(VERSION_AT, FORMAT_VERSION, true);
  view.setUint32(TEXT_LENGTH_AT, text.length, true);
  view.setUint32(CHECKSUM_AT, crc32(bytes.subarray(TEXT_LENGTH_AT)), true);
  return bytes;
}

export function unpackSnapshot(kind: SnapshotKind, given: Uint8Array | ArrayBuffer): Snapshot {
  const isBuffer = Object.prototype.toString.call(given) === "[object ArrayBuffer]";
  if (!isBuffer && !ArrayBuffer.isView(given))
    throw new TypeError(`snapshot must be a Uint8Array, not ${describe(given)}.`);
  const bytes = ArrayBuffer.isView(given)
    ? new Uint8Array(given.buffer, given.byteOffset, given.byteLength)
    : new Uint8Array(given);
  if (!MAGIC.every((byte, i) => bytes[i] === byte)) throw new Error("These bytes are not a yuremono snapshot.");
  if (bytes.length < TEXT_AT) throw damaged("it is cut short");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(VERSION_AT, true);
  if (version > FORMAT_VERSION)
    throw new Error(
      `The snapshot has format version ${version}, from a newer yuremono. This one reads up to ${FORMAT_VERSION}.`,
    );
  if (version === 0 || view.getUint32(CHECKSUM_AT, true) !== crc32(bytes.subarray(TEXT_LENGTH_AT)))
    throw damaged("its checksum is wrong");

  const textLength = view.getUint32(TEXT_LENGTH_AT, true);
  const head = parse(bytes.subarray(TEXT_AT, TEXT_AT + textLength));
  if (head.kind !== kind)
    throw new Error(`The snapshot is of a ${head.kind === "world" ? "world" : "runtime"}, not of a ${kind}.`);
  let at = TEXT_AT + padded(textLength);
  const blocks = head.blocks.map((words) => {
    if (!(Number.isInteger(words) && words >= 0 && at + words * WORD <= bytes.length))
      throw damaged("a block is cut short");
    return new Int32Array(bytes.slice(at, (at += words * WORD)).buffer);
  });
  return { version, content: orDamaged(() => withBlocks(head.content, blocks)), blocks };
}

/** Adds typed arrays to `blocks`, and keeps the numbers that `JSON.stringify` would lose: 1e999 is read as infinity. */
function toJson(value: unknown, blocks: Block[]): string {
  if (value === Infinity || value === -Infinity) return value > 0 ? "1e999" : "-1e999";
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map((item) => toJson(item, blocks)).join()}]`;
  const type = ArrayBuffer.isView(value) && Object.entries(BLOCK_TYPES).find(([, Type]) => value instanceof Type);
  if (type) return `{"${type[0]}":${blocks.push(value as Block) - 1}}`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${toJson(item, blocks)}`).join()}}`;
}

/** Puts the blocks in the places that name them. It changes the data that it is given. */
function withBlocks(value: unknown, blocks: readonly Int32Array<ArrayBuffer>[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  const owner = value as Record<string, unknown>;
  for (const key of Object.keys(owner)) {
    if (!Object.hasOwn(BLOCK_TYPES, key)) {
      owner[key] = withBlocks(owner[key], blocks);
      continue;
    }
    const block = blocks.at(owner[key] as number);
    if (!block) throw new RangeError("a block is missing");
    return new BLOCK_TYPES[key as keyof typeof BLOCK_TYPES](block.buffer);
  }
  return value;
}

function parse(text: Uint8Array): { kind: unknown; blocks: number[]; content: unknown } {
  try {
    const { kind, blocks, content } = JSON.parse(new TextDecoder().decode(text)) as ReturnType<typeof parse>;
    return { kind, blocks: [...blocks], content };
  } catch (cause) {
    throw damaged("its text cannot be read", cause);
  }
}

function padded(bytes: number): number {
  return Math.ceil(bytes / WORD) * WORD;
}

let crcTable: Uint32Array | undefined;

/** As in zip and PNG. */
export function crc32(bytes: Uint8Array): number {
  crcTable ??= Uint32Array.from({ length: 256 }, (_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb8_8320 : 0);
    return byte;
  });
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ crcTable[(crc ^ bytes[i]) & 0xff];
  return ~crc >>> 0;
}
