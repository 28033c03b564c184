import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { FRAME } from "../../scenes/harness/headless.js";
import { DANCE_FRAMES, characterPmx, danceVmd } from "../../scenes/index.js";
import { corpusModel, corpusMotion, hasCorpus } from "../support/corpus.js";
import { positionOf } from "../support/rigs.js";
import { LEG, TOP, banner, pendulum, skirt } from "./rigs.js";
import { THICKNESS, buffersOf, distanceFrom, farthest, fitting, nearest } from "./support.js";

const caped = characterPmx({ cape: true });
const dance = danceVmd();
const MEI_SKIRT = 4;

/** The deepest that a simulated vertex gets in any of these bodies, beyond the overlap that the model has at rest. */
function deepestThrough(frames, { model, part, rest, original, shown, run }, isWatched) {
  const { matricesIndices } = buffersOf(part);
  const isFree = (_, i) => matricesIndices[4 * i] !== original.matricesIndices[4 * i];
  const bodies = model.mesh.metadata.rigidBodies.filter(isWatched);
  const atRest = bodies.map((body) => Math.min(0, nearest(rest.filter(isFree), distanceFrom(model, body, false))));
  expect(rest.filter(isFree).length).toBeGreaterThan(rest.length / 2);
  let deepest = { depth: -Infinity };
  for (let frame = 10; frame <= frames; frame += 10) {
    run(10);
    const points = shown().filter(isFree);
    bodies.forEach((body, i) => {
      const depth = atRest[i] - nearest(points, distanceFrom(model, body));
      if (!(depth <= deepest.depth)) deepest = { depth, frame, body: body.name };
    });
  }
  return deepest;
}

const namesOf = ({ mesh }, isWatched) => mesh.metadata.rigidBodies.filter(isWatched).map(({ name }) => name);

describe("through a dance", () => {
  it("no vertex of a cape is inside a body that it is given, though it touches them", async () => {
    const dancer = await fitting(caped, { material: "cape", motion: dance });
    const isWatched = ({ physicsMode }) => physicsMode === 0;
    dancer.wear({ colliders: namesOf(dancer, isWatched) });
    const deepest = deepestThrough(2 * DANCE_FRAMES, dancer, isWatched);
    expect(deepest.depth, JSON.stringify(deepest)).toBeLessThanOrEqual(0);
    expect(deepest.depth).toBeGreaterThan(-1.1 * THICKNESS);
  });

  it("no vertex of the skirt is inside a body that it is given", async () => {
    const dancer = await fitting(caped, { material: "skirt", motion: dance });
    const isWatched = ({ physicsMode }) => physicsMode === 0;
    // From a settled start the dance tangles this skirt in its bodies, which then pinch it.
    dancer.runtime.physics.settlingTime = 0;
    dancer.wear({ colliders: namesOf(dancer, isWatched), proxySpacing: 0.05 });
    const deepest = deepestThrough(DANCE_FRAMES, dancer, isWatched);
    expect(deepest.depth, JSON.stringify(deepest)).toBeLessThanOrEqual(0);
  });

  it.skipIf(!hasCorpus)("a PMD model's skirt keeps out of its legs", async () => {
    const { model, extension } = corpusModel("mei");
    const dancer = await fitting(model, { extension, material: MEI_SKIRT, motion: corpusMotion("xyz-magic") });
    dancer.wear();
    await dancer.runtime.seekAnimation(500, true);
    const deepest = deepestThrough(600, dancer, ({ name, physicsMode }) => physicsMode === 0 && /足|ひざ/.test(name));
    expect(deepest.depth, JSON.stringify(deepest)).toBeLessThanOrEqual(0);
  });

  it("all three threading modes give the same bits, as garments come and go", async () => {
    async function perform(mode) {
      const { runtime, part, wear } = await fitting(caped, { material: "cape", motion: dance }, yuremono(mode));
      let cape = wear({ windVelocity: new Vector3(3, 0, 9) });
      const events = {
        20: () => wear({ material: "skirt", proxySpacing: 0.6 }),
        30: () => runtime.seekAnimation(200, true),
        40: () => cape.dispose(),
        42: () => (cape = wear({ selfCollision: true, rootMotion: 0.5 })),
      };
      const frames = [];
      for (let frame = 0; frame < 60; frame++) {
        await events[frame]?.();
        await runtime.stepAsync([FRAME, 7, 40, 0, FRAME][frame % 5]);
        const { position, normal } = buffersOf(part);
        frames.push(Buffer.concat([Buffer.from(position.buffer), Buffer.from(normal.buffer)]).toString("base64"));
      }
      return frames;
    }
    const inline = await perform("inline");
    expect(new Set(inline).size).toBeGreaterThan(40);
    for (const mode of ["shared", "transfer"])
      expect((await perform(mode)).findIndex((bits, frame) => bits !== inline[frame])).toBe(-1);
  });
});

describe("when a leg kicks", () => {
  /** Whether the leg's axis crosses a triangle of the skirt. */
  function isPierced({ part, shown, bone }) {
    const [points, indices] = [shown(), part.getIndices()];
    const from = positionOf(bone("leg"));
    const to = from.subtract(Vector3.FromArray(bone("leg").worldMatrix, 4).scale(LEG.length));
    const side = (a, b, c, d) => Math.sign(b.subtract(a).cross(c.subtract(a)).dot(d.subtract(a)));
    return Array.from({ length: indices.length / 3 }).some((_, i) => {
      const [a, b, c] = [0, 1, 2].map((corner) => points[indices[3 * i + corner]]);
      const turns = [side(from, to, a, b), side(from, to, b, c), side(from, to, c, a)];
      return side(a, b, c, from) !== side(a, b, c, to) && !(turns.includes(1) && turns.includes(-1));
    });
  }

  async function kick(frames, options) {
    const dancer = await fitting(skirt());
    dancer.wear(options);
    dancer.run(30);
    return Array.from({ length: 40 }, (_, frame) => {
      dancer.turn("leg", 1.4 * Math.min(1, (frame + 1) / frames), 0.1);
      dancer.run();
      return isPierced(dancer);
    });
  }

  it.each([4, 6, 12])("through 80° in %i frames, it does not pass through the skirt", async (frames) => {
    expect((await kick(frames)).indexOf(true)).toBe(-1);
  });

  it("through 80° in 3 frames, the skirt is whole again within two frames", async () => {
    expect((await kick(3)).filter(Boolean).length).toBeLessThanOrEqual(2);
  });

  it.each([1.1, 1.25, 1.4])(
    "a skirt that it has passed through at %f rad frees itself once the leg is back",
    async (pitch) => {
      const dancer = await fitting(skirt());
      dancer.wear();
      // The cloth starts afresh on its skin, behind the raised leg.
      dancer.turn("leg", pitch);
      dancer.run(2);
      dancer.model.initializePhysics();
      dancer.run(30);
      expect(isPierced(dancer)).toBe(true);
      dancer.run(40, (frame) => dancer.turn("leg", pitch * (1 - (frame + 1) / 40)));
      dancer.run(120);
      expect(isPierced(dancer)).toBe(false);
    },
  );

  it("it passes through a skirt that has no colliders", async () => {
    expect((await kick(6, { colliders: [] })).at(-1)).toBe(true);
  });
});

describe("with a simulated body", () => {
  /** Gravity leans along +Z, so that the cloth swings towards a ball that is held where it is. */
  async function lean(skin, options) {
    const ball = pendulum([0, TOP - 3, 1.2], 1);
    ball.joints = [{ bodyA: "bar", bodyB: "swing" }];
    const dancer = await fitting(banner({ ...ball, skin }));
    dancer.runtime.physics.setGravity(new Vector3(0, -98, 40));
    dancer.wear({ keepShape: 0, ...options });
    dancer.run(180);
    return nearest(dancer.shown(), distanceFrom(dancer.model, dancer.mesh.metadata.rigidBodies[1]));
  }
  const swung = (v) => (v > 0 ? "swing" : "bar");

  it("the cloth rests on it", async () => {
    expect(await lean(undefined)).toBeCloseTo(THICKNESS, 2);
  });

  it("the cloth passes through it, if it used to swing that part", async () => {
    expect(await lean(swung)).toBeLessThan(-0.5);
  });

  it("the cloth passes through it, if a test leaves it out", async () => {
    expect(await lean(undefined, { colliders: (name) => name !== "swing" })).toBeLessThan(-0.5);
  });

  it.each([["swing"], [1]])("the cloth rests on it after all, if colliders has %s", async (body) => {
    expect(await lean(swung, { colliders: [body] })).toBeCloseTo(THICKNESS, 2);
  });

  it.each([
    ["meets it, as they did", 0xffff, true],
    ["passes through it, as they did", 0, false],
  ])("free cloth that other bodies used to swing %s", async (_, mask, meets) => {
    const def = banner({ ...pendulum([0, TOP - 3, -3], 0.1), skin: swung });
    def.bones.push({ name: "ball", parent: "bar" });
    def.bodies[1].mask = 0xffff;
    def.bodies.push({ bone: "ball", size: [1], position: [0, TOP - 3, 1.2], mask });
    def.joints = ["swing", "ball"].map((bodyB) => ({ bodyA: "bar", bodyB }));
    const { runtime, model, mesh, wear, run, shown } = await fitting(def);
    runtime.physics.setGravity(new Vector3(0, -98, 40));
    wear({ keepShape: 0 });
    run(120);
    expect(nearest(shown(), distanceFrom(model, mesh.metadata.rigidBodies[2])) > 0).toBe(meets);
  });

  it("it pushes the cloth as it swings", async () => {
    const { mesh, model, run, wear, shown } = await fitting(banner(pendulum([0, TOP - 3, 1.2], 1)));
    wear();
    let least = Infinity;
    run(90, (frame) => {
      mesh.position.z = 2 * Math.sin(frame / 6);
      least = Math.min(least, nearest(shown(), distanceFrom(model, mesh.metadata.rigidBodies[1])));
    });
    expect(least).toBeCloseTo(THICKNESS, 2);
  });
});

describe("with a body that is fatter than the figure", () => {
  it("the cloth keeps the shape that it was modelled in", async () => {
    const bodies = [{ bone: "bar", mode: 0, size: [1.5], position: [0, TOP - 2, 1] }];
    const { run, wear, shown, rest } = await fitting(banner({ bodies }));
    wear();
    run(60);
    expect(farthest(shown(), rest)).toBeLessThan(3 * THICKNESS);
  });
});
