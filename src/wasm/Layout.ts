import type { Four, Vec3 } from "../support/tuples.js";

const LANE_BYTES = Float32Array.BYTES_PER_ELEMENT;

/** How one of the kernel's records lies in its memory. The build makes these: see records.generated.ts. */
export interface Layout<Record> {
  /** The stride from one record to the next. */
  readonly bytes: number;
  /** Each field's offset in bytes from the start of the record. */
  readonly offsets: { readonly [Field in keyof Record]: number };
  read(view: DataView, address: number): Record;
  write(view: DataView, address: number, record: Record): void;
}

/** Records that are to lie side by side. */
export interface RecordList {
  readonly bytes: number;
  write(view: DataView, address: number): void;
}

export function listOf<Record>(layout: Layout<Record>, records: readonly Record[]): RecordList {
  return {
    bytes: records.length * layout.bytes,
    write: (view, address) => records.forEach((record, i) => layout.write(view, address + i * layout.bytes, record)),
  };
}

/** Records as they lie in the kernel. They cost no object each, until one is read. */
export class PackedRecords<Record> implements RecordList {
  readonly length: number;
  readonly layout: Layout<Record>;
  readonly #data: Uint8Array;
  readonly #view: DataView;

  constructor(layout: Layout<Record>, data: Uint8Array) {
    this.length = data.length / layout.bytes;
    this.layout = layout;
    this.#data = data;
    this.#view = new DataView(data.buffer, data.byteOffset);
  }

  get bytes(): number {
    return this.#data.length;
  }

  at(index: number): Record {
    return this.layout.read(this.#view, index * this.layout.bytes);
  }

  write(view: DataView, address: number): void {
    new Uint8Array(view.buffer, view.byteOffset + address).set(this.#data);
  }
}

/** The number of floats must be a multiple of four, so that what follows them stays aligned. */
export function listOfFloats(floats: Float32Array): RecordList {
  return {
    bytes: floats.byteLength,
    write: (view, address) => new Float32Array(view.buffer, view.byteOffset + address, floats.length).set(floats),
  };
}

/** One list after another. */
export function joinLists(...lists: readonly RecordList[]): RecordList {
  return {
    bytes: lists.reduce((sum, list) => sum + list.bytes, 0),
    write(view, address) {
      for (const list of lists) {
        list.write(view, address);
        address += list.bytes;
      }
    },
  };
}

export function readVec3(view: DataView, address: number): Vec3 {
  return [float(view, address, 0), float(view, address, 1), float(view, address, 2)];
}

export function readFour(view: DataView, address: number): Four {
  return [float(view, address, 0), float(view, address, 1), float(view, address, 2), float(view, address, 3)];
}

/** Writes four floats. A Vec3 gets a zero for its fourth. */
export function writeVector(view: DataView, address: number, values: Vec3 | Four): void {
  view.setFloat32(address, values[0], true);
  view.setFloat32(address + LANE_BYTES, values[1], true);
  view.setFloat32(address + 2 * LANE_BYTES, values[2], true);
  // Choosing between the two values first would box the number.
  if (values.length === 4) view.setFloat32(address + 3 * LANE_BYTES, values[3], true);
  else view.setFloat32(address + 3 * LANE_BYTES, 0, true);
}

export function readInts(view: DataView, address: number): Four {
  const int = (index: number): number => view.getInt32(address + index * LANE_BYTES, true);
  return [int(0), int(1), int(2), int(3)];
}

export function writeInts(view: DataView, address: number, values: Four): void {
  for (let i = 0; i < values.length; i++) view.setInt32(address + i * LANE_BYTES, values[i], true);
}

function float(view: DataView, address: number, index: number): number {
  return view.getFloat32(address + index * LANE_BYTES, true);
}
