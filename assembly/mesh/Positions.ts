import { List } from "../base/Buffer";
import { Bounds } from "../math/Bounds";
import { Vec3, vec3 } from "../math/vec3";
import { Vec3d } from "../math/Vec3d";

/** Three floats for each point, as a renderer keeps them. */
@unmanaged
export class Positions extends List<f32> {
  @inline get count(): i32 {
    return this.length / 3;
  }

  @inline at(point: i32): Vec3 {
    return vec3(this[3 * point], this[3 * point + 1], this[3 * point + 2]);
  }

  precise(point: i32): Vec3d {
    return Vec3d.from(this.at(point));
  }

  between(from: i32, to: i32): Vec3d {
    return this.precise(to) - this.precise(from);
  }

  @inline distance(a: i32, b: i32): f64 {
    return this.between(a, b).length();
  }

  area(a: i32, b: i32, c: i32): f64 {
    return this.between(a, b).cross(this.between(a, c)).length() / 2;
  }

  bounds(): Bounds {
    const bounds = Bounds.empty();
    for (let point = 0; point < this.count; point++) bounds.include(this.at(point));
    return bounds;
  }

  @inline add(position: Vec3): void {
    const end = this.length;
    this.resize(end + 3);
    this[end] = position.x();
    this[end + 1] = position.y();
    this[end + 2] = position.z();
  }
}
