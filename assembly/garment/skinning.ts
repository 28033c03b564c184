import { Records } from "../base/Buffer";
import { Memory } from "../base/memory";
import { IndexQuad } from "../math/Particles";
import { Mat4 } from "../math/Mat4";
import { Vec3, Vec4, vec4 } from "../math/vec3";

/** Up to four matrices, by index, and their weights. */
@value
export class Influences {
  indices: IndexQuad;
  weights: Vec4;

  set(a: i32, b: i32, c: i32, d: i32, weightA: f32, weightB: f32, weightC: f32, weightD: f32): void {
    this.indices.a = a;
    this.indices.b = b;
    this.indices.c = c;
    this.indices.d = d;
    this.weights = vec4(weightA, weightB, weightC, weightD);
  }

  /** Linear blend skinning. The heaviest influence comes first, so a single one needs no blending. */
  blend(matrices: Records<Mat4>): Mat4 {
    const result = Memory.temporary<Mat4>();
    const weights = this.weights;
    result.set(matrices[this.indices.a]);
    if (weights.x() < 1) {
      result.set(
        result.weighted(weights.xxxx()) +
          matrices[this.indices.b].weighted(weights.yyyy()) +
          matrices[this.indices.c].weighted(weights.zzzz()) +
          matrices[this.indices.d].weighted(weights.wwww()),
      );
    }
    return result;
  }
}

/** A point of the model's surface, at rest in model space, and the bones that move it. */
@value
export class SkinnedPoint {
  position: Vec3;
  normal: Vec3;
  bones: Influences;
}
