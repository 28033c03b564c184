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
  /** Returns where each vertex is at a weight of 1, as three floats in model space. */
  getPositions(): ArrayLike<number> | null;
}

/** What a garment needs of one of a renderer's skinned meshes. Coordinates are those of the model, in MMD's axes. */
export interface MeshAdapter<Mesh extends object = object> {
  /** The renderer's own mesh, by which the app knows it. */
  readonly mesh: Mesh;
  readonly name: string;
  readonly vertexCount: number;
  /** Three vertices for each triangle. */
  readonly indices: ArrayLike<number>;
  /** In the order of the model's file. */
  readonly materials: readonly MaterialRange[];
  /** A bone index whose skinning matrix is always the identity. */
  readonly identityBone: number;

  /** Returns the array that the mesh is drawn from, to be changed in place. It is empty if the mesh has none, or is disposed. */
  attribute(name: Attribute): Float32Array;
  /** Sends an attribute's array to the GPU. */
  upload(name: Attribute): void;
  /** Stops the renderer from morphing the mesh's positions, and returns the morphs that it would have applied. */
  takeMorphs(): readonly VertexMorph[];
  /** Undoes `takeMorphs`. */
  releaseMorphs(): void;
}
