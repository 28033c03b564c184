import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readModel, readMotion } from "../../cli/files/inputs.js";
import { checkOutput, writeWhole } from "../../cli/files/output.js";
import { joinVmd } from "../../cli/files/vmdParts.js";
import { startModel } from "../../cli/startModel.js";
import { writePmx, writeVmd } from "../../scenes/index.js";
import { ponytail } from "../support/rigs.js";
import { headShake, scratch } from "./support.js";

const { folder, path, save } = scratch();
const pmx = writePmx(ponytail());
const vmd = writeVmd({
  boneKeys: headShake(),
  propertyKeys: [{ frame: 0, ik: { 左足ＩＫ: true } }],
});

describe("an input", () => {
  it("is known by its content, whatever its name", () => {
    expect(readModel(save(pmx, "初音 ミク.PMD")).extension).toBe(".pmx");
    expect(new Uint8Array(joinVmd(readMotion(save(vmd, "踊り.VMD")).parts))).toEqual(vmd);
  });

  it.each([
    ["missing", readModel, () => path("無い.pmx"), "cannot be read: no such file or directory"],
    ["a folder", readModel, () => folder, "is a folder"],
    ["empty", readMotion, () => save(""), "is empty"],
    ["a motion for a model", readModel, () => save(vmd, "a.pmx"), "is a VMD motion, not a model"],
    ["a model for a motion", readMotion, () => save(pmx, "a.vmd"), "is a PMX model, not a motion"],
    ["a zip", readModel, () => save("PK\x03\x04…"), "is a zip archive. Unpack it first"],
    ["a page", readModel, () => save("<!doctype html>"), "is not a PMX, PMD or BPMX model"],
    ["a camera's", readMotion, () => save(writeVmd({ cameraKeys: [{ frame: 0 }] })), "is a camera's motion"],
  ])("that is %s is refused by name", (_, read, make, problem) => {
    const file = make();
    expect(() => read(file)).toThrow(`"${file}" ${problem}`);
  });

  it("is cut short if a motion ends anywhere but after one of the lists that old files end with", () => {
    const afterMorphs = 50 + 4 + 4 * 111 + 4;
    const accepted = [];
    for (let length = 1; length < vmd.length; length++) {
      try {
        readMotion(save(vmd.subarray(0, length), "cut.vmd"));
        accepted.push(length - afterMorphs);
      } catch (error) {
        expect(error.message).toMatch(/cut\.vmd" is cut short: it ends inside its [a-z ]+\.$/);
      }
    }
    expect(accepted).toEqual([0, 4, 8, 12]);
  });

  it("is cut short wherever a model ends too soon", async () => {
    for (let length = 1; length < pmx.length; length += 23) {
      const load = async () => startModel(readModel(save(pmx.subarray(0, length), "cut.pmx")));
      await expect(load()).rejects.toThrow(/cut\.pmx" is cut short( or damaged)?: [a-z ]+\.$/);
    }
  });
});

describe("the output", () => {
  function place() {
    const inside = path();
    mkdirSync(inside);
    return {
      file: join(inside, "out.vmd"),
      contents: () => readdirSync(inside),
    };
  }
  const text = (...parts) => parts.map((part) => Buffer.from(part));

  it("is refused if it exists, unless that is asked for", () => {
    const file = save("old");
    expect(() => checkOutput({ path: file, replaces: false }, [])).toThrow(/exists already. Add --force/);
    expect(() => checkOutput({ path: file, replaces: true }, [])).not.toThrow();
  });

  it("is never an input under another name, a folder, or in a folder that is missing", () => {
    const [input, alias] = [save("motion"), path()];
    symlinkSync(input, alias);
    const forced = (file) => () => checkOutput({ path: file, replaces: true }, [input]);
    expect(forced(alias)).toThrow(/is an input/);
    expect(forced(folder)).toThrow(/is a folder/);
    expect(forced(path("no/out.vmd"))).toThrow(/cannot be written: no such file or directory/);
  });

  it.each([true, false])("appears whole, and alone (replaces: %s)", async (replaces) => {
    const { file, contents } = place();
    if (replaces) writeFileSync(file, "a longer, older file");
    await writeWhole({ path: file, replaces }, text("ab", "c"));
    expect([readFileSync(file, "utf8"), contents()]).toEqual(["abc", ["out.vmd"]]);
  });

  it("keeps its old content if the work fails half way", async () => {
    const { file, contents } = place();
    writeFileSync(file, "old");
    function* failing() {
      yield* text("new");
      throw new Error("half way");
    }
    await expect(writeWhole({ path: file, replaces: true }, failing())).rejects.toThrow("half way");
    expect([readFileSync(file, "utf8"), contents()]).toEqual(["old", ["out.vmd"]]);
  });

  it("spares a file that appears while the work goes on", async () => {
    const { file, contents } = place();
    function* overtaken() {
      yield* text("ours");
      writeFileSync(file, "theirs");
    }
    await expect(writeWhole({ path: file, replaces: false }, overtaken())).rejects.toThrow(/exists already/);
    expect([readFileSync(file, "utf8"), contents()]).toEqual(["theirs", ["out.vmd"]]);
  });
});
