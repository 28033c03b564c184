import { ByteWriter } from "./ByteWriter.js";
import type { Vec2, Vec3 } from "./tuples.js";

const FILE_HEADER_BYTES = 14;
const INFO_HEADER_BYTES = 40;
const BYTES_PER_PIXEL = 3;

/** Gives the colour, from 0 to 1 in each channel, at texture coordinates that start at the top left. */
export type Painter = (u: number, v: number) => Vec3;

/** Paints an uncompressed 24-bit BMP file. */
export function writeBmp([width, height]: Vec2, paint: Painter): Uint8Array<ArrayBuffer> {
  const rowBytes = 4 * Math.ceil((width * BYTES_PER_PIXEL) / 4);
  const pixelsAt = FILE_HEADER_BYTES + INFO_HEADER_BYTES;
  const fileBytes = pixelsAt + rowBytes * height;
  const out = new ByteWriter();
  out.bytes(new TextEncoder().encode("BM")).i32(fileBytes).i32(0).i32(pixelsAt);
  out.i32(INFO_HEADER_BYTES).i32(width).i32(height).u16(1);
  out.u16(8 * BYTES_PER_PIXEL).bytes([], 24); // No compression, resolution or palette
  const row = new Uint8ClampedArray(rowBytes);
  for (let y = height - 1; y >= 0; y--) {
    for (let x = 0; x < width; x++) {
      const [red, green, blue] = paint((x + 0.5) / width, (y + 0.5) / height);
      row.set([255 * blue, 255 * green, 255 * red], x * BYTES_PER_PIXEL);
    }
    out.bytes(row);
  }
  return out.finish();
}
