/** The vertex attributes that a garment rewrites, and the number of floats that each has for a vertex. */
export const ATTRIBUTE_SIZES = {
  position: 3,
  normal: 3,
  boneIndices: 4,
  boneWeights: 4,
  /** Zeros make a vertex of spherical skinning (SDEF) blend its bones linearly. */
  sdefSwitch: 3,
} as const;

export type Attribute = keyof typeof ATTRIBUTE_SIZES;

export const ATTRIBUTES = Object.keys(ATTRIBUTE_SIZES) as readonly Attribute[];

export type Attributes = Readonly<Record<Attribute, Float32Array>>;

/** The least x, y and z of a box in model space, and then the greatest. */
export type Box = Float64Array;

/** The triangles of one material, as a range of a mesh's indices. */
export interface MaterialRange {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

/** A morph that moves a mesh's vertices. */
export interface VertexMorph {
  /** The morph's present weight. It is read in every frame. */
  readonly influence: number;
  /** The first of the vertices that `getPositions` has last returned. The default is 0. */
  readonly firstVertex?: number;
  /** Returns where consecutive vertices are at a weight of 1, as three floats each in model space. No other moves. */
  getPositions(): ArrayLike<number> | null;
}

/** What a garment needs of one of a renderer's skinned meshes. Coordinates are those of the model, in MMD's axes. */
export interface MeshAdapter<Mesh extends object = object> {
  /** The renderer's own mesh, by which the app knows it. */
  readonly mesh: Mesh;
  readonly name: string;
  /** Whether the app knows the mesh as mirrored along Z. */
  readonly mirrorsZ?: boolean;
  readonly vertexCount: number;
  /** Three vertices for each triangle: the file's first, third and second. */
  readonly indices: ArrayLike<number>;
  /** In the order of the model's file. */
  readonly materials: readonly MaterialRange[];
  /** A bone index whose skinning matrix is always the identity. */
  readonly identityBone: number;

  /**
   * Returns the array that the mesh is skinned from. It is empty if the mesh has none, or is disposed. It throws, with
   * the cause, if the mesh has one that cannot be read.
   */
  attribute(name: Attribute): Float32Array;
  /**
   * Readies the mesh for changes that no other mesh shows, and stops the renderer from morphing its positions.
   *
   * @param originals Copies of the attributes as they are now, which stay so.
   */
  edit(originals: Attributes): MeshEditor;
}

/** A mesh while garments are drawn in it. Its methods do not throw, even after the mesh has been disposed. */
export interface MeshEditor {
  /** The morphs that the renderer would have applied to the positions. */
  readonly morphs: readonly VertexMorph[];

  /** Parts the mesh from any that has come to share its data. Call it before each round of changes. */
  isolate(): void;
  /** Returns the array to change in place, which may be another in each frame. It is empty if there is none to change. */
  attribute(name: Attribute): Float32Array;
  /** Shows a change. `part` is a subarray of the attribute's array. */
  upload(name: Attribute, part: Float32Array): void;
  /** Makes the mesh's bounds hold this box, and what they held without cloth. */
  enclose(box: Box): void;
  /** Undoes `edit` and `enclose`. The caller restores the attributes first. */
  close(): void;
}
