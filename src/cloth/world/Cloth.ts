import type { ObstacleDef } from "../../wasm/records.generated.js";
import { SimulatedCloth, checkClothRoom } from "../../solver/SimulatedCloth.js";
import type { World } from "../../solver/World.js";
import { dot } from "../../support/algebra.js";
import { checkIndices, checkPositions } from "../../support/checks.js";
import { neverProxy } from "../../support/reactivity.js";
import type { Vector } from "../../support/vectors.js";
import type { PointsPointer } from "../../wasm/exports.generated.js";
import { type Kernel, VECTOR_WORDS, WORD_BYTES } from "../../wasm/Kernel.js";
import { Workspace } from "../../wasm/Workspace.js";
import { type ClothBehaviour, describeCloth, limitsOfPoints } from "../describeCloth.js";
import { checkSize } from "../limits.js";
import { computeNormals, copyPoint, pointAt } from "../mesh/points.js";
import { weld } from "../mesh/weld.js";

export interface ClothOptions extends ClothBehaviour {
  /** Three numbers for each vertex, at rest. Vertices in one place are joined. */
  readonly positions: ArrayLike<number>;
  /** Three vertices for each triangle. */
  readonly indices: ArrayLike<number>;
  /** Vertices that stay on their targets. */
  readonly pins?: ArrayLike<number>;
  /** How far a vertex may leave its target: one number for all, or one each. */
  readonly maxDistance?: number | ArrayLike<number>;
  /** How far a vertex may go behind its target, where the front is the side from which triangles run anticlockwise. */
  readonly backstop?: number | ArrayLike<number>;
}

/** A cloth in a `ClothWorld`. Each vertex has a target, which is its rest position until `setTargets`. */
export class Cloth {
  static {
    neverProxy(this);
  }

  readonly #kernel: Kernel;
  readonly #simulated: SimulatedCloth;
  /** The welded mesh: its point for each vertex, and its triangles. */
  readonly #pointOf: Int32Array;
  readonly #triangles: Int32Array;
  readonly #onRemove: () => void;
  readonly #positions: Float32Array;
  readonly #normals: Float32Array;
  /** −1 for a vertex whose faces look the other way from those that were kept at its point. */
  readonly #sides: Int8Array;
  /** Scratch for the sheet's points and their normals, here and in the kernel. */
  readonly #points: Float32Array;
  readonly #pointNormals: Float32Array;
  readonly #kernelPoints: PointsPointer;
  readonly #kernelNormals: PointsPointer;
  /** The targets as last given, and the batch that last put the cloth on its targets. */
  readonly #targets: Float32Array;
  #snapBatch = 0;
  /** The batches of results that the two arrays show. */
  #positionsBatch: number;
  #normalsBatch = -1;
  #isRemoved = false;

  /** @internal */
  constructor(world: World, options: ClothOptions, unitsPerMeter: number, onRemove: () => void) {
    const { positions, indices, pins = [] } = options;
    if (!(indices?.length % 3 === 0)) throw new RangeError("indices must hold three vertices for each triangle.");
    const vertexCount = positions?.length / 3;
    checkSize(vertexCount, indices.length / 3);
    checkPositions("positions", positions);
    checkIndices("indices", indices, vertexCount);
    checkIndices("pins", pins, vertexCount);

    const { kernel } = world.channel;
    const { sheet, pointOf } = Workspace.use(kernel, (space) => weld(space, positions, indices));
    checkClothRoom(world, sheet.pointCount);
    this.#pointOf = pointOf;
    this.#triangles = sheet.triangles;
    const isPinned = new Uint8Array(sheet.pointCount);
    for (let i = 0; i < pins.length; i++) isPinned[pointOf[pins[i]]] = 1;
    const limits = (name: "maxDistance" | "backstop"): Float32Array => {
      const given = options[name] ?? Infinity;
      if (typeof given !== "number" && given.length !== vertexCount)
        throw new RangeError(`${name} must be one number, or one for each vertex.`);
      return limitsOfPoints(name, sheet.pointCount, pointOf, (vertex) =>
        typeof given === "number" ? given : given[vertex],
      );
    };
    const plan = {
      sheet,
      isPinned,
      maxDistances: limits("maxDistance"),
      backstops: limits("backstop"),
      unitsPerMeter,
      scale: 1,
    };
    const { def, settings } = Workspace.use(kernel, (space) => describeCloth(space, plan, options));

    this.#kernel = kernel;
    this.#simulated = new SimulatedCloth(world, def, settings);
    this.#onRemove = onRemove;
    this.#positions = Float32Array.from(positions);
    this.#targets = new Float32Array(positions.length);
    this.#positionsBatch = world.channel.openBatch - 1;
    this.#points = new Float32Array(sheet.positions.length);
    this.#pointNormals = new Float32Array(sheet.positions.length);
    this.#kernelPoints = this.#kernel.exports.createPoints(sheet.pointCount);
    this.#kernelNormals = this.#kernel.exports.createPoints(sheet.pointCount);
    this.#queueTargets(positions, true);

    this.#normals = new Float32Array(positions.length);
    computeNormals(positions, indices, this.#normals);
    this.#sides = Int8Array.from(pointOf, (point, vertex) =>
      dot(pointAt(this.#normals, vertex), pointAt(this.#pointNormals, point)) < 0 ? -1 : 1,
    );
  }

  /** Three numbers for each vertex, after the last finished step. Reading it refreshes one and the same array. */
  get positions(): Float32Array {
    const { world, id } = this.#simulated;
    const { front, frontBatch } = world.channel;
    if (this.#isRemoved || frontBatch <= this.#positionsBatch) return this.#positions;
    this.#positionsBatch = frontBatch;
    this.#kernel.exports.readClothPositions(front.pointer, world.id, id, this.#kernelPoints);
    const start = this.#kernel.exports.pointsAddress(this.#kernelPoints) / WORD_BYTES;
    const { floats } = this.#kernel;
    const pointOf = this.#pointOf;
    for (let vertex = 0; vertex < pointOf.length; vertex++)
      copyPoint(floats, start + VECTOR_WORDS * pointOf[vertex], this.#positions, 3 * vertex);
    return this.#positions;
  }

  /** Unit normals that go with `positions`, smooth across seams, on the side from which triangles run anticlockwise. */
  get normals(): Float32Array {
    const { positions } = this;
    if (this.#normalsBatch === this.#positionsBatch) return this.#normals;
    this.#normalsBatch = this.#positionsBatch;
    this.#takePoints(positions);
    const pointOf = this.#pointOf;
    for (let vertex = 0; vertex < pointOf.length; vertex++) {
      for (let axis = 0; axis < 3; axis++)
        this.#normals[3 * vertex + axis] = this.#sides[vertex] * this.#pointNormals[3 * pointOf[vertex] + axis];
    }
    return this.#normals;
  }

  get isRemoved(): boolean {
    return this.#isRemoved;
  }

  /** Leads the targets to these positions, three numbers for each vertex, in the next step. Pins go with them. */
  setTargets(positions: ArrayLike<number>): void {
    this.#queueTargets(positions, false);
  }

  /** Puts the cloth and its targets at these positions, at rest. It shows in `positions` after the next step. */
  teleport(positions: ArrayLike<number>): void {
    this.#queueTargets(positions, true);
  }

  /** Takes the cloth out of its world. `positions` keeps its last values. */
  remove(): void {
    this.#checkAlive();
    void this.positions;
    this.#isRemoved = true;
    this.#simulated.dispose();
    this.#kernel.exports.releasePoints(this.#kernelPoints);
    this.#kernel.exports.releasePoints(this.#kernelNormals);
    this.#onRemove();
  }

  /** @internal */
  _setObstacles(obstacles: readonly ObstacleDef[]): void {
    this.#simulated.setObstacles(obstacles);
  }

  /** @internal */
  _setWeather(wind: Readonly<Vector>, ground: number): void {
    this.#simulated.setWeather(wind.x, wind.y, wind.z, ground);
  }

  /** @internal Gives the cloth its state again, once its world has been built anew. */
  _resume(): void {
    const isInFront = this.#snapBatch <= this.#simulated.world.channel.frontBatch;
    if (isInFront) this.#simulated.resume();
    this.#queueTargets(this.#targets, !isInFront);
  }

  #takePoints(positions: ArrayLike<number>): void {
    const pointOf = this.#pointOf;
    for (let vertex = 0; vertex < pointOf.length; vertex++)
      copyPoint(positions, 3 * vertex, this.#points, 3 * pointOf[vertex]);
    computeNormals(this.#points, this.#triangles, this.#pointNormals);
  }

  #queueTargets(positions: ArrayLike<number>, snaps: boolean): void {
    this.#checkAlive();
    checkPositions("positions", positions);
    if (positions.length !== this.#positions.length)
      throw new RangeError(`This cloth has ${this.#positions.length / 3} vertices, not ${positions.length / 3}.`);
    this.#takePoints(positions);
    this.#upload(this.#points, this.#kernelPoints);
    this.#upload(this.#pointNormals, this.#kernelNormals);
    const { world, id } = this.#simulated;
    this.#targets.set(positions);
    if (snaps) this.#snapBatch = world.channel.openBatch;
    this.#kernel.exports.queueClothTargets(
      world.channel.queue.pointer,
      world.id,
      id,
      this.#kernelPoints,
      this.#kernelNormals,
      snaps,
    );
  }

  #upload(points: Float32Array, target: PointsPointer): void {
    const start = this.#kernel.exports.pointsAddress(target) / WORD_BYTES;
    const { floats } = this.#kernel;
    for (let point = 0; point < points.length / 3; point++)
      copyPoint(points, 3 * point, floats, start + VECTOR_WORDS * point);
  }

  #checkAlive(): void {
    if (this.#isRemoved) throw new Error("This cloth has been removed from its world.");
  }
}
