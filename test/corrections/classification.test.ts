// Which frames take the plain path, as the corrections' counters tell it.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { yuremono } from "../../scenes/harness/runtimes.js";
import { CHARACTER, standing, watch } from "../robust/support.js";
import { ponytail } from "../support/rigs.js";
import { actingIn } from "./support.js";

/** The corrections that acted in these frames. The jitter filter is left out, since it belongs to any still anchor. */
const correctionsIn = ({ model, run }, frames, before = undefined) =>
  actingIn(model, () => run(frames, before)).filter((name) => name !== "jitterFilter");

/** A dancer whose start lies far enough behind it. */
async function underway(fixture, factory = undefined) {
  const dancer = await watch(fixture, factory);
  dancer.run(90);
  return dancer;
}

describe.each([60, 144])("at %d Hz, no correction acts", (hertz) => {
  /** Walks round a circle at 1.6 m/s, facing ahead, after starting gently. */
  function walk({ mesh }, seconds) {
    const angle = seconds - 1 + Math.exp(-seconds);
    mesh.position.set(20 * (1 - Math.cos(angle)), 0, -20 * Math.sin(angle));
    mesh.rotation.y = -angle;
  }
  const blow = ({ runtime }) => (runtime.physics.wind ??= { velocity: new Vector3(40, 0, 10), gust: 0.5 });

  it.each([
    ["in a dance", CHARACTER, () => undefined],
    ["while the root walks about", standing(CHARACTER), walk],
    ["while a dancer's root walks about", CHARACTER, walk],
    ["in a steady wind with gusts", standing(CHARACTER), blow],
  ])("%s", async (_, fixture, direct) => {
    const dancer = await watch(fixture);
    dancer.clock.deltaTime = 1000 / hertz;
    dancer.run(1.5 * hertz);
    expect(correctionsIn(dancer, 4 * hertz, (frame) => direct(dancer, frame / hertz))).toEqual([]);
  });
});

describe("a root that walks by the same way in each frame", () => {
  it("is ordinary, though the frames' lengths are rounded to milliseconds", async () => {
    const dancer = await watch(standing(CHARACTER));
    const walk = (frame) => {
      dancer.clock.deltaTime = frame % 2 ? 6 : 7;
      dancer.mesh.position.x += 0.13;
    };
    dancer.run(200, walk);
    expect(correctionsIn(dancer, 100, walk)).toEqual([]);
  });
});

describe("joint projection stays on for a second, and no longer", () => {
  const hair = ({ model }) => model.bodies.findLast(({ type }) => type === "dynamic");
  const snap = Quaternion.FromEulerAngles(0.3, 0, 0);

  it.each([
    ["a stall", CHARACTER, ({ clock, run }) => ((clock.deltaTime = 3 * FRAME), run(), (clock.deltaTime = FRAME))],
    ["a jump of the root", standing(CHARACTER), ({ mesh }) => (mesh.position.x += 0.3)],
    ["a small tilt of the root, which moves the head far", CHARACTER, ({ mesh }) => (mesh.rotation.z += 0.007)],
    ["a jump of a bone", standing(CHARACTER), ({ bone }) => (bone("頭").linkedBone.rotationQuaternion = snap)],
    ["a jump of the timeline", CHARACTER, ({ runtime }) => (runtime.timeScale = 0.5)],
    ["a push", CHARACTER, (dancer) => hair(dancer).applyImpulse(new Vector3(0.01, 0, 0))],
    ["a floor that comes", CHARACTER, ({ runtime }) => (runtime.physics.groundHeight = 0)],
  ])("after %s", async (_, fixture, disturb) => {
    const dancer = await underway(fixture);
    disturb(dancer);
    dancer.run(55);
    expect(correctionsIn(dancer, 1)).toEqual(["jointProjection"]);
    dancer.run(10);
    expect(correctionsIn(dancer, 1)).toEqual([]);
  });
});

describe("after a teleport of a root that walks, joint projection", () => {
  it("ends as soon as after any jump", async () => {
    const dancer = await underway(CHARACTER);
    const walk = () => (dancer.mesh.position.x += 0.05);
    dancer.mesh.position.z = 300;
    dancer.run(65, walk);
    expect(correctionsIn(dancer, 1, walk)).toEqual([]);
  });
});

describe("joint projection stays on", () => {
  it.each([
    ["in a gale", ({ physics }) => (physics.wind = { velocity: new Vector3(80, 0, 0), gust: 0.5 })],
    ["while the floor is above a chain's root", ({ physics }) => (physics.groundHeight = 14)],
  ])("%s", async (_, arrange) => {
    const dancer = await underway(CHARACTER);
    arrange(dancer.runtime);
    dancer.run(120);
    expect(correctionsIn(dancer, 1)).toContain("jointProjection");
  });
});

describe("at 20 Hz, where the solver runs ahead on a prediction of the anchors, joint projection", () => {
  it.each([
    ["stays off while they keep their speed", (frame) => frame / 2, false],
    ["comes on when they stray from it by 0.3 units", (frame) => frame / 2 + 0.3, true],
  ])("%s", async (_, place, isOn) => {
    const dancer = await watch({ model: ponytail() });
    const move = (x) => (dancer.bone("head").linkedBone.position = new Vector3(x, 10, 0));
    dancer.clock.deltaTime = 3 * FRAME;
    dancer.run(60, (frame) => move((frame - 60) / 2));
    expect(correctionsIn(dancer, 3, (frame) => move(place(frame))).includes("jointProjection")).toBe(isOn);
  });
});

describe("a late result", () => {
  it("is re-anchored and projected, and the next one that is on time is not", async () => {
    const dancer = await watch(CHARACTER, yuremono("transfer"));
    for (let frame = 0; frame < 90; frame++) await dancer.runtime.stepAsync(FRAME);
    // No result can arrive between frames that run without a pause.
    expect(correctionsIn(dancer, 3)).toEqual(["reanchoring", "jointProjection"]);
    for (let frame = 0; frame < 3; frame++) await dancer.runtime.stepAsync(FRAME);
    const { corrections } = dancer.model.core.requirePhysics().rig;
    const projections = corrections.count("jointProjection");
    await dancer.runtime.stepAsync(FRAME);
    expect(corrections.count("jointProjection")).toBe(projections);
  });
});
