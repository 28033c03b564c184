import { createHash } from "node:crypto";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { Garment } from "../../src/entries/cloth.js";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { packSnapshot, unpackSnapshot } from "../../src/solver/snapshot/container.js";
import { corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { ponytail } from "../support/rigs.js";
import { PLACES, ball, figure, sway, theatre } from "./support.js";

const DANCER = { def: characterPmx(), motion: danceVmd() };

/** One hash for each frame, of all that is on screen. */
async function future({ runtime, run }, hertz, each = (_frame) => {}, count = 40) {
  const hashes = [];
  const [position, rotation] = [new Vector3(), new Quaternion()];
  for (let frame = 0; frame < count; frame++) {
    await run(1, () => each(frame), Array.isArray(hertz) ? hertz[frame % hertz.length] : hertz);
    const hash = createHash("sha1").update(String(runtime.currentFrameTime));
    for (const { worldTransformMatrices, mesh, world } of runtime.models) {
      hash.update(worldTransformMatrices);
      const cloth = mesh.metadata.meshes.find(({ name }) => name === "cloth");
      if (cloth) hash.update(Float32Array.from(cloth.getVertexBuffer("position").getData()));
      for (const actor of world.actors) {
        actor.readPose(position, rotation);
        hash.update(`${position.asArray()} ${rotation.asArray()} ${actor.isAsleep}`);
      }
    }
    hashes.push(hash.digest("hex"));
  }
  return hashes;
}

function furnish(model) {
  const { world } = model;
  const tip = model.getBody("hair4");
  const { x, y, z } = tip.position;
  const unit = model.mesh.scaling.y;
  const bell = world.addActor({
    name: "bell",
    mass: 0.3,
    position: { x, y: y - 0.6 * unit, z },
    shapes: ball(0.2 * unit),
  });
  world.addJoint({ kind: "distance", a: tip, b: bell });
  const shapes = [{ kind: "box", halfExtents: new Vector3(0.5, 0.5, 0.5).scale(unit) }];
  world.addActor({ name: "box", mass: 1, position: { x: x + unit, y: y + unit, z }, shapes });
  tip.set({ windResponse: 5 });
}

/** A dancer, and two dressed figures in one world. A `busy` one has had a history, which gave its things other ids. */
async function show(threading = "inline", busy = false) {
  const stage = await theatre(threading);
  const { runtime, add, run } = stage;
  if (busy) runtime.destroyMmdModel(await add());
  await add(DANCER);
  const first = await add({ worldId: 9 });
  if (busy) {
    Object.assign(runtime.physics, { groundHeight: 5.8, wind: { velocity: { x: 15, y: 0, z: 9 }, gust: 0.7 } });
    furnish(first);
    await run(3);
  }
  const second = await add({ worldId: 9, kinematicSharedWorldIds: [20], arrange: (mesh) => (mesh.position.x = 1) });
  for (const model of busy ? [second, first] : [first, second]) new Garment(model, { material: "cloth" });
  if (busy) await runtime.playAnimation();
  return { ...stage, first, second };
}

describe("a restored runtime", () => {
  it.each([60, 144, 25, [60, 200, 31, 90, 8, 144]].map((hertz) => [hertz]))(
    "has the same future at %s Hz, in every mode",
    async (hertz) => {
      const [original, twin] = [await show("inline", true), await show("inline", true)];
      const dancing =
        ({ first }, start) =>
        (frame) =>
          sway(first, start + frame / 60);
      for (const stage of [original, twin]) {
        await future(stage, hertz, dancing(stage, 0), 43);
        stage.second.rigidBodyStates[5] = 0;
        await stage.run(1, undefined, 144);
        stage.first.getBody("hair3").applyImpulse({ x: 0, y: 0, z: 9 });
      }
      const bytes = await original.runtime.snapshot();
      const expected = await future(twin, hertz, dancing(twin, 0.72));
      expect(new Set(expected).size).toBe(expected.length);
      expect(await future(original, hertz, dancing(original, 0.72))).toEqual(expected);

      original.first.world.getActor("box").remove();
      original.second.rigidBodyStates.fill(1);
      original.runtime.physics.groundHeight = null;
      original.runtime.pauseAnimation();
      await original.run(2);
      for (const stage of [original, await show("transfer"), await show("shared")]) {
        await stage.runtime.restore(bytes);
        expect(await future(stage, hertz, dancing(stage, 0.72))).toEqual(expected);
      }
    },
  );

  it.each(Object.entries(PLACES))("has the same future for a model %s", async (_name, { before, after, host }) => {
    const make = async () => {
      const stage = await theatre();
      if (host) await stage.add({ worldId: 1, arrange: (mesh) => mesh.scaling.setAll(host) });
      const model = await stage.add({ worldId: 1, arrange: before });
      new Garment(model, { material: "cloth", rootMotion: 0.5 });
      return { ...stage, model };
    };
    const [original, other] = [await make(), await make()];
    furnish(original.model);
    original.runtime.physics.groundHeight = 0;
    await original.run(20, (frame) => sway(original.model, frame / 60), 100);
    for (const { model } of [original, other]) after?.(model.mesh);
    await original.run(4, undefined, 100);
    await other.runtime.restore(await original.runtime.snapshot());
    expect(await future(other, 100)).toEqual(await future(original, 100));
  });

  it.each([
    ["before its first frame", 0, () => {}],
    ["with a reset due", 9, ({ runtime }) => runtime.seekAnimation(200)],
    ["after a near seek", 9, ({ runtime }) => runtime.seekAnimation(40)],
    ["at rest", 200, ({ runtime }) => runtime.pauseAnimation()],
    [
      "with new settings",
      9,
      ({ runtime }) => Object.assign(runtime.physics, { fixedTimeStep: 1 / 90, groundHeight: 6, wind: null }),
    ],
  ])("has the same future if it was saved %s", async (_name, frames, act) => {
    const [original, other] = [await show("inline", frames > 0), await show()];
    await original.run(frames);
    await act(original);
    await original.run(frames > 100 ? 40 : 0);
    await other.runtime.restore(await original.runtime.snapshot());
    expect(await future(other, 75)).toEqual(await future(original, 75));
  });

  it.skipIf(!hasCorpus)("has the same future for a real model", async () => {
    const { runtime, add, run } = await theatre();
    await add({ def: corpusModel("api-miku").model, motion: corpusMotion("xyz-magic") });
    runtime.physics.groundHeight = 0;
    await runtime.playAnimation();
    await run(400);
    const bytes = await runtime.snapshot();
    const expected = await future({ runtime, run }, 50, undefined, 200);
    await runtime.restore(bytes);
    expect(await future({ runtime, run }, 50, undefined, 200)).toEqual(expected);
  });

  it("keeps the handles of what is in both, and gives the same bytes again", async () => {
    const { runtime, run, first } = await show("inline", true);
    await run(10);
    const bell = Object.assign(first.world.getActor("bell"), { userData: "brass" });
    const [bytes, position] = [await runtime.snapshot(), bell.position];
    const later = first.world.addActor({ mass: 1 });
    await run(10);
    await runtime.restore(bytes);
    expect([bell.position, bell.userData, later.isRemoved]).toEqual([position, "brass", true]);
    expect(await runtime.snapshot()).toEqual(bytes);
  });
});

describe("a snapshot that cannot be restored", () => {
  const dressed = async (def = figure(), garments = [{}], options = {}) => {
    const stage = await theatre();
    const model = await stage.add({ def, ...options });
    for (const options of garments) new Garment(model, { material: "cloth", ...options });
    stage.runtime.physics.wind = { velocity: { x: 9, y: 0, z: 0 } };
    await stage.run(5);
    return { ...stage, model };
  };
  const bytesOf = async (...args) => (await dressed(...args)).runtime.snapshot();
  const edited = async (edit) => {
    const { content } = unpackSnapshot("runtime", await bytesOf());
    edit(content);
    return packSnapshot("runtime", content);
  };
  const worldIn = ({ durable }) => durable.worlds[0];
  const ofWorld = async () => {
    const world = await PhysicsWorld.create({ threading: "inline" });
    return world.snapshot().finally(() => world.dispose());
  };
  const shorter = { ...figure(), joints: figure().joints.slice(1) };

  it.each([
    ["text", () => "bytes", /must be a Uint8Array/],
    ["cut short", async () => (await bytesOf()).slice(0, -9), /damaged/],
    ["with a bit flipped", async () => (await bytesOf()).map((byte, i) => byte ^ +(i === 2000)), /damaged/],
    ["newer", async () => (await bytesOf()).fill(99, 8, 9), /newer yuremono/],
    ["of a world", ofWorld, /of a world, not of a runtime/],
    ["of no models", async () => (await theatre()).runtime.snapshot(), /has 0 models, and this runtime has 1/],
    ["of another model", () => bytesOf(ponytail(), []), /other bones/],
    ["of other joints", () => bytesOf(shorter), /other bodies or joints/],
    ["of other worlds", () => bytesOf(figure(), [{}], { kinematicSharedWorldIds: [5] }), /other physics options/],
    ["without the garment", () => bytesOf(figure(), []), /had 0 garments, and has 1/],
    ["of another garment", () => bytesOf(figure(), [{ material: "band" }]), /other garments/],
    ["with one id twice", () => edited(({ exact }) => exact[0].rigs[0].parts.bodies.fill(0)), /same id/],
    ["with a body that is not there", () => edited((all) => worldIn(all).rigs[0].anchors.fill(99)), /damaged.*anchors/],
    [
      "with a stray vertex",
      () => edited((all) => worldIn(all).rigs[0].garments[0].vertices.fill(99)),
      /damaged.*vertices/,
    ],
    ["with a bad prop", () => edited((all) => worldIn(all).environment.actorWorld.actors.push({})), /damaged.*actors/],
  ])("is refused when it is %s, and nothing changes", async (_name, make, reason) => {
    const [stage, twin] = [await dressed(), await dressed()];
    for (const { model } of [stage, twin]) furnish(model);
    await expect(stage.runtime.restore(await make())).rejects.toThrow(reason);
    expect(await future(stage, 60, undefined, 10)).toEqual(await future(twin, 60, undefined, 10));
  });
});
