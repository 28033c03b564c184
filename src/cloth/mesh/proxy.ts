// A coarse sheet that stands in for a dense one. assembly/garment/plan/proxy.ts and binding.ts do the work.
import type { PackedRecords } from "../../wasm/Layout.js";
import { Spoke } from "../../wasm/records.generated.js";
import type { Scratch, Workspace } from "../../wasm/Workspace.js";
import type { Layers } from "./layers.js";
import { pick } from "./points.js";
import { Sheet } from "./Sheet.js";

export interface Proxy {
  readonly sheet: Sheet;
  /** The dense point that each coarse one lies on. */
  readonly origins: readonly number[];
  /** For each coarse point, a unit normal on either side, or zero if its edges span no plane. */
  readonly normals: Float32Array;
  readonly spokes: PackedRecords<Spoke>;
  /** For each dense point, the `Influences` of the coarse ones. Those have no weight in a piece too small for a triangle. */
  readonly influences: Scratch;
}

export function buildProxy(
  space: Workspace,
  dense: Sheet,
  layers: Layers,
  isPinned: Uint8Array,
  spacing: number,
): Proxy {
  const seeds = spreadSeeds(space, dense, layers, isPinned, spacing);
  // A seed in no triangle has no frame to carry anything by, so its territory goes to its neighbours.
  const trial = joinSeeds(space, dense, layers, seeds);
  const origins = seeds.filter((_, seed) => trial.sheet.adjacency.sizeOf(seed) > 0);
  const { sheet, owners } = origins.length < seeds.length ? joinSeeds(space, dense, layers, origins) : trial;

  const [positions, adjacency] = [sheet.positions, sheet.adjacency.packed];
  const [normals, spokes, influences] = [space.list(), space.list(), space.list()];
  space.run("findFrames", positions, adjacency, normals, spokes);
  space.run(
    "findInfluences",
    dense.positions,
    dense.adjacency.packed,
    owners,
    positions,
    adjacency,
    spacing,
    influences,
  );
  return {
    sheet,
    origins: Array.from(origins),
    normals: space.take(Float32Array, normals),
    spokes: space.takeRecords(Spoke, spokes),
    influences,
  };
}

function spreadSeeds(
  space: Workspace,
  dense: Sheet,
  layers: Layers,
  isPinned: Uint8Array,
  spacing: number,
): Int32Array {
  const candidates = space.list();
  space.run(
    "rankCandidates",
    dense.adjacency.packed,
    dense.ends,
    dense.wings.packed,
    layers.pieces.packed,
    layers.isCarried,
    isPinned,
    candidates,
  );
  const [positions, tied] = [dense.positions, layers.adjacency.packed];
  return space.collect(Int32Array, (seeds) => space.run("spreadSeeds", positions, tied, candidates, spacing, seeds));
}

function joinSeeds(
  space: Workspace,
  dense: Sheet,
  layers: Layers,
  seeds: Int32Array,
): { sheet: Sheet; owners: Scratch } {
  const owners = space.list();
  const corners = space.collect(Int32Array, (corners) =>
    space.run(
      "joinSeeds",
      dense.positions,
      layers.adjacency.packed,
      dense.triangles,
      layers.isCarried,
      seeds,
      owners,
      corners,
    ),
  );
  return { sheet: new Sheet(space, pick(dense.positions, seeds), corners), owners };
}
