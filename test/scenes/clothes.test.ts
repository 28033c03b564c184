import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { layeredSkirtPmx, robePmx, tailcoatPmx } from "../../scenes/index.js";
import { median } from "../../scenes/math/statistics.js";
import { cross, distance, dot, subtract } from "../../scenes/math/vector.js";
import { distanceFrom } from "../garment/support.js";
import { CLOTHES, dressed, watchClothes } from "../support/clothes.js";
import { cutLength, mutualCutLength } from "../support/cutLength.js";
import { verticesOf } from "../support/DrawnSurface.js";
import { parsePmx } from "./parse.js";

/** How far the median vertex of the left leg, between two heights, lies outside that leg's bodies. */
function skinOverBodies({ model, surface, legs }, material, bottom, top) {
  const bodies = model.mesh.metadata.rigidBodies.filter(({ name }) => name === "左足" || name === "左ひざ");
  const distances = bodies.map((body) => distanceFrom(model, body, false));
  const points = verticesOf(legs)
    .filter((vertex) => surface.vertices[vertex].mesh.name === material)
    .map((vertex) => Vector3.FromArray(surface.rest[vertex]))
    .filter(({ x, y }) => x > 0 && y > bottom && y < top);
  return median(points.map((point) => Math.min(...distances.map((from) => from(point)))));
}

describe.each(Object.entries(CLOTHES))("the figure in a %s", (_, makePmx) => {
  const bytes = makePmx();

  it("has legs that are thicker than their bodies, and clear of the clothes at rest", async () => {
    const figure = await dressed(bytes);
    expect(skinOverBodies(figure, "linen", 3, 6.9)).toBeGreaterThan(0.05);
    expect(cutLength(figure.surface.rest, figure.cloth, figure.legs)).toBe(0);
  });

  it("has a rig that holds together in the dance, and lets the legs through in a kick", async () => {
    expect((await watchClothes(bytes, "dance")).stretch).toBeLessThan(0.5);
    expect((await watchClothes(bytes, "kick and crouch")).legCut).toBeGreaterThan(1);
  });
});

describe("the layered skirt", () => {
  it.each([500, 5000, 50_000])("has about %i vertices when asked for them", async (count) => {
    const [{ vertices }, bare] = await Promise.all([parsePmx(layeredSkirtPmx(count)), parsePmx(robePmx())]);
    // The robe and its sash have about as many vertices as the skirt's waistband.
    expect(Math.abs(vertices.length - bare.vertices.length - count)).toBeLessThan(100 + 0.01 * count);
  });

  it.each([500, 1500, 5000])("has three sheets and four trimmings that do not touch, at %i vertices", async (count) => {
    const { surface, cloth, sheets, trimmings } = await dressed(layeredSkirtPmx(count));
    const trimmingFaces = cloth.filter(([vertex]) => trimmings.some((trimming) => trimming.includes(vertex)));
    expect(new Set(sheets.map((sheet) => sheet.length)).size).toBe(3);
    expect(trimmings).toHaveLength(4);
    expect(mutualCutLength(surface.rest, [...sheets, trimmingFaces])).toBe(0);
  });

  it("has a lining that faces the other way", async () => {
    const { surface, sheets } = await dressed(layeredSkirtPmx());
    const facings = sheets.map(([face]) => {
      const [a, b, c] = face.map((vertex) => surface.rest[vertex]);
      // The loader reverses the corners of every face.
      const facing = dot(cross(subtract(c, a), subtract(b, a)), [a[0], 0, a[2]]);
      return [surface.vertices[face[0]].mesh.name, Math.sign(facing)];
    });
    expect(Object.fromEntries(facings)).toEqual({ skirt: 1, frill: 1, linen: -1 });
  });

  it("refuses a density that it cannot be made in", () => {
    for (const count of [499, 50_001, NaN]) expect(() => layeredSkirtPmx(count)).toThrow(RangeError);
  });
});

it("beside the shins, the robe has no edge as short as they are thick", async () => {
  const { surface, cloth } = await dressed(robePmx());
  const faces = cloth.filter((face) => face.every((vertex) => surface.rest[vertex][1] < 6));
  expect(faces.length).toBeGreaterThan(0);
  const edges = faces.flatMap((face) => face.map((a, i) => distance(surface.rest[a], surface.rest[face[(i + 1) % 3]])));
  // The calf is 1.12 across where it is thickest.
  expect(Math.min(...edges)).toBeGreaterThan(1.12);
});

it("the tailcoat has two tails, over trousers that stand well off the legs' bodies", async () => {
  const figure = await dressed(tailcoatPmx());
  expect(figure.sheets).toHaveLength(2);
  expect(skinOverBodies(figure, "leather", 3.5, 9)).toBeGreaterThan(0.4);
});
