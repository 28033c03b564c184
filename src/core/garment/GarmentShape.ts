// What an app makes a garment from. `Mesh` is the renderer's type of mesh.
import type { ClothBehaviour } from "../../cloth/describeCloth.js";

/** A vertex of a model, at rest and in model space. */
export interface MeshVertex<Mesh> {
  readonly mesh: Mesh;
  readonly index: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Some vertices of one mesh, or a test that picks them from all. */
export type MeshVertexSet<Mesh> =
  { readonly mesh: Mesh; readonly indices: ArrayLike<number> } | ((vertex: MeshVertex<Mesh>) => boolean);

/** One length for all vertices, or one for each. */
export type MeshVertexLimit<Mesh> = number | ((vertex: MeshVertex<Mesh>) => number);

/** Materials by name, or by position in the model's file. */
export type MaterialChoice = string | number | readonly (string | number)[];

/** Rigid bodies by name, or by position in the model's file; or a test that narrows the default choice. */
export type BodyChoice = readonly (string | number)[] | ((name: string, index: number) => boolean);

/** What a garment is made from. Lengths are in model units. */
export interface GarmentShape<Mesh> extends ClothBehaviour {
  /** @internal The bones of the chosen part. A vertex can become cloth only if it has weight on one of them. */
  readonly partBones?: ReadonlySet<number>;
  /** The materials that become cloth. With `part`, it narrows that choice. */
  readonly material?: MaterialChoice;
  /** The vertices that become cloth. With `part` or `material`, it narrows that choice. */
  readonly vertices?: MeshVertexSet<Mesh>;
  /** The vertices that stay skinned. By default they are found: where the cloth is sewn on, or its author kept it still. */
  readonly pins?: MeshVertexSet<Mesh>;
  /** How far a vertex may leave its skinned position. By default, only cloth that fits the figure is held near it. */
  readonly maxDistance?: MeshVertexLimit<Mesh>;
  /** How far a vertex may sink behind its skinned position, against its normal. By default, not into the figure under it. */
  readonly backstop?: MeshVertexLimit<Mesh>;
  /**
   * From free cloth (0) to the shape that the model's skinning and rig give it, less the clipping (1). It is one number,
   * a pair for the root and the hem, or a function. The default is 0.6 for a part and where rigid bodies swing the
   * cloth, up to 0.95 for tight clothes, and else 0.
   */
  readonly keepShape?: MeshVertexLimit<Mesh> | readonly [root: number, hem: number];
  /** The distance between the simulated points, which carry the mesh. By default it is found from the cloth's area. */
  readonly proxySpacing?: number;
  /**
   * The rigid bodies to keep out of, with the skin of their bones. The default is all the skin, and the bodies outside
   * it, except those that swing the cloth or pass through it. Cloth that follows its rig meets no simulated ones.
   */
  readonly colliders?: BodyChoice;
}
