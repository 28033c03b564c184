import { describe, expect, it } from "vitest";
import { openSpace } from "./kit.js";
import { addBody, sphere, v } from "./parts.js";

describe("an actor that changes its type and loses its shape between two steps", () => {
  it("leaves the others where queries find them", async () => {
    const world = await openSpace();
    const [first, ...others] = [0, 3, 6, 9].map((x) => addBody(world, sphere(), { position: v(x) }));
    await world.step();
    first.set({ type: "kinematic" });
    first.shapes[0].remove();
    for (const actor of others)
      expect((await world.castRay(v(actor.position.x, 5), v(0, -1)))?.body === actor).toBe(true);
  });
});
