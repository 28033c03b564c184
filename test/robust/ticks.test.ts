// A game moves its roots at a fixed rate, whatever the screen's. The reference is the same motion given in every frame.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { actingIn } from "../corrections/support.js";
import { play, ponytail, positionOf } from "../support/rigs.js";

const MOTIONS = {
  run: (mesh, t) => (mesh.position.z = -37.5 * (t < 1 ? (t * t) / 2 : t - 0.5)),
  turn: (mesh, t) => (mesh.rotation.y = 6 * (t < 1 ? (t * t) / 2 : t - 0.5)),
};

/** The mean place of the ponytail's tip once it streams, and the most that it strays from there. */
async function streaming(move, screen, tick) {
  const { run, mesh, bone, clock } = await play(ponytail());
  clock.deltaTime = 1000 / screen;
  const places = [];
  run(6 * screen, (frame) => {
    if (frame > 5 * screen) places.push(positionOf(bone("tip")));
    move(mesh, Math.floor((frame / screen) * tick + 1e-6) / tick);
  });
  const mean = places.reduce((sum, place) => sum.add(place)).scale(1 / places.length);
  return { mean, shake: Math.max(...places.map((place) => Vector3.Distance(place, mean))) };
}

describe("a root that moves in ticks", () => {
  it.each([
    ["run", 60, 144],
    ["run", 30, 60],
    ["run", 50, 60],
    ["run", 60, 75],
    ["run", 20, 240],
    ["turn", 30, 144],
  ])("is felt as a smooth %s at %d Hz on a screen of %d", async (motion, tick, screen) => {
    const smooth = await streaming(MOTIONS[motion], screen, screen);
    const ticked = await streaming(MOTIONS[motion], screen, tick);
    expect(Vector3.Distance(smooth.mean, new Vector3(0, 6, 1))).toBeGreaterThan(1);
    expect(Vector3.Distance(ticked.mean, smooth.mean)).toBeLessThan(0.1);
    expect(ticked.shake).toBeLessThan(smooth.shake + 0.1);
  });

  it("has its bodies reported where they are drawn", async () => {
    const { run, mesh, model } = await play(ponytail());
    const [head, position] = [model.bodies[0], Vector3.Zero()];
    run(20, (frame) => (mesh.position.x = Math.floor(frame / 3)));
    head.readPose(position, { x: 0, y: 0, z: 0, w: 1 });
    expect(position.x).toBeCloseTo(mesh.position.x, 4);
  });

  it("is still teleported without a swing", async () => {
    const { run, mesh, bone } = await play(ponytail());
    run(10);
    let largest = 0;
    run(60, (frame) => {
      largest = Math.max(largest, Vector3.Distance(positionOf(bone("tip")), new Vector3(0, 6, 1)));
      mesh.position.x = Math.floor(frame / 2) / 1000 + (frame > 30 ? 40 : 0);
    });
    expect(largest).toBeLessThan(0.05);
  });

  it("is passed on as it is again once it moves in every frame", async () => {
    const { run, mesh, model } = await play(ponytail());
    const walk = (frames, period) => () => run(frames, (frame) => frame % period === 0 && (mesh.position.x += 0.1));
    expect(actingIn(model, walk(30, 1))).not.toContain("tickFilter");
    expect(actingIn(model, walk(30, 2))).toContain("tickFilter");
    walk(120, 1)();
    expect(actingIn(model, walk(30, 1))).not.toContain("tickFilter");
  });
});
