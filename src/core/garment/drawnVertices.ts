import type { Proxy } from "../../cloth/mesh/proxy.js";
import type { PackedRecords } from "../../wasm/Layout.js";
import { DrawnVertex } from "../../wasm/records.generated.js";
import type { Workspace } from "../../wasm/Workspace.js";
import type { DenseCloth } from "./DenseCloth.js";
import type { MeshAdapter } from "./MeshAdapter.js";

/** The vertices that the particles move. Pinned ones are not among them: they stay with the GPU, so that seams close exactly. */
export interface DrawnVertices {
  /** Mesh by mesh. */
  readonly records: PackedRecords<DrawnVertex>;
  /** Each mesh of the cloth, with those of its vertices, which may be none. Their records are those from `start` on. */
  readonly meshes: readonly { readonly mesh: MeshAdapter; readonly vertices: Int32Array; readonly start: number }[];
}

export function bindVertices(
  space: Workspace,
  { region, vertexSkins, pointOf, pinDistances, swing }: DenseCloth,
  { influences }: Proxy,
  spacing: number,
): DrawnVertices {
  const records = space.list();
  const meshes = region.portions.map(({ mesh, vertices: all, start: first }) => {
    const start = space.exports.bufferLength(records);
    const vertices = space.collect(Int32Array, (vertices) =>
      space.run(
        "bindVertices",
        all,
        first,
        vertexSkins,
        pointOf,
        influences,
        pinDistances,
        swing,
        spacing,
        records,
        vertices,
      ),
    );
    return { mesh, vertices, start };
  });
  return { records: space.takeRecords(DrawnVertex, records), meshes };
}
