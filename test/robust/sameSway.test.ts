import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { beforeAll, describe, expect, it } from "vitest";
import { wasmRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { allowance, distanceBetween, recordSway, shakeOf, shuffleJoints } from "../../scenes/harness/sway.js";
import { distances, eachSubject, farthest, nearlyLargest, standing, watch } from "./support.js";

eachSubject(describe, "uka")("the sway of %s is the same", (_, fixture) => {
  async function dance(arrange = undefined, change = undefined) {
    const dancer = await watch({ ...fixture, arrange });
    dancer.run(120, (frame) => frame === 30 && change?.(dancer.mesh));
    return dancer.centres();
  }

  it.each([0.08, 10])("at a root scale of %d, set before or after creation", async (scale) => {
    const rescale = (mesh) => mesh.scaling.setAll(scale);
    const usual = await dance();
    expect(farthest(await dance(rescale), usual)).toBeLessThan(1e-3);
    expect(farthest(await dance(undefined, rescale), usual)).toBeLessThan(1e-3);
  });

  it("10,000 units from the origin", async () => {
    expect(farthest(await dance((mesh) => (mesh.position.x = 10_000)), await dance())).toBeLessThan(1e-3);
  });

  it("under a moving parent as with a moving root", async () => {
    const [alone, carried] = [await watch(standing(fixture)), await watch(standing(fixture))];
    const parent = (carried.mesh.parent = new TransformNode("cart", carried.scene));
    const drive = (node) => (frame) => (
      (node.position.x = 3 * (1 - Math.cos(frame / 10))),
      (node.rotation.y = frame / 40)
    );
    alone.run(3);
    carried.run(3);
    const rest = alone.centres();
    alone.run(45, drive(alone.mesh));
    carried.run(45, drive(parent));
    expect(nearlyLargest(distances(alone.centres(), rest))).toBeGreaterThan(0.5);
    expect(farthest(carried.centres(), alone.centres())).toBeLessThan(1e-3);
  });
});

eachSubject(describe, "lowpoly-miku")("when %s dances", (_, fixture) => {
  const seconds = 6;
  const sampled = (hertz) => ({ seconds, hertz, every: hertz / 6 });
  let usual, allowed;
  beforeAll(async () => {
    usual = await recordSway(yuremono(), fixture, sampled(60));
    allowed = allowance(
      await recordSway(wasmRuntime(true), fixture, sampled(60)),
      await recordSway(wasmRuntime(true), { ...fixture, arrange: shuffleJoints }, sampled(60)),
      await recordSway(wasmRuntime(false), fixture, sampled(60)),
    );
  });

  it.each([30, 90, 144, 240])("it sways at %d Hz as at 60", async (hertz) => {
    expect(distanceBetween(await recordSway(yuremono(), fixture, sampled(hertz)), usual)).toBeLessThan(allowed);
  });

  const uneven =
    (...lengths) =>
    ({ clock }) =>
    (time) =>
      (clock.deltaTime = lengths[Math.round(60 * time) % lengths.length]);
  it.each([
    ["at 30 Hz", { hertz: 30 }],
    ["at 144 Hz", { hertz: 144 }],
    ["in uneven frames", { direct: uneven(14, 19, 17) }],
    ["in frames of 8 and 25 ms", { direct: uneven(8, 25) }],
  ])("its shake and its joints' gaps %s are near those under Bullet", async (_, rhythm) => {
    const ours = await recordSway(yuremono(), fixture, { seconds, ...rhythm });
    const bullet = await recordSway(wasmRuntime(true), fixture, { seconds, ...rhythm });
    expect(shakeOf(ours)).toBeLessThan(1.5 * shakeOf(bullet));
    expect(ours.gap).toBeLessThan(1.25 * bullet.gap + 0.05);
  });
});
