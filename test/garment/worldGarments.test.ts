// Garments against each other.
import { describe, expect, it } from "vitest";
import { danceVmd, layeredSkirtPmx, robePmx } from "../../scenes/index.js";
import { add as add3 } from "../../scenes/math/vector.js";
import { Garment } from "../../src/entries/cloth.js";
import { theatre } from "../scene/support.js";
import { cutLength } from "../support/cutLength.js";
import { shake } from "../support/deformation.js";
import { DrawnSurface, verticesOf } from "../support/DrawnSurface.js";
import { TOP, addGrid, banner, skirt } from "./rigs.js";
import { farthest, mean } from "./support.js";
import { at, dress, hanging } from "./worlds.js";

/** The length of the curve along which two garments cut each other, as they are drawn. */
function cutBetween(first, second) {
  const [these, those] = [first.shown(), second.shown()];
  const facesOf = ({ mesh }, start) => {
    const corners = Array.from(mesh.getIndices(), (corner) => start + corner);
    return corners.flatMap((_, i) => (i % 3 ? [] : [corners.slice(i, i + 3)]));
  };
  const points = [...these, ...those].map((point) => point.asArray());
  return cutLength(points, facesOf(first, 0), facesOf(second, these.length));
}

/** The skirt, under a coat whose radius is greater by `gapAt` the depth below the waist. */
function coated(gapAt) {
  const def = skirt({ columns: 20, rows: 8 });
  const ring = (u, down) => {
    const [x, z, radius] = [Math.sin(2 * Math.PI * u), -Math.cos(2 * Math.PI * u), 1.3 + 0.25 * down + gapAt(down)];
    return { position: [radius * x, TOP - down, radius * z], normal: [x, 0, z], skin: "hips" };
  };
  def.materials.push({ name: "coat", indices: addGrid(def.vertices, 17, 7, (u, v) => ring(u, 5 * v)) });
  return def;
}

/** By default, each would take the other for the figure's skin, and keep off it as such. */
const LOOSE = { pins: ({ y }) => y > TOP - 0.01, maxDistance: Infinity, backstop: Infinity, colliders: [0] };

async function wearingBoth(gapAt, skirtOptions, coatOptions) {
  const stage = await theatre();
  const model = await stage.add({ def: coated(gapAt) });
  const under = dress(model, { ...LOOSE, ...skirtOptions });
  return { ...stage, model, under, over: dress(model, { ...LOOSE, ...coatOptions }, "coat") };
}

describe("a coat over a skirt", () => {
  it.each([10, 4])("stays outside it in a wind and a sway, with %d substeps against its 10", async (substeps) => {
    const blown = { windVelocity: at(15, 0, 0), fabric: "silk", substeps };
    const { model, run, under, over } = await wearingBoth(() => 0.3, { keepShape: 0.6 }, blown);
    let cut = 0;
    await run(240, (frame) => {
      model.mesh.position.z = Math.sin(frame / 10) * Math.min(1, frame / 30);
      if (frame % 10 === 0) cut += cutBetween(under, over) / 24;
    });
    expect(cut).toBeLessThan(0.1);
  });

  it("is carried along when the skirt is lifted", async () => {
    const { run, under, over } = await wearingBoth(() => 0.3, { keepShape: 0.3 }, { keepShape: 0.3 });
    const grip = under.garment.grab(at(0, TOP - 6, -2.8));
    await run(90, (frame) => grip.moveTo(at(0, TOP - 6 + Math.min(3, frame / 20), -2.8 - Math.min(3, frame / 20))));
    expect(Math.min(...over.shown().map(({ z }) => z))).toBeLessThan(-4.5);
    expect(cutBetween(under, over)).toBeLessThan(1);
  });

  it.each([
    ["nearer than its thickness", () => 0.02],
    ["through it", (down) => 0.3 - 0.1 * down],
  ])("stays as it was modelled if that is %s", async (_, gapAt) => {
    const { runtime, run, under, over } = await wearingBoth(gapAt, {}, {});
    runtime.physics.setGravity(at(0, 0, 0));
    const rest = [under.shown(), over.shown()];
    await run(120);
    expect(farthest(under.shown(), rest[0])).toBeLessThan(0.03);
    expect(farthest(over.shown(), rest[1])).toBeLessThan(0.03);
  });
});

describe("the skirts of two models", () => {
  async function pair(worldId) {
    const stage = await theatre();
    const def = { ...skirt({ columns: 20, rows: 8 }), bodies: [] };
    await stage.add({ def, worldId: 1 });
    const { mesh } = await stage.add({ def, worldId, arrange: (mesh) => (mesh.position.x = 7) });
    const [first, second] = stage.runtime.models.map((model) => dress(model, { keepShape: 0.6, colliders: [] }));
    return { ...stage, mesh, first, second };
  }

  it.each([
    ["press each other in if they share a world", 1, true],
    ["pass through each other if they do not", 2, false],
  ])("%s", async (_, worldId, meet) => {
    const { run, mesh, first, second } = await pair(worldId);
    await run(90, (frame) => (mesh.position.x = 7 - Math.min(3, frame / 15)));
    expect(cutBetween(first, second) < 1).toBe(meet);
    // Alike, they yield alike, and meet halfway.
    const front = Math.max(...first.shown().map(({ x }) => x));
    expect(Math.abs(front - 2) < 0.3).toBe(meet);
  });

  it("come to no harm on one spot, and come apart", async () => {
    const { run, mesh, first, second, runtime } = await pair(1);
    await run(60);
    const apart = first.shown();
    await run(120, (frame) => (mesh.position.x = 7 - Math.min(7, frame / 10)));
    // No point is farther from the waist than the cloth is long.
    for (const point of first.shown()) expect(point.subtract(at(0, TOP, 0)).length()).toBeLessThan(8);
    await run(240, (frame) => (mesh.position.x = Math.min(7, frame / 10)));
    expect(cutBetween(first, second)).toBe(0);
    expect(farthest(first.shown(), apart)).toBeLessThan(0.2);
    expect(runtime.statistics.rescues).toBe(0);
  });
});

it("a banner that is blown against another takes it along", async () => {
  const { add, run, shown, ...first } = await hanging();
  const model = await add({ def: banner({ cells: 5 }), worldId: 1, arrange: (mesh) => (mesh.position.z = -0.5) });
  const blown = dress(model, { colliders: [], windVelocity: at(0, 0, 40) });
  await run(120);
  expect(mean(shown()).z).toBeGreaterThan(0.5);
  expect(cutBetween({ ...first, shown }, blown)).toBe(0);
});

describe("two dancers in layered skirts, who come so near that those overlap", () => {
  async function watch(worldId) {
    const { add, run, runtime } = await theatre();
    const surfaces = [];
    for (const id of [1, worldId]) {
      const arrange = (mesh) => (mesh.position.x = 10 * surfaces.length);
      const model = await add({ def: layeredSkirtPmx(), motion: danceVmd(), worldId: id, arrange });
      surfaces.push(new DrawnSurface(model));
      new Garment(model, { part: "skirt" });
    }
    const weights = surfaces[0].weightsOn(/^スカート/);
    const faces = surfaces[0].facesWhere((vertex) => weights[vertex] >= 0.5);
    const vertices = verticesOf(faces);
    const { position } = runtime.models[1].mesh;
    await runtime.playAnimation();
    await run(180, (frame) => (position.x = Math.max(4.5, 10 - frame / 8)));
    const frames = [];
    await run(4, () => frames.push(surfaces[0].pose(vertices)));
    const [points, others] = surfaces.map((surface) => surface.pose(vertices));
    const start = surfaces[0].rest.length;
    for (const vertex of vertices) points[start + vertex] = add3(others[vertex], position.asArray());
    const otherFaces = faces.map((face) => face.map((vertex) => start + vertex));
    return { cut: cutLength(points, faces, otherFaces), shake: shake(frames, vertices) };
  }

  it("keep even their outer layers and trimmings apart, and do not shake", async () => {
    const [apart, together] = [await watch(2), await watch(1)];
    expect(apart.cut).toBeGreaterThan(20);
    expect(together.cut).toBeLessThan(0.1 * apart.cut);
    expect(together.shake).toBeLessThan(0.02);
  });
});

describe("two dancers who touch, with a prop and a grip", () => {
  async function crowd(threading) {
    const stage = await theatre(threading);
    const garments = [];
    for (const [x, def] of [layeredSkirtPmx(500), robePmx()].entries()) {
      const arrange = (mesh) => (mesh.position.x = 3.5 * x);
      const model = await stage.add({ def, motion: danceVmd(), worldId: 1, arrange });
      garments.push(new Garment(model, { part: "skirt", pushesBodies: x === 0 }));
    }
    await stage.runtime.playAnimation();
    garments[0].grab(at(-2, 8, 0)).moveTo(at(-4, 9, 0));
    const future = async () => {
      await stage.run(30, undefined, 75);
      return [
        stage.runtime.models[0].world.getActor("ball").position,
        ...stage.runtime.models.flatMap(({ mesh }) =>
          mesh.metadata.meshes.map((part) => Buffer.from(Float32Array.from(part.getVerticesData("position")).buffer)),
        ),
      ].map((item) => (Buffer.isBuffer(item) ? item.toString("base64") : JSON.stringify(item)));
    };
    return { ...stage, future };
  }

  it("have the same future after a snapshot, on any thread", async () => {
    const original = await crowd("inline");
    await original.run(30);
    const shapes = [{ kind: "sphere", radius: 0.5 }];
    const thrown = { name: "ball", mass: 0.05, position: at(0, 9.5, -4), linearVelocity: at(0, 0, 20), shapes };
    original.runtime.models[0].world.addActor(thrown);
    await original.run(7);
    const bytes = await original.runtime.snapshot();
    const expected = await original.future();
    for (const stage of [original, await crowd("transfer")]) {
      await stage.runtime.restore(bytes);
      expect((await stage.future()).map((item, i) => item === expected[i])).not.toContain(false);
    }
  });
});
