// Sudden changes of speed that stay inside the dead zone, so that the chains feel all of them. Joint projection bounds
// what is drawn, and could hide a rig that bursts in the solver. So without it, each jerk must open
// the joints no wider than it does under Bullet.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { FRAME } from "../../scenes/harness/headless.js";
import { wasmRuntime } from "../../scenes/harness/runtimes.js";
import { writeVmd } from "../../scenes/index.js";
import { without } from "../corrections/support.js";
import { CHARACTER, CROUCH, GIVE, eachSubject, standing, watch } from "./support.js";

/** 0.45 units in a frame, which is just inside the dead zone. */
const SPRINT = writeVmd({
  boneKeys: [0, 300].map((frame) => ({ bone: "全ての親", frame, position: [0.45 * frame, 0, 0] })),
});

/** What the manual promises of a joint on screen (units): 2 cm, and rounding. */
const WIDEST_DRAWN = 0.251;

/** @param jerk Takes a runtime's factory, or undefined for this one, and returns the widest gap that it sees. */
async function expectJointsToHold(jerk) {
  expect(await without(["jointProjection"], jerk)).toBeLessThan((await jerk(wasmRuntime(true))) + GIVE);
  expect(await jerk()).toBeLessThan(WIDEST_DRAWN);
}

describe("when the motion skips a little, or stops dead", () => {
  it.each([
    ["a seek by 3 frames", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 3, true)],
    ["a seek by -20 frames", ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime - 20, true)],
    ["a pause", ({ runtime }) => runtime.pauseAnimation()],
    ["a shove of the root", ({ mesh }) => void ((mesh.position.x += 0.45), mesh.computeWorldMatrix(true))],
  ])("the joints hold through %s", (_, upset) =>
    expectJointsToHold(async (factory) => {
      const dancer = await watch(CHARACTER, factory);
      let widest = 0;
      for (let round = 0; round < 5; round++) {
        await dancer.runtime.playAnimation();
        dancer.run(90);
        await upset(dancer);
        widest = Math.max(widest, dancer.widestGap(20));
      }
      return widest;
    }),
  );
});

describe.each([60, 144])("when a fast run changes its speed, at %d Hz", (hertz) => {
  it.each([
    ["a paused seek by one frame", 0, ({ runtime }) => runtime.seekAnimation(runtime.currentFrameTime + 1, true)],
    ["a start", 0, ({ runtime }) => runtime.playAnimation()],
    ["a timeScale of 2", 1, ({ runtime }) => void (runtime.timeScale = 2)],
    ["a timeScale of 0", 2, ({ runtime }) => void (runtime.timeScale = 0)],
    ["the motion's end", 2, ({ runtime }) => runtime.setManualAnimationDuration(runtime.currentFrameTime + 1)],
  ])("the joints hold through %s", (_, speed, upset) =>
    expectJointsToHold(async (factory) => {
      const dancer = await watch({ ...CHARACTER, motion: SPRINT }, factory);
      // Between its steps Bullet shows a blend, which hides their gaps.
      const rate = factory ? 60 : hertz;
      dancer.clock.deltaTime = 1000 / rate;
      await dancer.runtime.seekAnimation(10, true);
      if (speed) dancer.runtime.timeScale = speed;
      else dancer.runtime.pauseAnimation();
      dancer.run(1.5 * rate);
      await upset(dancer);
      return dancer.widestGap(rate / 4);
    }),
  );
});

describe("when a model stands still", () => {
  it.each([
    ["its hips are shoved", "センター", (bone) => (bone.position = bone.position.add(new Vector3(0.45, 0, 0)))],
    ["its head is snapped round", "頭", (bone) => (bone.rotationQuaternion = Quaternion.FromEulerAngles(0.3, 0, 0))],
  ])("and %s, the joints hold", (_, name, jerk) =>
    expectJointsToHold(async (factory) => {
      const { run, bone, widestGap } = await watch(standing(CHARACTER), factory);
      run(90);
      jerk(bone(name).linkedBone);
      return widestGap(15);
    }),
  );
});

// The crouch holds the chains 7 units from the root's axis, so they are thrown about far more than the root is.
describe.each([60, 144])("when the root moves under a model that is off its axis, at %d Hz", (hertz) => {
  /** The way covered by something that gently gets up to a speed of 1. */
  const eased = (seconds) => seconds - (1 - Math.exp(-2 * seconds)) / 2;
  const orbit = ({ position }, angle) => position.set(7 * Math.cos(angle) - 7, 0, 7 * Math.sin(angle));

  it.each([
    ["a slow spin that reverses", ({ rotation }, seconds) => (rotation.y = Math.min(seconds, 2 - 3 * (seconds - 2)))],
    ["a steady spin of 8 rad/s", ({ rotation }, seconds) => (rotation.y = 8 * eased(seconds))],
    ["a tight bend at 3 g", (mesh, seconds) => orbit(mesh, 6.5 * eased(seconds))],
  ])("the joints hold through %s", (_, move) =>
    expectJointsToHold(async (factory) => {
      const { clock, mesh, widestGap } = await watch({ ...CHARACTER, motion: CROUCH }, factory);
      const rate = factory ? 60 : hertz;
      clock.deltaTime = 1000 / rate;
      const direct = (start) => (frame) => (move(mesh, start + frame / rate), mesh.computeWorldMatrix(true));
      widestGap(1.5 * rate, direct(0));
      return widestGap(2.5 * rate, direct(1.5));
    }),
  );
});

eachSubject(describe, "api-miku")("when %s dances at 30 Hz", (_, fixture) => {
  it.each([0, 8])("the joints hold through frames of %d ms", (milliseconds) =>
    expectJointsToHold(async (factory) => {
      const { clock, run, widestGap } = await watch(fixture, factory);
      let widest = 0;
      for (let round = 0; round < 45; round++) {
        clock.deltaTime = 2 * FRAME;
        run(6);
        clock.deltaTime = milliseconds;
        widest = Math.max(widest, widestGap(1));
      }
      return widest;
    }),
  );
});

describe("when a gale presses the skirt against the legs", () => {
  it("the joints hold as they do under Bullet with a gravity as strong", () =>
    expectJointsToHold(async (factory) => {
      const { runtime, run, widestGap } = await watch({ ...CHARACTER, motion: CROUCH }, factory);
      const velocity = new Vector3(120, 170, -130);
      // Bullet has no wind. At the height of a gust this one accelerates a body at rest by three times its velocity.
      if (factory) runtime.physics.setGravity(velocity.scale(3).addInPlaceFromFloats(0, -98, 0));
      else runtime.physics.wind = { velocity, gust: 0.5 };
      run(90);
      return widestGap(480);
    }));
});
