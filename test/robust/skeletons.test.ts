import { Logger } from "@babylonjs/core/Misc/logger.js";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { loadModel } from "../../scenes/harness/headless.js";
import { writePmx } from "../../scenes/index.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";

const many = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** A running scene with logging on. `add` puts a model of these bones in it, and runs two frames. */
async function openScene() {
  const { runtime, scene, run } = await play(ponytail());
  const logged = [];
  for (const level of ["Warn", "Error"]) vi.spyOn(Logger, level).mockImplementation((text) => void logged.push(text));
  onTestFinished(() => vi.restoreAllMocks());
  runtime.loggingEnabled = true;
  const add = async (bones) => {
    const mesh = await loadModel(scene, writePmx({ bones: bones.map((bone, i) => ({ name: `b${i}`, ...bone })) }));
    const model = runtime.createMmdModel(mesh);
    run(2);
    return model;
  };
  return { runtime, logged, add };
}

const isFinite = (model) => model.worldTransformMatrices.every(Number.isFinite);

describe("a skeleton with a mistake", () => {
  it.each([
    ["a cycle of parents", [{ parent: 1 }, { parent: 0 }], /"b0" is its own ancestor/],
    ["a cycle of appends", [{ append: { from: 1 } }, { append: { from: 0 } }], /"b0" appends from itself/],
    ["a cycle of IK targets", [1, 0].map((target) => ({ ik: { target, links: [] } })), /"b0" is its own IK target/],
    [
      "an append from its own child",
      [{ append: { from: 1, local: true } }, { parent: 0 }],
      /"b0" appends in model space/,
    ],
    ["a missing append source", [{ append: { from: 9 } }], /"b0" names bone 9 as its append source/],
    ["a missing IK target", [{ ik: { target: 9, links: [] } }], /"b0" names bone 9 as its IK target/],
    ["a missing IK link", [{}, { ik: { target: 0, links: [{ bone: 9 }] } }], /"b1" names bone 9 as its IK link/],
  ])("such as %s is posed, and the bone is named in the log", async (_, bones, message) => {
    const { add, logged } = await openScene();
    expect(isFinite(await add(bones))).toBe(true);
    expect(logged).toContainEqual(expect.stringMatching(message));
  });

  it("is posed in finite numbers, whatever its indices", async () => {
    const { add, runtime } = await openScene();
    const index = fc.integer({ min: -2, max: 9 });
    const maybe = (value) => fc.option(value, { nil: undefined });
    const small = fc.integer({ min: -3, max: 3 });
    const bone = fc.record({
      parent: fc.integer({ min: -1, max: 7 }),
      position: fc.tuple(small, small, small),
      transformOrder: small,
      afterPhysics: fc.boolean(),
      append: maybe(fc.record({ from: index, ratio: small, move: fc.boolean(), local: fc.boolean() })),
      ik: maybe(fc.record({ target: index, iterations: fc.integer(), links: fc.array(fc.record({ bone: index })) })),
    });
    const isPosed = fc.asyncProperty(fc.array(bone, { minLength: 8, maxLength: 8 }), async (bones) => {
      const model = await add(bones);
      expect(isFinite(model)).toBe(true);
      runtime.destroyMmdModel(model);
    });
    await fc.assert(isPosed, { seed: 1, numRuns: 150 });
  });
});

describe("a skeleton past a limit", () => {
  it.each([
    ["16385 bones", () => many(16_385, () => ({})), 16_384],
    ["257 IK chains", () => many(257, () => ({ ik: { target: 0, links: [] } })), 256],
    ["4097 IK links", () => [{}, { ik: { target: 0, links: many(4097, () => ({ bone: 0 })) } }], 4096],
  ])("is refused if it has %s, and the runtime goes on", async (what, bones, limit) => {
    const { add, runtime } = await openScene();
    await expect(add(bones())).rejects.toThrow(`The model has ${what}, and the limit is ${limit}.`);
    expect(runtime.models).toHaveLength(1);
    expect(isFinite(await add([{}]))).toBe(true);
  });

  it("has its iterations cut if its IK would take too long, and still reaches for its goal", async () => {
    const { add, logged } = await openScene();
    const rope = many(301, (i) => ({ parent: i - 1, position: [0, i / 10, 0] }));
    const links = many(300, (i) => ({ bone: 299 - i }));
    const model = await add([...rope, { position: [10, 20, 0], ik: { target: 300, iterations: 2 ** 31 - 1, links } }]);
    expect(logged).toContainEqual(expect.stringMatching(/iterations are cut/));
    expectNear(positionOf(model.runtimeBones[300]), [10, 20, 0], 1);
  });
});
