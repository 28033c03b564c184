// How far inside a capsule the skin lies, as a table over the capsule's surface. A thigh is not round, and trousers
// bulge: with its relief, one capsule follows such a shape closely. `carveRelief` fills the table in.
//
//   row      from the tip of end `a` to the tip of end `b`, evenly along the axis
//   column   round the axis from `side`, by the diamond angle; the last column repeats the first
import { Floats, TINY, one, splat, zero } from "../../math/floats";
import { TaperedCapsule } from "../../math/TaperedCapsule";
import { Vec3, cross, dot, lerp, vec4 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";

@unmanaged
export class Relief {
  /** The capsule's three unit axes. */
  private axis: Vec3;
  private side: Vec3;
  private third: Vec3;
  /** The lengths between the two end spheres' centres, and over their caps. */
  private shank: Floats;
  private caps: Floats;
  /** The address of `size` rows of `size` insets. */
  insets: usize;
  size: i32;

  /** Turns the table with its capsule. */
  placeOn(capsule: TaperedCapsule): void {
    const axis = capsule.b - capsule.a;
    const length = dot(axis, axis).max(splat(TINY)).sqrt();
    this.axis = axis / length;
    this.side = capsule.side;
    this.third = cross(this.axis, capsule.side);
    this.shank = length;
    this.caps = capsule.a.wwww() + capsule.b.wwww();
  }

  /** How far from the first tip the surface is, in these unit directions from the spheres at these shares of the axis. */
  stationsOf(share: Floats, normal: Vec3x4): Floats {
    return share * this.shank + (normal.dot(Vec3x4.repeat(this.axis)) + one()) * splat(0.5) * this.caps;
  }

  insetsAt(station: Floats, normal: Vec3x4): Floats {
    const x = normal.dot(Vec3x4.repeat(this.side));
    const y = normal.dot(Vec3x4.repeat(this.third));
    const slope = y / (x.abs() + y.abs()).max(splat(TINY));
    const turn = (x >= zero()).choose(one() + slope, splat(3) - slope) * splat(0.25);

    const cells = splat(<f32>(this.size - 1));
    const row = (station * cells) / (this.shank + this.caps);
    const column = turn * cells;
    const firstRow = cellOf(row, this.size);
    const firstColumn = cellOf(column, this.size);
    const corner = i32x4.add(i32x4.mul(firstRow, i32x4.splat(this.size)), firstColumn);
    const across = column - f32x4.convert_i32x4_s(firstColumn);
    const near = lerp(this.pick(corner, 0), this.pick(corner, 1), across);
    const far = lerp(this.pick(corner, this.size), this.pick(corner, this.size + 1), across);
    return lerp(near, far, row - f32x4.convert_i32x4_s(firstRow));
  }

  @inline private pick(cells: v128, offset: i32): Floats {
    const first = this.insets + <usize>offset * sizeof<f32>();
    const bytes = i32x4.shl(cells, alignof<f32>());
    return vec4(
      load<f32>(first + i32x4.extract_lane(bytes, 0)),
      load<f32>(first + i32x4.extract_lane(bytes, 1)),
      load<f32>(first + i32x4.extract_lane(bytes, 2)),
      load<f32>(first + i32x4.extract_lane(bytes, 3)),
    );
  }
}

/** The cell that each coordinate lies in. It is inside the table whatever the coordinate is, NaN included. */
function cellOf(coordinate: Floats, size: i32): v128 {
  return i32x4.min_s(i32x4.max_s(i32x4.trunc_sat_f32x4_s(coordinate), i32x4.splat(0)), i32x4.splat(size - 2));
}
