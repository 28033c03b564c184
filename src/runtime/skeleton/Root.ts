import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";

const MIRROR_X = Matrix.Scaling(-1, 1, 1);

const upright = new Matrix();
const scaling = new Vector3();
const rotation = new Quaternion();
const position = new Vector3();

/** Where a model's root mesh is in the scene, as a rigid pose and one scale. */
export class Root {
  readonly matrix = Matrix.Identity();
  readonly inverse = Matrix.Identity();
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  /** The largest of the three. */
  scale = 1;
  /** A mirrored root has no rigid pose. `position` and `rotation` are then those in a scene mirrored along X. */
  isMirrored = false;
  /** Rises with each change. */
  version = 0;
  readonly node: TransformNode;

  constructor(node: TransformNode) {
    this.node = node;
    this.update();
  }

  /** Babylon computes world matrices only as it draws, so this one is asked for afresh. An unusable one is ignored. */
  update(): void {
    const matrix = this.node.computeWorldMatrix(true);
    if (matrix.equals(this.matrix)) return;
    const isMirrored = matrix.determinant() < 0;
    const isRigid = (isMirrored ? matrix.multiplyToRef(MIRROR_X, upright) : matrix).decompose(
      scaling,
      rotation,
      position,
    );
    if (!isRigid || !Number.isFinite(position.lengthSquared() + rotation.lengthSquared() + scaling.lengthSquared()))
      return;
    this.matrix.copyFrom(matrix).invertToRef(this.inverse);
    this.position.copyFrom(position);
    this.rotation.copyFrom(rotation).normalize();
    this.scale = Math.max(scaling.x, Math.abs(scaling.y), scaling.z);
    this.isMirrored = isMirrored;
    this.version++;
  }
}
