import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { BaseGarment, type BaseGarmentOptions, createAll } from "../../core/garment/BaseGarment.js";
import type { Part } from "../../core/parts/Part.js";
import type { PartKind } from "../../core/parts/PartKind.js";
import { type ParsedPmx, describeSoftBodies } from "../../mmd/softBodies.js";
import type { MmdWorkerModel } from "../model/MmdWorkerModel.js";
import type { RuntimeBone } from "../model/RuntimeBone.js";
import { BabylonMeshAdapter } from "./BabylonMeshAdapter.js";
import { meshesOf } from "./meshesOf.js";

/** A vertex of a model, at rest and in model space. */
export interface ModelVertex {
  readonly mesh: Mesh;
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Some vertices of one mesh, or a test that picks them from all. */
export type VertexSet =
  { readonly mesh: Mesh; readonly indices: ArrayLike<number> } | ((vertex: ModelVertex) => boolean);

/** One length for all vertices, or one for each. */
export type VertexLimit = number | ((vertex: ModelVertex) => number);

/** What a garment is made from, and the first values of its properties. Lengths are in model units. */
export interface GarmentOptions extends BaseGarmentOptions<Mesh> {
  // These repeat the base's fields under the types that apps can import, and inherit their comments.
  readonly part?: PartKind | Part<RuntimeBone>;
  readonly vertices?: VertexSet;
  readonly pins?: VertexSet;
  readonly maxDistance?: VertexLimit;
  readonly backstop?: VertexLimit;
  readonly keepShape?: VertexLimit | readonly [root: number, hem: number];
}

/** Part of a model, simulated as cloth in the model's own physics world. It goes when the model does. */
export class Garment extends BaseGarment {
  /** Makes a garment. If it throws, the model is as it was. */
  constructor(model: MmdWorkerModel, options: GarmentOptions) {
    if (model?.renderer !== "Babylon.js")
      throw new TypeError(
        "A garment needs a model of an MmdWorkerRuntime. For three.js, import it from yuremono/three.",
      );
    const { rigWorld, rig } = model.core.requirePhysics();
    if (model.mesh.isDisposed()) throw new Error("A garment cannot be made from a mesh that has been disposed.");
    const meshes = meshesOf(model.mesh).map((mesh) => new BabylonMeshAdapter(mesh));
    super({ rigWorld, rig, parts: model.partList, meshes }, (options ?? {}) as BaseGarmentOptions<object>);
  }

  /**
   * Makes a garment of each soft body in a PMX 2.1 file. If one cannot be made, none is.
   *
   * @param pmx The model's file, from babylon-mmd's `PmxReader.ParseAsync`: a loaded mesh does not keep its soft bodies.
   * @param options Overrides what the file says, for all of them.
   */
  static fromSoftBodies(model: MmdWorkerModel, pmx: ParsedPmx, options: GarmentOptions = {}): Garment[] {
    return createAll(describeSoftBodies<Mesh>(pmx), (shape) => new Garment(model, { ...shape, ...options }));
  }
}
