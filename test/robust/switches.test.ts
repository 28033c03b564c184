import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { play, ponytail, positionOf } from "../support/rigs.js";
import { eachSubject, farthest, watch } from "./support.js";

describe("switching bodies on gives no spike", () => {
  it("to a strand that IK has bent", async () => {
    const def = ponytail();
    const ik = { target: "tip", iterations: 20, links: [4, 3, 2, 1].map((i) => ({ bone: `hair${i}` })) };
    def.bones.push({ name: "hair IK", parent: "head", position: [2.5, 8, 1], ik });
    const { run, model, bone } = await play(def);
    model.rigidBodyStates.fill(0);
    run(10);
    const bent = positionOf(bone("tip"));
    expect(bent.x).toBeGreaterThan(2);
    model.rigidBodyStates.fill(1);
    for (let frame = 0; frame < 3; frame++) {
      run(1);
      expect(Vector3.Distance(positionOf(bone("tip")), bent)).toBeLessThan(0.15);
    }
  });

  it("to a strand that is on the move", async () => {
    const def = ponytail();
    for (const body of def.bodies) body.linearDamping = 0;
    const { run, model, bone, mesh } = await play(def);
    const walk = () => (mesh.position.x += 0.4);
    model.rigidBodyStates.fill(0);
    run(20, walk);
    model.rigidBodyStates.fill(1);
    for (let frame = 0; frame < 5; frame++) {
      run(1, walk);
      expect(Math.abs(positionOf(bone("tip")).x)).toBeLessThan(0.01);
    }
  });

  eachSubject(it, "api-miku")("to %s in a dance", async (_, fixture) => {
    const { run, model, centres } = await watch(fixture);
    for (let round = 0; round < 4; round++) {
      run(97, () => model.rigidBodyStates.fill(0));
      model.rigidBodyStates.fill(1);
      const [before, first, second] = [0, 1, 1].map((frames) => (run(frames), centres()));
      expect(
        farthest(
          first,
          before.map((place, i) => Vector3.Center(place, second[i])),
        ),
      ).toBeLessThan(0.5);
    }
  });
});
