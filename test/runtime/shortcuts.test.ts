// A frame skips what nobody can see. An app that holds the matrices could see all of it, so it gets the long way round,
// and both must draw the same bits.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it, vi } from "vitest";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { Gaze } from "../../src/entries/index.js";
import { play, skinningOf } from "../support/rigs.js";

const CHARACTER = characterPmx();
const NOD = Quaternion.FromEulerAngles(0.3, 0.2, 0);

/** Two copies of the character. The app holds the matrices of the second. */
async function pair(fixture) {
  const dancers = [await play(CHARACTER, fixture), await play(CHARACTER, fixture)];
  expect(dancers[1].model.worldTransformMatrices.length).toBeGreaterThan(0);
  return dancers;
}

function expectSameSkin(dancers, frames) {
  for (let frame = 0; frame < frames; frame++) {
    const [quick, plain] = dancers.map((dancer) => (dancer.frame(), skinningOf(dancer.model)));
    if (!quick.every((value, i) => value === plain[i])) expect.fail(`The skins differ in frame ${frame}.`);
  }
}

describe("a post-swap hook finds this frame's physics", () => {
  const hairOf = ({ model }) => model.getPart("hair");

  it.each(
    Object.entries({
      "the pose": (dancer, pose) => pose.getModelPosition(hairOf(dancer).bones.at(-1)),
      "the pose, after an override": (dancer, pose) => {
        pose.setModelRotation(dancer.bone("頭"), NOD);
        return pose.getModelPosition(hairOf(dancer).bones.at(-1));
      },
      "a runtime bone": (dancer) => hairOf(dancer).bones.at(-1).getWorldTranslationToRef(new Vector3()),
      "a body": (dancer) => hairOf(dancer).bodies.at(-1).position,
    }),
  )("through %s", async (_, read) => {
    const dancers = await pair({ motion: danceVmd() });
    const seen = dancers.map((dancer) => {
      const places = [];
      dancer.model.addPostSwapHook((pose) => {
        const { x, y, z } = read(dancer, pose);
        places.push([x, y, z]);
      });
      return places;
    });
    expectSameSkin(dancers, 20);
    expect(seen[0]).toHaveLength(20);
    expect(seen[0]).toEqual(seen[1]);
  });

  it("and one that reads no simulated bone has the pose composed only once", async () => {
    const dancer = await play(CHARACTER, { motion: danceVmd() });
    new Gaze(dancer.model, { target: new Vector3(10, 18, -20) });
    dancer.run(5);
    const { evaluator } = dancer.model.core;
    const before = evaluator.version;
    dancer.run(10);
    // Once without physics, and once with it.
    expect(evaluator.version - before).toBe(20);
  });
});

describe("a model at rest with a gaze", () => {
  async function resting(options = {}) {
    const dancers = await pair();
    const gazes = dancers.map(
      ({ model }) => new Gaze(model, { target: new Vector3(10, 18, -20), blinks: true, seed: 3, ...options }),
    );
    for (const dancer of dancers) dancer.run(13 * 60);
    return { dancers, gazes };
  }

  it("is posed only while its eyes dart, and drawn as if it were posed in every frame", async () => {
    const { dancers } = await resting();
    const { evaluator } = dancers[0].model.core;
    const before = evaluator.version;
    expectSameSkin(dancers, 300);
    expect(evaluator.version - before).toBeGreaterThan(0);
    expect(evaluator.version - before).toBeLessThan(30);
  });

  it("is not composed again while only its eyes follow a target", async () => {
    const { dancers, gazes } = await resting({ shares: { neck: 0, head: 0 } });
    const compose = vi.spyOn(dancers[0].model.core.physics, "compose");
    const skins = new Set();
    for (let frame = 0; frame < 30; frame++) {
      for (const { target } of gazes) target.x -= 0.5;
      expectSameSkin(dancers, 1);
      skins.add(skinningOf(dancers[0].model).join());
    }
    expect(skins.size).toBeGreaterThan(15);
    expect(compose).not.toHaveBeenCalled();
  });

  it("answers each change in its own frame", async () => {
    const { dancers, gazes } = await resting();
    const changes = [
      (gaze) => (gaze.target.x += 0.01),
      (gaze) => (gaze.weight = 0.9),
      (gaze) => gaze.set({ keepMotion: 0.5, limits: { eyes: { yaw: 0.01 } } }),
      (_, { mesh }) => (mesh.rotation.y += 0.01),
      (_, { bone }) => (bone("上半身").linkedBone.rotationQuaternion = NOD),
      (gaze) => (gaze.target = null),
      (gaze) => (gaze.target = new Vector3(0, 20, -20)),
      (gaze) => gaze.dispose(),
    ];
    for (const change of changes) {
      gazes.forEach((gaze, i) => change(gaze, dancers[i]));
      expectSameSkin(dancers, 5);
      for (const dancer of dancers) dancer.run(13 * 60);
      expectSameSkin(dancers, 1);
    }
  });
});
