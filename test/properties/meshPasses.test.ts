// The kernel's passes over whole meshes, beside plain and slow ways to the same answers.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { beforeAll, describe, expect, it } from "vitest";
import { geodesicsFrom, piecesOf } from "../../src/cloth/mesh/Graph.js";
import { findLayers } from "../../src/cloth/mesh/layers.js";
import { weld } from "../../src/cloth/mesh/weld.js";
import { findLimits } from "../../src/core/garment/findLimits.js";
import { Garment } from "../../src/entries/cloth.js";
import { compileKernel } from "../../src/wasm/compileKernel.js";
import { Kernel } from "../../src/wasm/Kernel.js";
import { SkinnedPoint } from "../../src/wasm/records.generated.js";
import { Workspace } from "../../src/wasm/Workspace.js";
import { addGrid, skirt } from "../garment/rigs.js";
import { fitting, pointsOf } from "../garment/support.js";
import { Dice } from "../support/Dice.js";
import { isRefused, property, seeds } from "./support.js";

let kernel;
beforeAll(async () => void (kernel = await Kernel.instantiate(await compileKernel())));

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
const facesOf = (corners) => times(corners.length / 3, (i) => [...corners.slice(3 * i, 3 * i + 3)]);
const skinOn = (bone, position = [0, 0, 0], normal = [0, 0, 0]) => ({
  position,
  normal,
  bones: { indices: [bone, bone, bone, bone], weights: [1, 0, 0, 0] },
});

/** A property of a pass, which is given dice and a workspace. */
const passProperty = (name, runs, check) =>
  property(name, runs, [seeds], (seed) => Workspace.use(kernel, (space) => check(new Dice(seed), space)));

/** Random triangles over vertices that lie on a few sites, give or take much less than a weld's tolerance. */
function soup(dice) {
  const sites = times(dice.whole(3, 30), (i) => [i, dice.between(-9, 9), dice.between(-9, 9)]);
  const siteOf = times(60, (i) => (i < 3 ? i : dice.whole(0, sites.length - 1)));
  const positions = siteOf.flatMap((site) => sites[site].map((value) => value + dice.between(-1e-6, 1e-6)));
  return { siteOf, positions, indices: [0, 1, 2, ...times(3 * dice.whole(0, 40), () => dice.whole(0, 59))] };
}

describe("on any triangles", () => {
  passProperty("welding joins what coincides, and keeps each face and edge once", 40, (dice, space) => {
    const { siteOf, positions, indices } = soup(dice);
    const { sheet, pointOf } = weld(space, positions, indices);
    expect([...pointOf].map((point) => pointOf.indexOf(point))).toEqual(siteOf.map((site) => siteOf.indexOf(site)));

    const all = facesOf(indices.map((vertex) => pointOf[vertex])).filter((face) => new Set(face).size === 3);
    const keys = all.map((face) => ascending(face).join());
    const faces = all.filter((_, i) => keys.indexOf(keys[i]) === i);
    expect(facesOf(sheet.triangles)).toEqual(faces);
    const around = (...points) =>
      faces
        .filter((face) => points.every((p) => face.includes(p)))
        .flatMap((face) => face.filter((p) => !points.includes(p)));
    const neighbours = times(sheet.pointCount, (point) => ascending(new Set(around(point))));
    expect([...sheet.adjacency].map(ascending)).toEqual(neighbours);
    expect(sheet.ends).toHaveLength(neighbours.flat().length);
    expect([...sheet.wings].map((wings) => [...wings])).toEqual(
      times(sheet.wings.count, (edge) => around(sheet.ends[2 * edge], sheet.ends[2 * edge + 1])),
    );
  });

  passProperty("geodesics and pieces are those of Floyd and Warshall's method", 40, (dice, space) => {
    const { positions, indices } = soup(dice);
    const { sheet } = weld(space, positions, indices);
    const points = pointsOf(sheet.positions);
    const far = points.map((a, i) =>
      points.map((b, k) => (i === k || sheet.adjacency.of(i).includes(k) ? Vector3.Distance(a, b) : Infinity)),
    );
    for (const via of far.keys())
      for (const row of far) for (const to of far.keys()) row[to] = Math.min(row[to], row[via] + far[via][to]);

    const sources = times(3, () => dice.whole(0, points.length - 1));
    const found = geodesicsFrom(space, sheet, Int32Array.from(sources));
    far.forEach((row, point) => {
      const least = Math.min(...sources.map((source) => row[source]));
      expect(found.distances[point]).toBeCloseTo(least, 9);
      expect(row[found.sources[point]] ?? Infinity).toBeCloseTo(least, 9);
    });
    for (const piece of piecesOf(space, sheet))
      expect(ascending(piece)).toEqual([...far.keys()].filter((point) => far[piece[0]][point] < Infinity));
  });
});

describe("with a small sheet over a large one, at any tilt", () => {
  /** Two grids, the second `gap` above the first and partly beyond its edge. A vertex has its `s` and `t` in their plane. */
  function stack(dice, gap) {
    const normal = dice.direction();
    const across = Vector3.Cross(normal, dice.direction()).normalize();
    const along = Vector3.Cross(normal, across);
    const vertices = [];
    const at = (s, t, height) => ({
      s,
      t,
      position: across.scale(s).add(along.scale(t)).add(normal.scale(height)).asArray(),
    });
    const large = addGrid(vertices, 20, 20, (u, v) => at(8 * u, 8 * v, 0));
    const first = vertices.length;
    const small = addGrid(vertices, 8, 8, (u, v) => at(6.25 + 4 * u, 1 + 4 * v, gap));
    return { normal, vertices, first, large, small, positions: vertices.flatMap(({ position }) => position) };
  }

  passProperty("a point is carried if it lies closely over the other, and on the same bones", 30, (dice, space) => {
    const [gap, isAlike] = [dice.pick([0.01, 0.3, -0.55, 0.65]), dice.chance(0.7)];
    const { vertices, first, large, small, positions } = stack(dice, gap);
    const { sheet, pointOf } = weld(space, positions, [...small, ...large]);
    const skins = times(sheet.pointCount, (point) => skinOn(isAlike || pointOf.indexOf(point) < first ? 1 : 2));
    const packed = space.takeRecords(SkinnedPoint, space.lendRecords(SkinnedPoint, skins));
    const layers = findLayers(space, sheet, packed);
    const isTied = isAlike && Math.abs(gap) < 0.6;
    expect(vertices.map((_, i) => layers.isCarried[pointOf[i]])).toEqual(
      vertices.map(({ s }, i) => Number(isTied && i >= first && s < 8)),
    );
    expect(piecesOf(space, layers).count).toBe(isTied ? 1 : 2);
    // Four of the small sheet's nine columns are carried, and the one at its border has half the area of the others.
    expect(layers.area).toBeCloseTo(64 + 16 * (isTied ? 4.5 / 8 : 1), 3);
  });

  passProperty("a point's limits are in proportion to the room on either side of it", 30, (dice, space) => {
    const gap = dice.pick([0.2, 0.9, -0.5, 1.1]);
    const { normal, vertices, first, large, positions } = stack(dice, gap);
    const arrays = {
      position: Float32Array.from(positions),
      boneWeights: Float32Array.from(vertices.flatMap(() => [1, 0, 0, 0])),
    };
    const mesh = { mesh: {}, attribute: (name) => arrays[name] ?? new Float32Array(0) };
    const points = vertices.slice(first);
    const skins = points.map(({ position }) => skinOn(0, position, normal.scale(2).asArray()));
    const limits = findLimits(space, skins, [{ mesh, corners: Int32Array.from(large) }], [{ parent: -1 }], new Set());
    points.forEach(({ s }, i) => {
      const room = s < 8 && Math.abs(gap) < 1 ? Math.abs(gap) : Infinity;
      expect(limits[i].backstop).toBeCloseTo(gap > 0 ? 0.3 * room : Infinity, 4);
      expect(limits[i].maxDistance).toBeCloseTo(gap > 0 ? 0.1 + room : 0.3 * room, 4);
    });
  });
});

describe("making a garment", () => {
  const BAD_NUMBERS = [NaN, Infinity, -Infinity, -1, 0, 0.5, 999, 1e9, 1e38];

  for (const name of ["band", "cloth"]) {
    for (const kind of ["indices", "position", "normal", "matricesIndices", "matricesWeights"]) {
      property(`keeps inside its lists, whatever the ${name} has for ${kind}`, 4, [seeds], async (seed) => {
        const dice = new Dice(seed);
        const { model, scene, wear } = await fitting(skirt({ columns: 12, rows: 5 }));
        const mesh = model.mesh.metadata.meshes.find((mesh) => mesh.name === name);
        const data = kind === "indices" ? mesh.getIndices() : mesh.getVertexBuffer(kind).getData();
        for (const bad of BAD_NUMBERS) data[dice.whole(0, data.length - 1)] = bad;
        expect(await isRefused(wear)).toBe(name === "cloth" && (kind === "indices" || kind === "position"));
        scene.dispose();
      });
    }
  }

  it("leaves none of the kernel's scratch memory in use, refused or not", async () => {
    const { model, wear } = await fitting(skirt());
    const { exports } = model.core.requirePhysics().rigWorld.world.channel.kernel;
    const top = exports.scratchTop();
    wear().dispose();
    expect(() => new Garment(model, { material: "cloth", pins: () => true })).toThrow(/Every vertex/);
    expect(exports.scratchTop()).toBe(top);
  });
});
