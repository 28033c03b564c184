import type { GarmentSimPointer } from "../../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../../wasm/Kernel.js";
import { DrawnVertex, SkinnedPoint } from "../../wasm/records.generated.js";
import { Workspace } from "../../wasm/Workspace.js";
import { Claim } from "./Claim.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";
import type { GarmentPlan } from "./planGarment.js";

/** A garment's share of one mesh. */
interface MeshRange {
  readonly patch: MeshPatch;
  /** The drawn vertices, which lie together in the kernel's output. */
  readonly claim: Claim;
  /** The place of the first of them in that output. */
  readonly start: number;
  /** For each particle, the vertex that it lies on, or −1 if that is another mesh's. */
  readonly particleVertices: Int32Array;
  /** The version of the mesh's morphs that the kernel has. */
  morphVersion: number;
}

/** The meshes that a garment is drawn in. Their morphs go into the kernel, and the deformed vertices come out. */
export class GarmentMeshes {
  readonly #kernel: Kernel;
  readonly #garment: GarmentSimPointer;
  readonly #ranges: MeshRange[] = [];

  /** Claims the plan's drawn vertices. If it throws, the meshes are as they were. */
  constructor(kernel: Kernel, garment: GarmentSimPointer, { drawn, particles }: GarmentPlan) {
    this.#kernel = kernel;
    this.#garment = garment;
    try {
      // A mesh that has only pins is here too, for its morphs.
      for (const { mesh, vertices, start } of drawn.meshes) {
        const particleVertices = new Int32Array(
          particles.map(({ vertex }) => (vertex.mesh === mesh ? vertex.index : -1)),
        );
        if (vertices.length === 0 && particleVertices.every((vertex) => vertex < 0)) continue;
        const claim = claimOf(kernel, mesh, vertices);
        this.#ranges.push({
          start,
          particleVertices,
          morphVersion: 0,
          claim,
          patch: MeshPatch.claim(mesh, claim),
        });
      }
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** Writes the vertices into the meshes, blended by `weight` from the skinned pose (0) to the cloth (1). */
  draw(weight: number): void {
    const { exports } = this.#kernel;
    this.followMorphs();
    exports.deformGarment(this.#garment, weight);
    const positions = exports.garmentOutputAddress(this.#garment, false) / WORD_BYTES;
    const normals = exports.garmentOutputAddress(this.#garment, true) / WORD_BYTES;
    const { floats } = this.#kernel;
    for (let i = 0; i < this.#ranges.length; i++) {
      const { patch, claim, start } = this.#ranges[i];
      patch.write(claim, floats, positions + 3 * start, normals + 3 * start);
    }
  }

  /** Lets vertex morphs move the skinned pose, and with it the pins and limits. The cloth keeps its own rest lengths. */
  followMorphs(): void {
    for (let i = 0; i < this.#ranges.length; i++) {
      const range = this.#ranges[i];
      range.patch.updateMorphs();
      if (range.patch.morphs.version !== range.morphVersion) this.#moveRestPose(range);
    }
  }

  /** Restores the meshes exactly. */
  release(): void {
    for (const { patch, claim } of this.#ranges) patch.release(claim);
  }

  #moveRestPose(range: MeshRange): void {
    const { exports } = this.#kernel;
    const { positions, version } = range.patch.morphs;
    range.morphVersion = version;
    const firstVertex = exports.garmentVerticesAddress(this.#garment) + range.start * DrawnVertex.bytes;
    const firstParticle = exports.garmentParticlesAddress(this.#garment);
    this.#movePoints(positions, range.claim.vertices, firstVertex + DrawnVertex.offsets.skin, DrawnVertex.bytes);
    // Most morphs of a mesh, such as those of a face, move none of its cloth.
    if (this.#movePoints(positions, range.particleVertices, firstParticle, SkinnedPoint.bytes))
      exports.bindGarment(this.#garment);
  }

  /** Copies these vertices' positions into the `SkinnedPoint`s at an address, and returns whether any has moved. */
  #movePoints(positions: Float32Array, vertices: Int32Array, address: number, strideBytes: number): boolean {
    const { floats } = this.#kernel;
    let hasMoved = false;
    for (let i = 0; i < vertices.length; i++) {
      if (vertices[i] < 0) continue;
      const point = (address + i * strideBytes + SkinnedPoint.offsets.position) / WORD_BYTES;
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[3 * vertices[i] + axis];
        hasMoved ||= floats[point + axis] !== value;
        floats[point + axis] = value;
      }
    }
    return hasMoved;
  }
}

function claimOf(kernel: Kernel, mesh: MeshAdapter, vertices: Int32Array): Claim {
  const reach = Workspace.use(kernel, (space) =>
    space.run("longestEdgeOutOf", vertices, new Int32Array(mesh.indices), MeshPatch.original(mesh, "position")),
  );
  return new Claim(vertices, reach);
}
