import { Records } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Ints } from "../math/floats";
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
}

/** A point of the model's surface, at rest in model space, and the bones that move it. */
@shared
@value
export class SkinnedPoint {
  position: Vec3;
  normal: Vec3;
  bones: Influences;
}
