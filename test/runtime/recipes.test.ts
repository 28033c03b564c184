// Runs the code of docs/recipes.md as it stands there.
import { readFileSync } from "node:fs";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import ts from "typescript";
import { expect, it } from "vitest";
import { Gaze } from "../../src/entries/index.js";
import { CHARACTER, farthest, standing, watch } from "../robust/support.js";
import { positionOf } from "../support/rigs.js";

const PAGE = readFileSync(new URL("../../docs/recipes.md", import.meta.url), "utf8");
const codeAfter = (heading) => PAGE.slice(PAGE.indexOf(heading)).match(/```ts\n(.*?)```/s)[1];

/** Runs a recipe on a dancer, with these further names, and returns what `result` comes to after it. */
function cook(heading, { model, mesh, runtime }, names = {}, result = "undefined") {
  const source = (codeAfter("# Examples") + codeAfter(`## ${heading}`)).replace(/^import .*/m, "");
  const given = { model, mesh, runtime, Vector3, Quaternion, Gaze, ...names };
  const code = ts.transpile(source, { target: ts.ScriptTarget.ES2022 });
  return new Function(...Object.keys(given), `${code}; return ${result};`)(...Object.values(given));
}

const inScene = ({ mesh, bone }, name) => Vector3.TransformCoordinates(positionOf(bone(name)), mesh.getWorldMatrix());

it("a held prop stays in the hand, also under a later gaze", async () => {
  const dancer = await watch(CHARACTER);
  const ball = new Mesh("ball", dancer.scene);
  cook("A held prop", dancer, { ball });
  new Gaze(dancer.model, { target: new Vector3(20, 10, -10), shares: { upperBody: 0.5 } });
  dancer.run(100, () => (dancer.mesh.position.x += 0.1));
  expect(Vector3.Distance(ball.position, inScene(dancer, "右手首"))).toBeLessThan(1e-4);
});

it("feet stand on a slope, at any scale", async () => {
  const heightAt = (x) => 0.3 * x - 0.05;
  const arrange = (mesh) => mesh.scaling.setAll(0.08);
  const [level, sloped] = [await watch({ ...CHARACTER, arrange }), await watch({ ...CHARACTER, arrange })];
  cook("Feet on terrain", sloped, { heightAt });
  for (const { run } of [level, sloped]) run(70);
  for (const name of ["左足首", "右足首"]) {
    const ankle = inScene(sloped, name);
    expect(ankle.y - heightAt(ankle.x)).toBeCloseTo(inScene(level, name).y, 2);
  }
});

it("in AR, a drag of a metre barely stirs the hair", async () => {
  async function thrown(isCooked) {
    const dancer = await watch(standing(CHARACTER));
    dancer.mesh.scaling.setAll(0.08);
    const placeAt = isCooked
      ? cook("AR", dancer, { camera: null }, "placeAt")
      : ({ x }) => (dancer.mesh.position.x = x);
    dancer.run(60, () => placeAt({ x: 0, y: 0, z: 0 }));
    const rest = dancer.centres();
    let most = 0;
    dancer.run(60, (frame) => {
      placeAt({ x: 0.5 - 0.5 * Math.cos((Math.PI * Math.min(frame, 30)) / 30), y: 0, z: 0 });
      most = Math.max(most, farthest(dancer.centres(), rest));
    });
    return most;
  }
  expect(await thrown(true)).toBeLessThan((await thrown(false)) / 2.5);
});
