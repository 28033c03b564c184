// What shares a model's world, another model or a floor, must not throw its hair about.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { drawn, farthest } from "../garment/support.js";
import { boneOf, theatre } from "../scene/support.js";
import { positionOf } from "../support/rigs.js";
import { eachSubject, watch } from "./support.js";

/** Dresses the figure, and returns the function that gives the tip of its hair and its cape, in model space. */
function dress(model) {
  new Garment(model, { material: "cloth" });
  const cape = model.mesh.metadata.meshes.find(({ name }) => name === "cloth");
  return () => [positionOf(boneOf(model, "tip")), ...drawn(model, cape)];
}

describe.each([
  ["a world", { worldId: 0 }, { worldId: 0 }],
  ["its anchors", { worldId: 0, kinematicSharedWorldIds: [1] }, { worldId: 1 }],
])("when an earlier model shares %s with an idle one", (_, first, second) => {
  it.each([
    ["shrinks slowly", (mesh, frame) => mesh.scaling.setAll(Math.max(0.5, 1 - frame / 60))],
    ["is scaled at once", (mesh) => mesh.scaling.setAll(0.08)],
    ["teleports in every frame", (mesh, frame) => (mesh.position.z = 600 * Math.min(frame, 10))],
  ])("and %s, the idle one's hair and cape stay as they hang", async (_, move) => {
    const { add, run } = await theatre();
    const { mesh } = await add(first);
    const look = dress(await add({ ...second, arrange: (other) => (other.position.x = 30) }));
    await run(120);
    const rest = look();
    await run(60, (frame) => {
      expect(farthest(look(), rest)).toBeLessThan(0.05);
      move(mesh, frame);
    });
  });
});

describe("when a model is put beneath the floor", () => {
  async function sunk(depth) {
    const { add, run, runtime } = await theatre();
    runtime.physics.groundHeight = 0;
    const model = await add();
    const look = dress(model);
    await run(120);
    const rest = look();
    model.mesh.position.y = -depth;
    return { mesh: model.mesh, run, runtime, strayed: () => farthest(look(), rest) };
  }

  it.each([20, 1000])("by %d units, its hair and cape hang there as they did above", async (depth) => {
    const { run, runtime, strayed } = await sunk(depth);
    await run(60, () => expect(strayed()).toBeLessThan(0.05));
    expect(runtime.statistics.rescues).toBe(0);
  });

  it("and is lifted through it, as by a trapdoor, they come through whole", async () => {
    const { run, mesh, strayed } = await sunk(20);
    await run(240, (frame) => {
      // It rises at a slant: a flat cape that is pressed exactly in its plane has no side to fall to.
      mesh.position.set(0, frame / 12 - 20, frame / 240);
      // Neither is longer than 4 units, so neither can fold further than twice that.
      expect(strayed()).toBeLessThan(8);
    });
    await run(400);
    expect(strayed()).toBeLessThan(0.5);
  });
});

eachSubject(describe, "uka")("when %s dances up to the waist or the head in the floor", (_, fixture) => {
  it.each([11, 14, 19])("at a height of %d, the floor does not prise its chains off", async (height) => {
    const { runtime, run, widestGap } = await watch(fixture);
    runtime.physics.groundHeight = height;
    run(90);
    expect(widestGap(120)).toBeLessThan(0.3);
  });

  it.each([60, 144])("at %d Hz, a floor that comes up at once does not tear them", async (rate) => {
    const { clock, runtime, run, widestGap } = await watch(fixture);
    clock.deltaTime = 1000 / rate;
    for (const height of [8, 9, 9.5, 10]) {
      runtime.physics.groundHeight = null;
      run(1.5 * rate);
      runtime.physics.groundHeight = height;
      expect(widestGap(rate / 2)).toBeLessThan(0.3);
    }
  });
});

describe("when a model at rest is scaled so that the floor meets its hair", () => {
  it("the hair is lifted", async () => {
    const { add, run, runtime } = await theatre();
    runtime.physics.groundHeight = 4;
    const model = await add();
    await run(300);
    model.mesh.scaling = new Vector3(0.5, 0.5, 0.5);
    await run(60);
    expect(positionOf(boneOf(model, "tip")).y).toBeGreaterThan(8);
  });
});
