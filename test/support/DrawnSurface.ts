// A model's surface as the GPU would draw it, without morphs. It reads only vertex data and skinning matrices.
import { skinningOf } from "./rigs.js";

/** Vertices this near each other, in model units, are on one spot. */
const WELD_DISTANCE = 1e-3;

/** The vertices of all a model's meshes, numbered in one list. Make it before any of them become cloth. */
export class DrawnSurface {
  model;
  /** Each vertex's mesh, its index there, and its weights as pairs of a bone's name and a share. */
  vertices = [];
  /** The number of each mesh's first vertex. */
  firstVertices = new Map();
  faces = [];
  rest = [];

  constructor(model) {
    this.model = model;
    for (const mesh of model.mesh.metadata.meshes) {
      const [positions, bones, shares] = skinDataOf(mesh);
      const [first, indices] = [this.vertices.length, mesh.getIndices()];
      this.firstVertices.set(mesh, first);
      for (let i = 0; i < indices.length; i += 3) this.faces.push([0, 1, 2].map((k) => first + indices[i + k]));
      for (let index = 0; index < mesh.getTotalVertices(); index++) {
        const slots = [0, 1, 2, 3].map((k) => 4 * index + k).filter((slot) => shares[slot] > 0);
        const weights = slots.map((slot) => [model.runtimeBones[bones[slot]].name, shares[slot]]);
        this.vertices.push({ mesh, index, weights });
        this.rest.push([0, 1, 2].map((axis) => positions[3 * index + axis]));
      }
    }
  }

  /** Each vertex's total weight on the bones whose names match. */
  weightsOn(pattern) {
    return this.vertices.map(({ weights }) =>
      weights.reduce((sum, [bone, share]) => sum + (pattern.test(bone) ? share : 0), 0),
    );
  }

  /** The faces whose corners all pass a test. */
  facesWhere(test) {
    return this.faces.filter((face) => face.every(test));
  }

  /** Where these vertices are drawn now, in model space. The list has holes for all others. */
  pose(vertices) {
    const matrices = skinningOf(this.model);
    const data = new Map();
    const points = new Array(this.vertices.length);
    for (const vertex of vertices) {
      const { mesh, index } = this.vertices[vertex];
      if (!data.has(mesh)) data.set(mesh, skinDataOf(mesh));
      const [positions, bones, shares] = data.get(mesh);
      const point = (points[vertex] = [0, 0, 0]);
      for (let slot = 4 * index; slot < 4 * index + 4; slot++) {
        if (shares[slot] === 0) continue;
        for (let axis = 0; axis < 3; axis++) {
          const column = 16 * bones[slot] + axis;
          let moved = matrices[column + 12];
          for (let k = 0; k < 3; k++) moved += matrices[column + 4 * k] * positions[3 * index + k];
          point[axis] += shares[slot] * moved;
        }
      }
    }
    return points;
  }

  /** Sorts faces into connected pieces. Faces that have a corner on the same spot at rest are connected. */
  piecesOf(faces) {
    const spotOf = (vertex) => this.rest[vertex].map((value) => Math.round(value / WELD_DISTANCE)).join();
    const facesAt = new Map();
    for (const face of faces)
      for (const spot of face.map(spotOf)) facesAt.set(spot, [...(facesAt.get(spot) ?? []), face]);
    const left = new Set(faces);
    const pieces = [];
    for (const seed of left) {
      const piece = [seed];
      left.delete(seed);
      for (const face of piece)
        for (const neighbour of face.flatMap((vertex) => facesAt.get(spotOf(vertex))))
          if (left.delete(neighbour)) piece.push(neighbour);
      pieces.push(piece);
    }
    return pieces;
  }
}

export const verticesOf = (faces) => [...new Set<number>(faces.flat())];

const skinDataOf = (mesh) =>
  ["position", "matricesIndices", "matricesWeights"].map((kind) => mesh.getVerticesData(kind));
