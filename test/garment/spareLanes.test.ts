// A cloth whose particles do not fill its last block of four has spare lanes, which must stay with the cloth.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, it } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { theatre } from "../scene/support.js";
import { banner } from "./rigs.js";
import { drawn, farthest } from "./support.js";

it.each([
  ["half the size of its world's first model", 0.5, (mesh) => (mesh.position.x = 30)],
  ["a tenth of that size", 0.1, (mesh) => (mesh.position.x = 30)],
  ["small, and teleported again and again", 0.25, (mesh, frame) => (mesh.position.x = frame % 20 < 10 ? 0 : 300)],
])("a garment on a model that is %s blows in the wind, and needs no rescue", async (_, scale, move) => {
  const { add, run, runtime } = await theatre();
  await add({ worldId: 7 });
  const model = await add({ def: banner({ cells: 4 }), worldId: 7, arrange: (mesh) => mesh.scaling.setAll(scale) });
  const part = model.mesh.metadata.meshes[1];
  const rest = drawn(model, part);
  const garment = new Garment(model, { material: "cloth", windVelocity: new Vector3(0, 0, 50) });
  expect(garment.particleCount % 4).not.toBe(0);
  await run(200, (frame) => move(model.mesh, frame));
  expect(runtime.statistics.rescues).toBe(0);
  expect(farthest(drawn(model, part), rest)).toBeGreaterThan(1);
});
