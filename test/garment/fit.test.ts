// What a garment makes of the figure and the other clothes around it, with no option set.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { addTube } from "./limbs.js";
import { TOP, banner } from "./rigs.js";
import { distanceFrom, farthest, fitting, nearest } from "./support.js";

const GALE = new Vector3(0, 0, 60);

/** Upright tubes about one axis, each as its material, its bone, its radius, and the heights of its top and bottom. */
function tubes(...layers) {
  const vertices = [];
  const materials = layers.map(([name, skin, radius, top, bottom]) => {
    const tube = { centre: [0, (top + bottom) / 2, 0], along: 1, length: top - bottom, radii: [radius, radius], skin };
    return { name, indices: addTube(vertices, tube) };
  });
  const bones = [...new Set(layers.map(([, skin]) => skin))].map((name) => ({ name, parent: "root" }));
  return {
    vertices,
    materials,
    bones: [{ name: "root" }, ...bones.map((bone) => ({ ...bone, position: [0, TOP, 0] }))],
  };
}

const widest = (points) => Math.max(...points.map(({ x, z }) => Math.hypot(x, z)));

describe("a tight skirt", () => {
  const HIPS = ["skin", "hips", 1, TOP + 1, TOP - 5];
  const SKIRT = ["cloth", "hips", 1.5, TOP, TOP - 4];

  it("keeps its shape in a gale, unless it is freed", async () => {
    async function blown(options) {
      const { wear, run, shown, rest } = await fitting(tubes(HIPS, SKIRT));
      wear({ windVelocity: GALE, ...options });
      run(60);
      return farthest(shown(), rest);
    }
    expect(await blown({})).toBeLessThan((await blown({ keepShape: 0 })) / 3);
  });

  it("stays under a vest that bends over its waist", async () => {
    const VEST_RADIUS = 1.7;
    const def = tubes(HIPS, SKIRT, ["vest", "chest", VEST_RADIUS, TOP + 2, TOP - 1.5]);
    const vest = new Set(def.materials[2].indices);
    // The vest hangs from the hips too, and so fits the skirt.
    for (const vertex of vest)
      def.vertices[vertex].skin = [
        ["chest", 0.7],
        ["hips", 0.3],
      ];
    const { wear, run, shown, rest, bone } = await fitting(def);
    wear();
    run(60, (frame) => (bone("chest").linkedBone.position = new Vector3(0, TOP - frame / 50, 0)));
    expect(widest(shown().filter((_, i) => rest[i].y > TOP - 1.4))).toBeLessThan(VEST_RADIUS - 0.1);
  });
});

describe("a cuff", () => {
  it.each([
    ["is left alone by the hand in it", "左手首", false],
    ["is pushed by any other limb", "limb", true],
  ])("%s", async (_, name, isPushed) => {
    const def = tubes(["skin", name, 0.5, TOP - 1, TOP - 4], ["cloth", "arm", 0.9, TOP, TOP - 3]);
    const { wear, run, shown, rest, bone } = await fitting(def);
    wear({ keepShape: 1 });
    run(30, (frame) => (bone(name).linkedBone.position = new Vector3(frame / 40, TOP, 0)));
    expect(farthest(shown(), rest) > 0.1).toBe(isPushed);
  });
});

describe("an anchor outside the skin", () => {
  it.each([
    ["is a guard if it meets one group, and cloth passes through it", 0b1000, false],
    ["is a guard if it meets two", 0b1010, false],
    ["stops cloth if it meets more", 0b1011, true],
  ])("%s", async (_, mask, stops) => {
    const bodies = [{ bone: "bar", mode: 0, mask, size: [1], position: [0, TOP - 2.5, 1.3] }];
    const { wear, run, shown, model, mesh } = await fitting(banner({ bodies }));
    wear({ windVelocity: GALE });
    let least = Infinity;
    run(40, () => (least = Math.min(least, nearest(shown(), distanceFrom(model, mesh.metadata.rigidBodies[0])))));
    expect(least > 0).toBe(stops);
  });
});
