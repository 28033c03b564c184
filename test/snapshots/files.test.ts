// The kept files of every format. write.ts adds those of a new one.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { FORMAT_VERSION, crc32, unpackSnapshot } from "../../src/solver/snapshot/container.js";
import { expectVector, listen, openWorld } from "../world/kit.js";
import { stateOf } from "../world/parts.js";
import { dressDoll, watchDoll } from "./doll.js";
import { danceGown, dressGown, placesInGown, playGown, sectionsOfGown, watchGown } from "./gown.js";
import { forTest, fromAnotherKernel, largestGap } from "./support.js";

const read = (name) => readFileSync(new URL(name, import.meta.url));

describe.each(Array.from({ length: FORMAT_VERSION }, (_, i) => i + 1))("a kept file of format %i", (version) => {
  // The kernel that wrote a file may still be the present one. It is the durable part that must last.
  const bytesOf = (scene, kind) => {
    const bytes = read(`${scene}-${version}.bin`);
    expect(unpackSnapshot(kind, bytes).version).toBe(version);
    return version === 1 ? bytes : fromAnotherKernel(kind, bytes);
  };
  const expectedOf = (scene) => JSON.parse(read(`${scene}-${version}.json`).toString());

  it("opens a world whole, which goes on as it did", async () => {
    const { now, soon, broken } = expectedOf("world");
    const world = await openWorld();
    const begun = listen(world, "contactBegin");
    await world.restore(bytesOf("world", "world"));
    expect(JSON.parse(JSON.stringify(stateOf(world)))).toEqual(now);
    expect(world.joints.map(({ isBroken }) => isBroken)).toEqual(broken);
    await world.step(3);
    world.actors.forEach(({ position }, i) => expectVector(position, soon[i], 0.005));
    expect(begun.map(({ a, b }) => [a.body.name, b.body.name])).toEqual([]);
  });

  it("opens a model with its settings and a prop on its hair", async () => {
    const doll = await forTest(dressDoll());
    const { runtime, model, garment } = doll;
    await runtime.restore(bytesOf("doll", "runtime"));
    expect([runtime.physics.groundHeight, runtime.physics.iterations, runtime.physics.wind.gust]).toEqual([2, 12, 0.5]);
    expect(garment.rootMotion).toBe(0.5);
    expect(model.world.joints.map(({ name, a, b }) => [name, a.name, b.name])).toEqual([["string", "hair", "bell"]]);
    // A later solver may differ in its last digits.
    expect(await watchDoll(doll)).toEqual(expectedOf("doll").map((value) => expect.closeTo(value, 2)));
  });

  it("opens two garments in mid-swing, in a world of two models", async () => {
    const show = await forTest(dressGown());
    const { runtime, model, cape } = show;
    const begun = listen(model.world, "contactBegin");
    await runtime.restore(bytesOf("gown", "runtime"));
    expect([cape.windVelocity.z, model.rigidBodyStates[6], model.getBody("hair").settings.windResponse]).toEqual([
      8, 0, 4,
    ]);
    expect(model.getBody("tassel").type).toBe("kinematic");
    const [places, expected] = [await watchGown(show), expectedOf("gown")];
    const { bodies, cape: ofCape } = sectionsOfGown(show);
    for (const range of [bodies, ofCape])
      expect(largestGap(places.slice(...range), expected.slice(...range))).toBeLessThan(0.02);
    expect(begun).toEqual([]);
  });

  // The skirt's particles are not those that were saved, so the measure is how much worse it is to start afresh.
  it("carries a skirt's shape onto the cloth of today", async () => {
    const expected = expectedOf("gown");
    async function meanGap(afterRestore) {
      const show = await forTest(dressGown());
      const { skirt, rest } = sectionsOfGown(show);
      await show.runtime.restore(bytesOf("gown", "runtime"));
      afterRestore(show);
      // The saved skirt is stretched fourfold by a limit that is no default today, so the third frame snaps it back.
      await danceGown(show, 43, 45);
      const [now, then] = [placesInGown(show), expected].map((places) => places.slice(...skirt));
      // A vertex that stays skinned keeps its rest position in the buffer.
      const isCloth = (values, i) => Math.abs(values[i] - rest[i]) > 1e-3;
      const gaps = now.flatMap((value, i) => (isCloth(now, i) && isCloth(then, i) ? [Math.abs(value - then[i])] : []));
      expect(gaps.length).toBeGreaterThan(100);
      return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
    }
    expect(await meanGap(() => {})).toBeLessThan((await meanGap(({ model }) => model.initializePhysics())) / 2);
  });
});

describe("a file of format 1 that cannot be restored", () => {
  /** The gown's file with other text or blocks, under a checksum that is right. */
  function edited(edit) {
    const bytes = read("gown-1.bin");
    const { content, blocks } = unpackSnapshot("runtime", bytes);
    const parts = { content, blocks: [...blocks] };
    edit(parts);
    const text = Buffer.from(
      JSON.stringify({ kind: "runtime", blocks: parts.blocks.map(({ length }) => length), content }),
    );
    const body = Buffer.concat([
      Buffer.from(Uint32Array.of(text.length).buffer),
      text,
      Buffer.alloc(-text.length & 3),
      ...parts.blocks.map((block) => Buffer.from(block.slice().buffer)),
    ]);
    return Buffer.concat([bytes.subarray(0, 12), Buffer.from(Uint32Array.of(crc32(body)).buffer), body]);
  }

  it.each([
    ["lacks a block", ({ blocks }) => blocks.pop(), /damaged: a block is missing/],
    ["has a short block", ({ blocks }) => (blocks[0] = blocks[0].subarray(0, 900)), /damaged: a block is cut short/],
    ["has a long block", ({ blocks }) => (blocks[1] = Int32Array.of(...blocks[1], 0)), /damaged: a block is too long/],
    ["lacks a field", ({ content }) => delete content.stages[0].scenery, /damaged: its text does not have the fields/],
    ["lacks a rig", ({ content }) => content.stages[0].rigs.pop(), /damaged: world.rigs must hold 2/],
    ["has one id twice", ({ content }) => content.stages[0].rigs[0].parts.bodies.fill(0), /damaged.*same id/],
    ["has a bad setting", ({ content }) => (content.physics.iterations = 0), /damaged.*iterations/],
    ["lacks a garment", ({ content }) => content.stages[0].rigs[1].garments.pop(), /had 1 garment, and has 2/],
    ["is of other particles", () => {}, /has other garments/, { proxySpacing: 0.9 }],
  ])("is refused if it %s, and nothing changes", async (_name, edit, reason, skirt = {}) => {
    const show = await forTest(dressGown(skirt));
    await playGown(show);
    const before = await show.runtime.snapshot();
    await expect(show.runtime.restore(edited(edit))).rejects.toThrow(reason);
    expect(await show.runtime.snapshot()).toEqual(before);
  });
});
