import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { writePmx } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { parsePmx } from "../scenes/parse.js";
import { CELLS, LENGTH, TOP, addGrid, banner, pendulum, skirt } from "./rigs.js";
import { buffersOf, distanceFrom, farthest, fitting, gaps, mean, nearest } from "./support.js";

const GALE = new Vector3(10, 0, 50);

/** The vertices that a gale leaves where the skin has them, by their places at rest. */
function stillIn({ run, shown, skinned, rest }) {
  run(40);
  const moved = gaps(shown(), skinned());
  return rest.filter((_, i) => moved[i] < 1e-6);
}

describe("a mesh with a UV seam and doubled faces", () => {
  it("has one particle for each place, and neither opens nor loses its lining's normals", async () => {
    const { wear, run, shown, rest } = await fitting(skirt({ columns: 16, rows: 6, lined: true }));
    const restNormals = shown("normal");
    expect(wear({ windVelocity: GALE }).particleCount).toBe(16 * 7);
    run(40);
    const [points, normals] = [shown(), shown("normal")];
    expect(farthest(points, rest)).toBeGreaterThan(1);
    rest.forEach((place, i) => {
      const twins = [...rest.keys()].filter((k) => Vector3.Distance(rest[k], place) < 1e-5);
      expect([2, 4]).toContain(twins.length);
      for (const k of twins) {
        expect(Vector3.Distance(points[i], points[k])).toBeLessThan(1e-5);
        expect(normals[i].dot(normals[k])).toBeCloseTo(restNormals[i].dot(restNormals[k]), 4);
      }
    });
  });
});

describe("pins", () => {
  it.each([
    ["where the cloth is sewn on, though that is not its top", banner({ level: true }), ({ z }) => z === 0],
    ["along the top of a loose piece", banner({ sewn: false }), ({ y }) => y === TOP],
    [
      "where the author has the cloth not swing",
      banner({ ...pendulum([0, 7, 0], 0.5), skin: (v) => (v > 0.3 ? "swing" : "bar") }),
      ({ y }) => y > TOP - 0.3 * LENGTH,
    ],
  ])("are found %s", async (_, def, isPin) => {
    const dancer = await fitting(def);
    dancer.wear({ windVelocity: GALE });
    expect(stillIn(dancer)).toEqual(dancer.rest.filter(isPin));
  });

  it("can be given by a test, or by indices", async () => {
    const isPin = ({ x }) => x === -LENGTH / 2;
    const dancer = await fitting(banner());
    const indices = [...dancer.rest.keys()].filter((i) => isPin(dancer.rest[i]));
    for (const pins of [isPin, { mesh: dancer.part, indices }]) {
      const garment = dancer.wear({ pins, windVelocity: GALE });
      expect(stillIn(dancer)).toEqual(dancer.rest.filter(isPin));
      garment.dispose();
    }
  });
});

describe("the default limits", () => {
  /** How far a gale takes the cloth towards a plate on the same bone, which is no collider. */
  async function reach(plateZ, options) {
    const def = banner();
    const plate = (u, v) => ({ position: [7 * u - 3.3, TOP + 1.1 - 7 * v, plateZ], skin: "bar" });
    def.materials.push({ name: "plate", indices: addGrid(def.vertices, 1, 1, plate) });
    const { wear, run, shown } = await fitting(def);
    wear({ windVelocity: GALE.scale(Math.sign(plateZ)), colliders: [], ...options });
    run(40);
    return Math.max(...shown().map(({ z }) => z / plateZ));
  }

  it.each([
    ["the figure under it", 0.5],
    ["a coat over it", -0.5],
  ])("keep cloth out of %s, unless they are lifted", async (_, plateZ) => {
    expect(await reach(plateZ)).toBeGreaterThan(0.1);
    expect(await reach(plateZ)).toBeLessThan(1);
    expect(await reach(plateZ, { maxDistance: Infinity, backstop: Infinity })).toBeGreaterThan(2);
  });
});

describe("a set of vertices", () => {
  const isLow = ({ y }) => y <= TOP - 2;

  it.each([
    ["a test", () => ({ material: undefined, vertices: isLow })],
    ["a test within a material", () => ({ vertices: isLow })],
    [
      "indices",
      ({ part, rest }) => ({
        material: undefined,
        vertices: { mesh: part, indices: [...rest.keys()].filter((i) => isLow(rest[i])) },
      }),
    ],
  ])("given by %s becomes cloth, pinned to the rest of its material", async (_, options) => {
    const dancer = await fitting(banner());
    expect(dancer.wear({ ...options(dancer), windVelocity: GALE }).particleCount).toBe((CELLS + 1) * (CELLS / 2 + 1));
    expect(stillIn(dancer)).toEqual(dancer.rest.filter(({ y }) => y >= TOP - 2));
  });
});

describe("a proxy", () => {
  it("drives a dense mesh much as its own vertices would, without tearing it", async () => {
    const [full, coarse] = [await fitting(banner({ cells: 24 })), await fitting(banner({ cells: 24 }))];
    const windVelocity = new Vector3(0, 0, 20);
    expect(coarse.wear({ windVelocity, proxySpacing: 0.6 }).particleCount).toBeLessThan(
      full.wear({ windVelocity }).particleCount / 6,
    );
    for (const { run } of [full, coarse]) run(240);
    const swing = farthest(full.shown(), full.rest);
    expect(swing).toBeGreaterThan(1);
    expect(farthest(coarse.shown(), full.shown())).toBeLessThan(0.25 * swing);
    expect(coarse.stretch()).toBeLessThan(1.25);
  });

  it("leaves cloth that hangs straight as it was modelled", async () => {
    const { wear, run, shown, rest } = await fitting(banner({ cells: 24 }));
    wear({ proxySpacing: 0.6 });
    run(60);
    expect(farthest(shown(), rest)).toBeLessThan(0.02);
  });
});

describe("the presets", () => {
  async function measure(def, options, read) {
    const values = [];
    for (const fabric of ["silk", "cotton", "denim", "leather"]) {
      const dancer = await fitting(def);
      dancer.wear({ fabric, ...options });
      dancer.run(240);
      values.push(read(mean(dancer.shown())));
    }
    return values;
  }
  const expectRising = (values) =>
    values.slice(1).forEach((value, i) => expect(value).toBeGreaterThan(1.1 * values[i]));

  it("fly higher in a wind, the lighter they are", async () => {
    expectRising((await measure(banner(), { windVelocity: new Vector3(0, 0, 12) }, ({ z }) => z)).reverse());
  });

  it("stand farther out from a clamp, the stiffer they are", async () => {
    expectRising(await measure(banner({ level: true, cells: 16 }), { pins: ({ z }) => z < 0.3 }, ({ z }) => z - 0.25));
  });
});

describe("the soft bodies of a PMX 2.1 file", () => {
  /** The cloth's vertices follow the band's two rows in the file. */
  const FIRST = 2 * (CELLS + 1);
  const bodies = [{ bone: "bar", mode: 0, group: 3, size: [1], position: [0, TOP - 3, 1.2] }];

  async function load(...softBodies) {
    const bytes = writePmx(banner({ bodies, softBodies }));
    const dancer = await fitting(bytes);
    const pmx = await parsePmx(bytes);
    return { ...dancer, make: () => Garment.fromSoftBodies(dancer.model, pmx, { windVelocity: GALE }) };
  }

  it("become cloth that hangs from their pins and anchors, and ropes are left out", async () => {
    const cloth = { material: "cloth", pins: [FIRST], anchors: [{ body: 0, vertex: FIRST + CELLS }] };
    const dancer = await load(cloth, { material: "band", rope: true });
    expect(dancer.make()).toHaveLength(1);
    expect(stillIn(dancer).map((point) => point.asArray())).toEqual([
      [-2, TOP, 0],
      [2, TOP, 0],
    ]);
  });

  it("keep their margin from the bodies in their mask, and pass through others", async () => {
    async function closest(mask) {
      const { make, run, shown, model, mesh } = await load({ material: "cloth", margin: 0.15, mask });
      make();
      let least = Infinity;
      run(60, () => (least = Math.min(least, nearest(shown(), distanceFrom(model, mesh.metadata.rigidBodies[0])))));
      return least;
    }
    expect(await closest(1 << 3)).toBeCloseTo(0.15, 2);
    expect(await closest(1 << 2)).toBeLessThan(-0.5);
  });

  it.each([
    [{ material: 7 }, /no material 7/],
    [{ material: "band", pins: [9999] }, /pins\[0\] is 9999/],
  ])("make no garment at all if one is %j", async (broken, message) => {
    const { make, part, original } = await load({ material: "cloth" }, broken);
    expect(make).toThrow(message);
    expect(buffersOf(part)).toEqual(original);
  });
});
