import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { CHARACTER } from "../robust/support.js";
import { apart, ball, theatre } from "./support.js";

describe("when the character dances", () => {
  const dancing = async () => {
    const stage = await theatre();
    const model = await stage.add({ def: CHARACTER.model, motion: CHARACTER.motion });
    await stage.runtime.playAnimation();
    await stage.run(2);
    return { ...stage, model, loose: model.bodies.filter(({ type }) => type === "dynamic") };
  };

  it("a floor at its hips holds its hair and skirt", async () => {
    const { runtime, model, run, loose } = await dancing();
    const solid = loose.filter(({ shapes }) => shapes[0]?.settings.mask);
    const depth = () => 9 - Math.min(...solid.map(({ position }) => position.y));
    await run(30);
    expect(depth()).toBeGreaterThan(2);
    runtime.physics.groundHeight = 9;
    model.initializePhysics();
    await run(2);
    await run(200, () => expect(depth()).toBeLessThan(0.05));
  });

  it.each([60, 144, 30])("props stay on its arm and its hair through seeks, at %i Hz", async (hertz) => {
    const { runtime, model, run, loose } = await dancing();
    const arm = model.bodies.findLast(({ name, type }) => type === "kinematic" && /手|ひじ/.test(name));
    const pairs = [arm, loose.find(({ name }) => name.includes("髪")) ?? loose[0]].map((body) => {
      const prop = model.world.addActor({ mass: 0.1, position: body.position, shapes: ball(0.3) });
      model.world.addJoint({ kind: "fixed", a: body, b: prop });
      return { body, prop, widest: 0, fastest: 0 };
    });
    await run(
      4 * hertz,
      (frame) => {
        if (frame % hertz === 0)
          void runtime.seekAnimation(runtime.currentFrameTime + (frame === 2 * hertz ? 10 : 150));
        for (const pair of pairs) {
          pair.widest = Math.max(pair.widest, apart(pair.prop.position, pair.body.position));
          pair.fastest = Math.max(pair.fastest, apart(pair.prop.linearVelocity, Vector3.ZeroReadOnly));
        }
      },
      hertz,
    );
    // A body that follows its bone is read a step behind, which is most of this gap.
    expect(Math.max(...pairs.map(({ widest }) => widest))).toBeLessThan(0.5);
    expect(Math.max(...pairs.map(({ fastest }) => fastest))).toBeLessThan(60);
  });
});
