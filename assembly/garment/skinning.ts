import { List, Records } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Ints, shiftedDown, splat, zero } from "../math/floats";
import { IndexQuad } from "../math/Particles";
import { Mat4 } from "../math/Mat4";
import { Vec3, Vec4 } from "../math/vec3";

/** Up to four matrices, by index, and their weights. Those sum to 1, and the heaviest comes first. */
@shared
@value
export class Influences {
  indices: Ints;
  weights: Vec4;

  /** Linear blend skinning. The heaviest influence comes first, so a single one needs no blending. */
  blend(matrices: Records<Mat4>): Mat4 {
    const result = Memory.temporary<Mat4>();
    const indices = changetype<IndexQuad>(changetype<usize>(this) + offsetof<Influences>("indices"));
    const weights = this.weights;
    result.set(matrices[indices.a]);
    if (weights.x() < 1) {
      result.set(
        result.weighted(weights.xxxx()) +
          matrices[indices.b].weighted(weights.yyyy()) +
          matrices[indices.c].weighted(weights.zzzz()) +
          matrices[indices.d].weighted(weights.wwww()),
      );
    }
    return result;
  }

  @inline blendPoints(points: List<Vec3>): Vec3 {
    const weights = this.weights;
    return (
      points[this.index(0)] * weights.xxxx() +
      points[this.index(1)] * weights.yyyy() +
      points[this.index(2)] * weights.zzzz() +
      points[this.index(3)] * weights.wwww()
    );
  }

  index(slot: i32): i32 {
    return load<i32>(changetype<usize>(this) + offsetof<Influences>("indices") + <usize>slot * sizeof<i32>());
  }

  weight(slot: i32): f32 {
    return load<f32>(changetype<usize>(this) + offsetof<Influences>("weights") + <usize>slot * sizeof<f32>());
  }

  /** Takes an influence in if it outweighs the lightest, and puts it after those that weigh as much. Begin with no weight. */
  offer(index: i32, weight: f32): void {
    const lighter = this.weights < splat(weight);
    const movesDown = shiftedDown(lighter);
    this.indices = movesDown.choose(shiftedDown(this.indices), lighter.choose(i32x4.splat(index), this.indices));
    this.weights = movesDown.choose(shiftedDown(this.weights), lighter.choose(splat(weight), this.weights));
  }

  /** Makes the weights sum to 1. A slot that has none repeats the first index. */
  normalize(): void {
    this.indices = (this.weights > zero()).choose(this.indices, this.indices.xxxx());
    this.weights /= this.weights.sum();
  }
}

/** A point of the model's surface, at rest in model space, and the bones that move it. */
@shared
@value
export class SkinnedPoint {
  position: Vec3;
  normal: Vec3;
  bones: Influences;
}
