import { copyPoint } from "../../cloth/mesh/points.js";
import type { GarmentSimPointer } from "../../wasm/exports.generated.js";
import { type Kernel, WORD_BYTES } from "../../wasm/Kernel.js";
import { DrawnVertex, SkinnedPoint } from "../../wasm/records.generated.js";
import type { MeshAdapter } from "./MeshAdapter.js";
import { MeshPatch } from "./MeshPatch.js";
import type { GarmentPlan, PlannedVertex } from "./planGarment.js";

/** The drawn vertices of one mesh, which lie together in the kernel's output. */
interface MeshRange {
  readonly mesh: MeshAdapter;
  readonly patch: MeshPatch;
  readonly vertices: Int32Array;
  /** The place of the first of them in the kernel's output. */
  readonly start: number;
  /** The version of the mesh's morphs that the kernel has. */
  morphVersion: number;
}

/** The meshes that a garment is drawn in. Their morphs go into the kernel, and the deformed vertices come out. */
export class GarmentMeshes {
  readonly #kernel: Kernel;
  readonly #garment: GarmentSimPointer;
  readonly #particles: readonly PlannedVertex[];
  readonly #ranges: readonly MeshRange[];

  /** Claims the plan's drawn vertices. */
  constructor(kernel: Kernel, garment: GarmentSimPointer, { drawn, particles }: GarmentPlan) {
    this.#kernel = kernel;
    this.#garment = garment;
    this.#particles = particles;
    // A mesh that has only pins is here too, for its morphs.
    const meshes = new Set([...drawn, ...particles].map(({ vertex }) => vertex.mesh));
    this.#ranges = [...meshes].map((mesh) => {
      const isInMesh = ({ vertex }: PlannedVertex): boolean => vertex.mesh === mesh;
      const vertices = Int32Array.from(drawn.filter(isInMesh), ({ vertex }) => vertex.index);
      return {
        mesh,
        patch: MeshPatch.claim(mesh, vertices),
        vertices,
        start: drawn.findIndex(isInMesh),
        morphVersion: 0,
      };
    });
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
      const { patch, vertices, start } = this.#ranges[i];
      patch.write("position", vertices, floats, positions + 3 * start);
      patch.write("normal", vertices, floats, normals + 3 * start);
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
    for (const { patch, vertices } of this.#ranges) patch.release(vertices);
  }

  #moveRestPose(range: MeshRange): void {
    const { exports } = this.#kernel;
    const { positions, version } = range.patch.morphs;
    range.morphVersion = version;
    const firstVertex = exports.garmentVerticesAddress(this.#garment) + range.start * DrawnVertex.bytes;
    const firstParticle = exports.garmentParticlesAddress(this.#garment);
    const { floats } = this.#kernel;
    const move = (point: number, index: number): void =>
      copyPoint(positions, 3 * index, floats, (point + SkinnedPoint.offsets.position) / WORD_BYTES);
    range.vertices.forEach((index, i) => move(firstVertex + i * DrawnVertex.bytes + DrawnVertex.offsets.skin, index));
    this.#particles.forEach(({ vertex }, i) => {
      if (vertex.mesh === range.mesh) move(firstParticle + i * SkinnedPoint.bytes, vertex.index);
    });
    exports.bindGarment(this.#garment);
  }
}
