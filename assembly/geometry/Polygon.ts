import { Memory, zeroedBytes } from "../base/memory";
import { splat } from "../math/floats";
import { Vec3, Vec4, dot, lerp } from "../math/vec3";

/**
 * The corners of a convex polygon, in order. Their fourth lanes are the caller's to use, and clipping interpolates
 * them.
 */
@unmanaged
export class Polygon {
  count: i32;
  private capacity: i32;
  private firstCorner: Vec4;

  /** Allocates a polygon. It has room for one corner more than `capacity`, which `setToClipped` may write and drop. */
  static create(capacity: i32): Polygon {
    const polygon = changetype<Polygon>(zeroedBytes(Memory.stride<Polygon>() + <usize>capacity * sizeof<v128>()));
    polygon.capacity = capacity;
    return polygon;
  }

  @inline @operator("[]") corner(index: i32): Vec4 {
    return load<v128>(changetype<usize>(this) + <usize>index * sizeof<v128>(), offsetof<Polygon>("firstCorner"));
  }

  @inline write(index: i32, corner: Vec4): void {
    store<v128>(changetype<usize>(this) + <usize>index * sizeof<v128>(), corner, offsetof<Polygon>("firstCorner"));
  }

  @inline push(corner: Vec4): void {
    this.write(this.count++, corner);
  }

  /** Sutherland–Hodgman clipping, without branches: becomes the part of `source` where direction · point ≤ limit. */
  setToClipped(source: Polygon, direction: Vec3, limit: f32): void {
    const corners = source.count;
    const capacity = this.capacity;
    let count = 0;
    if (corners) {
      let from = source[corners - 1];
      let fromBeyond = dot(from, direction).x() - limit;
      for (let i = 0; i < corners && count < capacity; i++) {
        const to = source[i];
        const toBeyond = dot(to, direction).x() - limit;
        this.write(count, lerp(from, to, splat(fromBeyond / (fromBeyond - toBeyond))));
        count += i32(fromBeyond <= 0 != toBeyond <= 0);
        this.write(count, to);
        count += i32(toBeyond <= 0);
        from = to;
        fromBeyond = toBeyond;
      }
    }
    this.count = min(count, capacity);
  }
}
