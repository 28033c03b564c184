import { splat } from "../../math/floats";
import { Vec3, lengthSquared } from "../../math/vec3";
import { Points } from "../../math/Particles";

/** The grid's spacing is at least this many times the cloth's size, so a cloth near zero has zero for its origin. */
const SIZES_PER_CELL = <f32>4;

/**
 * A floating origin near a cloth. Gravity moves a particle some 30 µm in a substep, which a float cannot resolve 500 m
 * from zero. The origin lies on a grid whose spacing is a power of two, so that subtracting it loses no bits.
 */
@value
export class ClothOrigin {
  position: Vec3;
  private spacing: f32;

  setSpacingFor(rest: Points, count: i32): void {
    let sizeSquared = <f32>0;
    for (let i = 1; i < count; i++) sizeSquared = max(sizeSquared, lengthSquared(rest[i] - rest[0]));
    this.spacing = 1;
    while (this.spacing < SIZES_PER_CELL * sqrt(sizeSquared)) this.spacing *= 2;
  }

  /** Moves the origin to the grid point that is nearest to `point`, and returns the move. */
  moveNear(point: Vec3): Vec3 {
    const before = this.position;
    this.position = ((point / splat(this.spacing)).round() * splat(this.spacing)).xyz();
    return this.position - before;
  }
}
