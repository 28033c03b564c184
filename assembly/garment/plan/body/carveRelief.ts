// Grows a capsule until it holds a cloud of points, and tabulates how far inside it the cloud's outside lies.
// geometry/particles/Relief.ts reads the table, and describes its rows and columns.
import { List } from "../../../base/Buffer";
import { scratch, scratchRecord } from "../../../base/scratch";
import { Floats, Ints, TINY, one, splat, zero } from "../../../math/floats";
import { TaperedCapsule } from "../../../math/TaperedCapsule";
import { Vec3, Vec4, cross, dot, lerp, vec4 } from "../../../math/vec3";
import { Vec3x4 } from "../../../math/Vec3x4";
import { Cloud } from "./skinClouds";

/** The skin lies no deeper than this share of the radius, so that something is left to be hit. */
const MAX_INSET_SHARE: f32 = 0.8;

/** Beyond the skin's edge, each cell lies deeper than the last by this share of the radius: a slope of about 30°. */
const GAP_SLOPE: f32 = 0.2;

/** Grows `capsule`, and fills `insets` with `size` rows of as many columns. */
export function carveRelief(capsule: TaperedCapsule, cloud: Cloud, size: i32, insets: List<f32>): void {
  const heights = Heights.create(size);
  cloud.padToQuads(cloud[0]);
  // The rows depend on the radii, so the growth is measured first.
  heights.measure(capsule.a, capsule.b, capsule.side, cloud);
  const growth = vec4(0, 0, 0, max<f32>(0, heights.greatest(0, size)));
  capsule.a += growth;
  capsule.b += growth;
  heights.measure(capsule.a, capsule.b, capsule.side, cloud);
  heights.fillGaps((GAP_SLOPE * (capsule.a.w() + capsule.b.w())) / 2);
  heights.bridgePits();
  for (let row = 0; row < size; row++) {
    const deepest = MAX_INSET_SHARE * capsule.radiiAt(splat(<f32>row / <f32>(size - 1))).x();
    for (let column = 0; column < size; column++) insets.push(max<f32>(0, min(-heights.at(row, column), deepest)));
  }
}

/** For each cell of a relief, the greatest height over the capsule of the points nearest to it, or −∞ if there are none. */
@unmanaged
class Heights {
  private rows: i32;
  /** A relief's last column repeats the first, so one fewer go round. */
  private sectors: i32;
  private cells: List<f32>;
  /** The cells as they were before a round of changes. */
  private known: List<f32>;

  static create(size: i32): Heights {
    const heights = scratchRecord<Heights>();
    heights.rows = size;
    heights.sectors = size - 1;
    heights.cells = scratch<List<f32>>();
    heights.known = scratch<List<f32>>();
    return heights;
  }

  at(row: i32, column: i32): f32 {
    return this.cells[this.cellAt(row, column)];
  }

  greatest(startRow: i32, endRow: i32): f32 {
    let most = <f32>-Infinity;
    for (let i = startRow * this.sectors; i < endRow * this.sectors; i++) most = max(most, this.cells[i]);
    return most;
  }

  /** Takes the heights of a cloud, whose length is a multiple of four, over the capsule with these spheres. */
  measure(a: Vec4, b: Vec4, side: Vec3, cloud: Cloud): void {
    const length = dot(b - a, b - a).sqrt();
    const axis = (b - a) / length;
    const taper = axis.wwww();
    const lean = taper / (one() - taper * taper).sqrt();
    const shankShare = length / (length + a.wwww() + b.wwww());
    const cells = this.cells;
    cells.fill(this.rows * this.sectors, -Infinity);
    for (let i = 0; i < cloud.length; i += 4) {
      const offset = Vec3x4.gather(cloud[i] - a, cloud[i + 1] - a, cloud[i + 2] - a, cloud[i + 3] - a);
      const along = offset.dot(Vec3x4.repeat(axis));
      const x = offset.dot(Vec3x4.repeat(side));
      const y = offset.dot(Vec3x4.repeat(cross(axis, side)));
      const centre = (along + (x * x + y * y).sqrt() * lean).clamp(zero(), length);
      const beyond = along - centre;
      const distance = (x * x + y * y + beyond * beyond).max(splat(TINY)).sqrt();
      const row = lerp((beyond / distance + one()) * splat(0.5), centre / length, shankShare);
      const slope = y / (x.abs() + y.abs()).max(splat(TINY));
      const turn = (x >= zero()).choose(one() + slope, splat(3) - slope) * splat(0.25);
      const places = this.cellsNearest(row, turn);
      const height = distance - a.wwww() - taper * centre;
      this.raise(i32x4.extract_lane(places, 0), height.x());
      this.raise(i32x4.extract_lane(places, 1), height.y());
      this.raise(i32x4.extract_lane(places, 2), height.z());
      this.raise(i32x4.extract_lane(places, 3), height.w());
    }
    this.levelTip(0);
    this.levelTip(this.rows - 1);
  }

  /** Where there is no skin, as at a limb's open ends, each cell lies `drop` below its neighbours. */
  fillGaps(drop: f32): void {
    for (let hasGrown = true; hasGrown;) {
      this.known.copyFrom(this.cells);
      hasGrown = false;
      for (let row = 0; row < this.rows; row++) {
        for (let column = 0; column < this.sectors; column++) {
          const cell = row * this.sectors + column;
          if (this.known[cell] > -Infinity) continue;
          const around = this.knownAround(row, column);
          const isKnown = around > splat(-Infinity);
          if (!isKnown.any()) continue;
          this.cells[cell] = (around & isKnown).sum().x() / <f32>popcnt(isKnown.bits()) - drop;
          if (this.cells[cell] > -Infinity) hasGrown = true;
        }
      }
    }
  }

  /** A cell that only an inner layer fell in, such as a leg in its trousers, is raised to its neighbours. */
  bridgePits(): void {
    this.known.copyFrom(this.cells);
    for (let row = 1; row < this.rows - 1; row++) {
      for (let column = 0; column < this.sectors; column++) {
        const around = this.knownAround(row, column);
        this.raise(row * this.sectors + column, max(min(around.x(), around.y()), min(around.z(), around.w())));
      }
    }
  }

  /** The two heights beside a cell in its row, and then the two in its column. */
  private knownAround(row: i32, column: i32): Vec4 {
    return vec4(
      this.known[this.cellAt(row, column - 1)],
      this.known[this.cellAt(row, column + 1)],
      this.known[this.cellAt(row - 1, column)],
      this.known[this.cellAt(row + 1, column)],
    );
  }

  /** All the cells of the first row are one point, and so are those of the last. */
  private levelTip(row: i32): void {
    const height = this.greatest(row, row + 1);
    for (let column = 0; column < this.sectors; column++) this.cells[row * this.sectors + column] = height;
  }

  @inline private raise(cell: i32, height: f32): void {
    const known = this.cells[cell];
    this.cells[cell] = splat(height).max(splat(known)).x();
  }

  /** A row may be one beyond either end, and a column one beyond either side. */
  @inline private cellAt(row: i32, column: i32): i32 {
    const sector = column < 0 ? this.sectors - 1 : column < this.sectors ? column : 0;
    return max(0, min(row, this.rows - 1)) * this.sectors + sector;
  }

  /** The cells at these shares of the rows and of a turn. They are inside the table whatever those are, NaN included. */
  @inline private cellsNearest(rowShare: Floats, turn: Floats): Ints {
    const sectors = splat(<f32>this.sectors);
    const row = (rowShare * splat(<f32>(this.rows - 1))).round();
    const column = (turn * sectors).round();
    const cells = i32x4.trunc_sat_f32x4_s(row * sectors + (column & (column < sectors)));
    return i32x4.min_u(cells, i32x4.splat(this.cells.length - 1));
  }
}
