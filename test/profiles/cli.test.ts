import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { bake } from "../../cli/bake/bake.js";
import { check } from "../../cli/check/check.js";
import { scriptRuntime, yuremono } from "../../scenes/harness/runtimes.js";
import { headShake, scratch, silence } from "../cli/support.js";
import { expectNear } from "../support/near.js";
import { play, ponytail, positionOf } from "../support/rigs.js";

const { path, modelFile, motionFile } = scratch();
const files = () => [modelFile(ponytail()), motionFile({ boneKeys: headShake() })];

it("bake writes the sway of the profile that it is given", async () => {
  const [[model, motion], output] = [files(), path()];
  const { data } = await bake(model, motion, { path: output, replaces: false }, silence, "mmd");
  const tipOf = async (file, runtime, buildPhysics) => {
    const dancer = await play(model.bytes, { motion: readFileSync(file), options: { buildPhysics } }, runtime);
    dancer.run(60);
    return positionOf(dancer.bone("tip"));
  };
  const baked = await tipOf(output, scriptRuntime, false);
  expect(data.profile).toBe("mmd");
  expectNear(baked, await tipOf(motion.path, yuremono("inline", "mmd"), true), 1e-3);
  expect(baked.subtract(await tipOf(motion.path, yuremono(), true)).length()).toBeGreaterThan(0.01);
});

it("check measures the joints under the profile that it is given", async () => {
  const [usual, mmd] = [await check(...files(), silence), await check(...files(), silence, "mmd")];
  expect([usual.data.profile, mmd.data.profile]).toEqual(["babylon-mmd", "mmd"]);
  expect(mmd.text).toContain("in the mmd profile");
  expect(mmd.data.stretch).not.toEqual(usual.data.stretch);
});
