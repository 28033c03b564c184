// Finding a garment with a ray, and dragging it.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { PLACES, standing, theatre } from "../scene/support.js";
import { LEG, LENGTH, TOP, skirt } from "./rigs.js";
import { farthest } from "./support.js";
import { at, dress, hanging } from "./worlds.js";

const vectorOf = ({ x, y, z }) => at(x, y, z);
const nearestTo = (points, place) => Math.min(...points.map((point) => Vector3.Distance(point, place)));
const CORNER = at(2, TOP - LENGTH, 0);

describe("a ray", () => {
  it.each([1, 0.5, 0])("meets the cloth where it is drawn, at a weight of %d", async (weight) => {
    const { garment, run, distanceAlong } = await hanging({ weight, windVelocity: at(0, 0, 30) });
    await run(40);
    const [origin, direction] = [at(0.3, 9, -10), at(0, -0.1, 2)];
    const { distance, position } = garment.castRay(origin, direction);
    const unit = direction.normalizeToNew();
    expect(distance).toBeCloseTo(distanceAlong(origin, unit), 1);
    expect(Vector3.Distance(vectorOf(position), origin.add(unit.scale(distance)))).toBeLessThan(1e-6);
    expect(distance > 10.2).toBe(weight > 0);
  });

  it("finds the nearer side of a skirt, and nothing beside it, behind its origin or after its disposal", async () => {
    const { garment } = dress(await (await theatre()).add({ def: skirt() }));
    expect(garment.castRay(at(0.1, TOP - 2, 10), at(0, 0, -1)).position.z).toBeCloseTo(1.8, 1);
    expect(garment.castRay(at(5, TOP - 2, 10), at(0, 0, -1))).toBeUndefined();
    expect(garment.castRay(at(0.1, TOP - 2, 10), at(0, 0, 1))).toBeUndefined();
    garment.dispose();
    expect(garment.castRay(at(0.1, TOP - 2, 10), at(0, 0, -1))).toBeUndefined();
  });
});

describe("a grip", () => {
  const LIFTED = at(1.5, TOP - 2, -2.5);

  it.each([0, 0.6])("leads the cloth to the hand and lets it fall back, with keepShape at %d", async (keepShape) => {
    const { garment, run, shown } = await hanging({ keepShape });
    await run(30);
    const rest = shown();
    const grip = garment.grab(CORNER);
    grip.moveTo(LIFTED);
    await run(40);
    expect(nearestTo(shown(), LIFTED)).toBeLessThan(0.15);
    grip.release();
    await run(400);
    expect(farthest(shown(), rest)).toBeLessThan(0.1);
  });

  it("moves nothing by taking hold between the particles", async () => {
    const { garment, run, shown } = await hanging();
    await run(60);
    const rest = shown();
    garment.grab(at(0.4, 7.4, -0.2));
    await run(20);
    expect(farthest(shown(), rest)).toBeLessThan(0.01);
  });

  it.each([0.03, Infinity])("cannot tear cloth whose maxStretch is %d", async (maxStretch) => {
    const { garment, run, shown, runtime } = await hanging({ maxStretch });
    garment.grab(CORNER).moveTo(at(2, TOP, -1e6));
    await run(120);
    const reach = Math.max(...shown().map(({ z }) => -z));
    expect(reach).toBeGreaterThan(0.9 * LENGTH);
    expect(reach).toBeLessThan(LENGTH * (1 + Math.min(maxStretch + 0.05, 0.5)));
    expect(runtime.statistics.rescues).toBe(0);
  });

  it("does not pull a skirt through the leg", async () => {
    const { add, run } = await theatre();
    const { garment, shown } = dress(await add({ def: skirt() }));
    garment.grab(at(0, TOP - 4, -2.3)).moveTo(at(0, TOP - 4, 0));
    await run(60);
    const nearest = Math.min(...shown().map(({ x, z }) => Math.hypot(x, z)));
    expect(nearest).toBeGreaterThan(LEG.radius - 0.05);
    expect(nearest).toBeLessThan(LEG.radius + 0.15);
  });

  it("is ended by the next, whose hold its release leaves alone", async () => {
    const { garment, run, shown } = await hanging();
    const first = garment.grab(at(-2, TOP - LENGTH, 0));
    garment.grab(CORNER).moveTo(LIFTED);
    first.moveTo(at(-2, TOP, 3));
    first.release();
    await run(40);
    expect(nearestTo(shown(), LIFTED)).toBeLessThan(0.15);
  });

  it("holds on through a restore", async () => {
    const { garment, run, shown, runtime } = await hanging();
    await run(5);
    const bytes = await runtime.snapshot();
    garment.grab(CORNER).moveTo(LIFTED);
    await run(5);
    await runtime.restore(bytes);
    await run(40);
    expect(nearestTo(shown(), LIFTED)).toBeLessThan(0.15);
  });

  it.each(Object.entries(PLACES))("works in the scene's coordinates on a model %s", async (_, place) => {
    const { model, run, point, vector, unit } = await standing(place);
    const { garment, shown } = dress(model);
    await run(5);
    const hit = garment.castRay(point(0.9, 6.2, 0), vector(0, 0, 1));
    expect(hit.distance / unit).toBeCloseTo(5, 1);
    garment.grab(point(1, 6, 5)).moveTo(point(1.5, 8, 7));
    await run(40);
    expect(nearestTo(shown(), point(1.5, 8, 7)) / unit).toBeLessThan(0.15);
  });

  it("refuses what is not a place, and a garment that is gone", async () => {
    const { garment, run } = await hanging();
    expect(() => garment.grab(at(NaN, 0, 0))).toThrow(/point must have a finite/);
    expect(() => garment.castRay(CORNER, at(0, 0, 0))).toThrow(/direction must not be zero/);
    const grip = garment.grab(CORNER);
    expect(() => grip.moveTo(undefined)).toThrow(/position must have a finite/);
    garment.dispose();
    grip.moveTo(LIFTED);
    await run(2);
    grip.release();
    expect(() => garment.grab(CORNER)).toThrow(/disposed/);
  });
});
