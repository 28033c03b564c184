import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { CELLS, TOP, addGrid, banner } from "./rigs.js";
import { asOneMesh, buffersOf, drawn, farthest, fitting, pointsOf } from "./support.js";

const windVelocity = new Vector3(0, 0, 50);
const FIRST_OF_CLOTH = 2 * (CELLS + 1);

/** All that a garment might touch. */
function stateOf(mesh) {
  const { minimum, maximum } = mesh.getBoundingInfo();
  return {
    buffers: buffersOf(mesh),
    // Babylon makes a morph target's own buffer anew whenever it likes.
    identities: mesh
      .getVerticesDataKinds()
      .filter((kind) => kind !== "position0")
      .map((kind) => mesh.getVertexBuffer(kind).uniqueId),
    updatable: mesh.getVerticesDataKinds().map((kind) => mesh.isVertexBufferUpdatable(kind)),
    indices: [...mesh.getIndices()],
    bounds: [...minimum.asArray(), ...maximum.asArray()],
    flags: [mesh.alwaysSelectAsActiveMesh, mesh.numBoneInfluencers, mesh.computeBonesUsingShaders],
    morphs: mesh.morphTargetManager?.enablePositionMorphing,
  };
}

/** A banner with SDEF vertices, a second cloth beside it, and a morph that shifts all of it along X. */
function dressed() {
  const def = banner({ skin: (v) => ({ sdef: ["bar", "root"], weight: 1 - v / 2, center: [0.5, TOP, 0] }) });
  const flag = addGrid(def.vertices, 4, 4, (u, v) => ({ position: [4 + u, TOP - 2 * v, 0], skin: "bar" }));
  def.materials.push({ name: "flag", indices: flag });
  const offsets = def.vertices.map((_, vertex) => ({ vertex, move: [1, 0, 0] }));
  return { ...def, morphs: [{ name: "shift", type: "vertex", offsets }] };
}

describe("while a garment is worn", () => {
  it("its vertices leave SDEF, and its pins keep it", async () => {
    const { wear, part, original, rest } = await fitting(dressed());
    wear();
    const expected = pointsOf(original.matricesSdefRW0).map((point, i) => (rest[i].y === TOP ? point : Vector3.Zero()));
    expect(expected[0].x).not.toBe(0);
    expect(pointsOf(buffersOf(part).matricesSdefRW0)).toEqual(expected);
  });

  it("a morph moves the rest of its mesh and its pins, and the cloth follows them", async () => {
    const { model, part, run } = await asOneMesh(dressed());
    const rest = drawn(model, part);
    new Garment(model, { material: 1, fabric: { damping: 8 }, colliders: [] });
    model.morph.setMorphWeight("shift", 0.5);
    await run(120);
    const shifted = rest.map((point) => point.add(new Vector3(0.5, 0, 0)));
    const band = (points) => points.slice(0, FIRST_OF_CLOTH + CELLS + 1);
    expect(farthest(band(drawn(model, part)), band(shifted))).toBeLessThan(1e-5);
    expect(farthest(drawn(model, part), shifted)).toBeLessThan(0.02);
  });

  it("a morph moves pins that lie in another mesh than the cloth", async () => {
    const { model, wear, run, hem } = await fitting(dressed());
    wear({ material: ["band", "cloth"], pins: ({ y }) => y >= TOP, fabric: { damping: 8 } });
    run(120, (frame) => model.morph.setMorphWeight("shift", Math.min(1, frame / 20)));
    expect(hem().x).toBeCloseTo(1, 1);
  });

  it("the mesh is whole before the first frame", async () => {
    const { wear, shown, rest } = await fitting(banner());
    wear();
    expect(farthest(shown(), rest)).toBeLessThan(1e-5);
  });
});

describe("dispose", () => {
  it("restores the mesh exactly, with a morph active, and may be called again", async () => {
    const { wear, run, part, model } = await fitting(dressed());
    model.morph.setMorphWeight("shift", 0.2);
    run();
    part.morphTargetManager.synchronize();
    const before = stateOf(part);
    const garment = wear({ windVelocity });
    model.morph.setMorphWeight("shift", 0.7);
    run(20);
    expect(stateOf(part)).not.toEqual(before);
    garment.dispose();
    garment.dispose();
    run(5);
    expect(stateOf(part)).toEqual(before);
  });

  it.each([
    [1, 2],
    [2, 1],
  ])("of material %i and then %i, on one mesh, restores each part in turn", async (first, second) => {
    const { model, part, run } = await asOneMesh(dressed());
    const rest = drawn(model, part);
    model.morph.setMorphWeight("shift", 0.2);
    await run(1);
    part.morphTargetManager.synchronize();
    const before = stateOf(part);
    const garments = [first, second].map((material) => new Garment(model, { material, windVelocity }));
    model.morph.setMorphWeight("shift", 1);
    await run(30);
    garments[0].dispose();
    await run(5);
    const offSkin = (material) => {
      const { indexStart, indexCount } = part.subMeshes[material];
      const points = drawn(model, part);
      const vertices = [...part.getIndices().slice(indexStart, indexStart + indexCount)];
      return Math.max(...vertices.map((i) => Vector3.Distance(points[i], rest[i].add(Vector3.Right()))));
    };
    expect(offSkin(first)).toBeLessThan(1e-5);
    expect(offSkin(second)).toBeGreaterThan(0.5);
    garments[1].dispose();
    expect(stateOf(part)).toEqual(before);
  });

  it.each([
    ["model", ({ runtime, model }) => runtime.destroyMmdModel(model)],
    ["runtime", ({ runtime }) => runtime.dispose()],
  ])("comes with that of the %s", async (_, end) => {
    const dancer = await fitting(dressed());
    const before = stateOf(dancer.part);
    const garment = dancer.wear({ windVelocity });
    dancer.run(20);
    expect(garment.isDisposed).toBe(false);
    end(dancer);
    expect(garment.isDisposed).toBe(true);
    expect(stateOf(dancer.part)).toEqual(before);
    garment.dispose();
    expect(stateOf(dancer.part)).toEqual(before);
    expect(dancer.wear).toThrow(/has been destroyed/);
  });

  it("is harmless after that of the scene", async () => {
    const { wear, run, scene, runtime } = await fitting(dressed());
    const garment = wear({ windVelocity });
    run(5);
    scene.dispose();
    expect(runtime.models).toEqual([]);
    expect(() => garment.dispose()).not.toThrow();
  });

  it("is harmless after that of the mesh, and so are frames in between", async () => {
    const { wear, run, part, model } = await fitting(dressed());
    const garment = wear({ windVelocity });
    run(5);
    part.dispose();
    model.morph.setMorphWeight("shift", 1);
    expect(() => (run(5), garment.dispose())).not.toThrow();
  });
});

describe.each(["addPoseHook", "addPostSwapHook"])("inside %s", (addHook) => {
  it("a garment can be made and disposed, and moves as one made between frames", async () => {
    const [hooked, plain] = [await fitting(banner()), await fitting(banner())];
    const faults = [];
    hooked.runtime.onErrorObservable.add((error) => faults.push(error));
    let [frame, garment] = [0, undefined];
    hooked.model[addHook](() => {
      if (++frame === 3) hooked.wear().dispose();
      if (frame === 5) garment = hooked.wear({ windVelocity });
      if (frame === 31) garment.dispose();
    });
    hooked.run(30);
    plain.run(30, (frame) => frame === 5 && plain.wear({ windVelocity }));
    expect(farthest(hooked.shown(), hooked.rest)).toBeGreaterThan(1);
    expect(buffersOf(hooked.part)).toEqual(buffersOf(plain.part));
    hooked.run(2);
    expect(buffersOf(hooked.part)).toEqual(hooked.original);
    expect(faults).toEqual([]);
  });
});

describe("bad input", () => {
  it.each([
    ["an unknown material", { material: "cape" }, /no material .cape.\. Its materials are .band., .cloth., .flag./],
    ["an unknown body", { colliders: ["leg"] }, /no rigid body .leg./],
    ["nothing to make it from", { material: undefined }, /needs a material, or vertices/],
    ["an empty set", { vertices: () => false }, /no triangles/],
    ["nothing but pins", { pins: () => true }, /Every vertex/],
    ["an index out of range", (mesh) => ({ vertices: { mesh, indices: [0, 81] } }), /vertices\.indices\[1\] is 81/],
    ["a pin out of range", (mesh) => ({ pins: { mesh, indices: [-1] } }), /pins\.indices\[0\] is -1/],
    ["a bare list of pins", { pins: [0, 1] }, /pins\.mesh must be/],
    ["a proxy wider than the cloth", { proxySpacing: 50 }, /too wide/],
    ["an unknown fabric", { fabric: "tweed" }, /"silk", "cotton"/],
    ["NaN from a limit", { maxDistance: () => NaN }, /maxDistance.*NaN/],
    ["a slider's text for a number", { keepShape: "1" }, /keepShape must be a number from 0 to 1, not .1.\.$/],
    ["NaN in the wind", { windVelocity: new Vector3(0, NaN, 0) }, /wind.*NaN/],
    ...["weight", "rootMotion", "groundHeight", "thickness", "substeps", "backstop", "proxySpacing"].map((name) => [
      `NaN for ${name}`,
      { [name]: NaN },
      new RegExp(`${name}.*NaN`),
    ]),
  ])("%s is refused, and the model stays as it was", async (_, options, message) => {
    const { wear, run, part, shown, rest } = await fitting(dressed());
    const before = stateOf(part);
    expect(() => wear(typeof options === "function" ? options(part) : options)).toThrow(message);
    run(2);
    expect(stateOf(part)).toEqual(before);
    wear({ windVelocity });
    run(20);
    expect(farthest(shown(), rest)).toBeGreaterThan(1);
  });

  it.each([
    ["NaN in a vertex", (part) => (part.getVerticesData("position")[40] = NaN), /NaN in vertex/],
    ["a corner out of range", (part) => (part.getIndices()[7] = 500), /500.*0 to 80/],
  ])("a mesh with %s is refused", async (_, spoil, message) => {
    const { wear, part } = await fitting(banner());
    spoil(part);
    const before = stateOf(part);
    expect(wear).toThrow(message);
    expect(stateOf(part)).toEqual(before);
  });

  it("a mesh past the limit is refused", async () => {
    const { wear, part } = await fitting(banner());
    const count = 250_002;
    part.setVerticesData("position", new Float32Array(3 * count));
    part.setIndices(Uint32Array.from({ length: count }, (_, i) => i));
    const weights = buffersOf(part).matricesWeights;
    expect(wear).toThrow(/may have 250000 vertices, and this has 250002/);
    expect(buffersOf(part).matricesWeights).toEqual(weights);
  });

  it("a part that is cloth already, a model without physics, a bare mesh and no options are refused", async () => {
    const { wear, mesh, model } = await fitting(banner());
    wear();
    expect(wear).toThrow(/cloth already/);
    expect(() => new Garment(mesh, { material: "cloth" })).toThrow(/needs a model/);
    expect(() => new Garment(model)).toThrow(/needs a material, or vertices/);
    expect((await fitting(banner(), { options: { buildPhysics: false } })).wear).toThrow(/buildPhysics: false/);
  });

  it("a wind that turns NaN in place counts as calm", async () => {
    const { wear, run, shown, rest } = await fitting(banner());
    wear().windVelocity.x = NaN;
    run(20);
    expect(farthest(shown(), rest)).toBeLessThan(0.02);
  });

  it.each([undefined, 0.8])(
    "flat triangles, fins and loose pieces simulate (proxySpacing %s)",
    async (proxySpacing) => {
      const def = banner();
      const add = (...position) => def.vertices.push({ position, skin: "bar" }) - 1;
      const a = FIRST_OF_CLOTH + 40;
      def.materials[1].indices.push(a, a, a + 1, a, a + 1, a + 2, a, a + 1, add(0, TOP - 2, -1));
      def.materials[1].indices.push(add(5, 9, 0), add(5.3, 9, 0), add(5, 8.7, 0));
      const { wear, run, shown, rest } = await fitting(def);
      wear({ windVelocity, proxySpacing });
      run(60);
      expect(farthest(shown(), rest)).toBeGreaterThan(1);
      expect(farthest(shown(), rest)).toBeLessThan(8);
      expect(farthest(shown().slice(-3), rest.slice(-3))).toBeLessThan(0.7);
      for (const normal of shown("normal")) expect(normal.length()).toBeCloseTo(1);
    },
  );
});
