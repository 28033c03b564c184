import type { Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { hullOf } from "../../rigid/geometry/hullOf.js";
import type { ShapeGeometry } from "../../rigid/shapeOptions.js";
import type { Vector } from "../../support/vectors.js";
import { OutlineBatch } from "./OutlineBatch.js";
import { type Figure, type Outline, UNIT_OUTLINES, outlineOf } from "./outlines.js";

type Geometry<Kind> = Extract<ShapeGeometry, { kind: Kind }>;

// These sizes are shares of the view's height. What has no size of its own is sized on the screen, and so suits any
// unit.
const MARK_RADIUS = 0.003;
const NORMAL_LENGTH = 0.025;
const GRID_CELL = 0.06;

const matrix = new Matrix();
const start = new Vector3();
const end = new Vector3();

/** Draws wire figures anew for each picture. All of one kind share a draw call; only a triangle mesh has its own. */
export class Pen {
  readonly #scene: Scene;
  readonly #batches = new Map<Figure | Geometry<"mesh">, OutlineBatch>();
  readonly #hulls = new WeakMap<Geometry<"hull">, Outline>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  shape(geometry: ShapeGeometry, pose: Matrix, color: Color4): void {
    switch (geometry.kind) {
      case "sphere":
        return this.#figure("sphere", geometry.radius, geometry.radius, geometry.radius, 0, pose, color);
      case "box": {
        const { x, y, z } = geometry.halfExtents;
        return this.#figure("box", x, y, z, 0, pose, color);
      }
      case "capsule": {
        const { radius, length } = geometry;
        this.#figure("dome", radius, radius, radius, length / 2, pose, color);
        this.#figure("dome", radius, -radius, radius, -length / 2, pose, color);
        return this.#figure("tube", radius, length / 2, radius, 0, pose, color);
      }
      case "plane": {
        // A power of two, so that the lines stay in place as the camera moves.
        const cell = 2 ** Math.round(Math.log2(GRID_CELL * this.#viewHeightAt(pose.getTranslationToRef(start))));
        return this.#figure("grid", cell, cell, cell, 0, pose, color);
      }
      case "hull":
        return this.#hull(geometry, pose, color);
      case "mesh":
        return this.#batch(geometry).add(pose, color);
    }
  }

  line(from: Readonly<Vector>, to: Readonly<Vector>, color: Color4): void {
    Matrix.TranslationToRef(from.x, from.y, from.z, matrix);
    this.#batch("line").add(matrix.setRowFromFloats(0, to.x - from.x, to.y - from.y, to.z - from.z, 0), color);
  }

  mark(point: Readonly<Vector>, color: Color4): void {
    const radius = MARK_RADIUS * this.#viewHeightAt(point);
    Matrix.ScalingToRef(radius, radius, radius, matrix);
    this.#batch("diamond").add(matrix.setTranslationFromFloats(point.x, point.y, point.z), color);
  }

  normal(point: Readonly<Vector>, { x, y, z }: Readonly<Vector>, color: Color4): void {
    const length = NORMAL_LENGTH * this.#viewHeightAt(point);
    this.line(point, end.set(point.x + length * x, point.y + length * y, point.z + length * z), color);
  }

  /** Shows what was drawn since the last call, in place of the picture before. */
  flush(): void {
    this.#batches.forEach(this.#flushBatch);
  }

  dispose(): void {
    for (const batch of this.#batches.values()) batch.dispose();
    this.#batches.clear();
  }

  readonly #flushBatch = (batch: OutlineBatch, key: Figure | Geometry<"mesh">): void => {
    if (typeof key === "string" || !batch.isEmpty) return batch.flush();
    batch.dispose();
    this.#batches.delete(key);
  };

  /** Scales a figure by x, y and z, lifts it along Y, and gives it the pose. */
  #figure(figure: Figure, x: number, y: number, z: number, lift: number, pose: Matrix, color: Color4): void {
    Matrix.ScalingToRef(x, y, z, matrix).setTranslationFromFloats(0, lift, 0);
    this.#batch(figure).add(matrix.multiplyToRef(pose, matrix), color);
  }

  /** Draws a hull line by line, since a heap of rubble would otherwise take a draw call for each stone. */
  #hull(geometry: Geometry<"hull">, pose: Matrix, color: Color4): void {
    let ends = this.#hulls.get(geometry);
    if (!ends) this.#hulls.set(geometry, (ends = outlineOf(hullOf("points", geometry.points))));
    for (let at = 0; at < ends.length; at += 6) {
      Vector3.TransformCoordinatesToRef(start.fromArray(ends, at), pose, start);
      Vector3.TransformCoordinatesToRef(end.fromArray(ends, at + 3), pose, end);
      this.line(start, end, color);
    }
  }

  #batch(key: Figure | Geometry<"mesh">): OutlineBatch {
    let batch = this.#batches.get(key);
    if (batch) return batch;
    if (typeof key === "string") batch = new OutlineBatch(this.#scene, key, UNIT_OUTLINES[key]);
    else {
      const triangles = { vertices: Float32Array.from(key.positions), indices: Int32Array.from(key.indices) };
      batch = new OutlineBatch(this.#scene, key.kind, outlineOf({ isMesh: true, ...triangles }));
    }
    this.#batches.set(key, batch);
    return batch;
  }

  /** Returns the view's height at a point, in the scene's units, for a perspective or an orthographic camera alike. */
  #viewHeightAt({ x, y, z }: Readonly<Vector>): number {
    const toClip = this.#scene.getTransformMatrix().m;
    const w = x * toClip[3] + y * toClip[7] + z * toClip[11] + toClip[15];
    return Math.abs((2 * w) / this.#scene.getProjectionMatrix().m[5]);
  }
}
