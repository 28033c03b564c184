import { basename } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { MUSIC_SECONDS, SLIDE, TEXTURE_SIZE } from "../puppet.js";
import { capeSwing, contents, hairBend, seek, textureSize } from "../readings.js";

/** Models, motions and music that are dropped or picked, sound and broken. */
export function testFiles(visit, itOnce) {
  let tab, files;
  beforeAll(() => void ({ tab, files } = visit));

  it.each([
    ["a model that is cut short", ["cutModel"], /^“cut\.pmx” cannot be read as a model/],
    ["a good model with a broken motion", ["folder", "cutMotion"], /^“cut &amp; run\.vmd” cannot be read/],
    ["a good motion with a broken model", ["motion", "cutModel"], /^“cut\.pmx” cannot be read/],
    ["a good model with broken music", ["folder", "badMusic"], /^“noise\.mp3” cannot be played/],
    ["a text file", ["text"], /no model .* or motion/],
  ])("says what is wrong with %s, and leaves the scene as it was", async (_, dropped, message) => {
    await seek(tab, 100);
    const before = await contents(tab);
    await tab.drop(...dropped.map((name) => files[name]));
    expect(await tab.text("#notice")).toMatch(message);
    expect(await contents(tab)).toEqual(before);
  });

  itOnce("brings the last dancer back if the runtime refuses a model that has loaded", async () => {
    const before = await contents(tab);
    await tab.page.evaluate(() => {
      demo.runtime.createMmdModel = () => {
        delete demo.runtime.createMmdModel;
        throw new Error("Refused.");
      };
    });
    await tab.drop(files.folder, files.motion);
    expect(await tab.text("#notice")).toBe("Refused.");
    expect(await contents(tab)).toEqual(before);
    await tab.step(30);
    expect(await capeSwing(tab)).toBeGreaterThan(0.5);
  });

  it("replaces the dance with a dropped motion, and leaves physics switched off", async () => {
    const before = await contents(tab);
    await tab.setSwitch("Physics", false);
    await tab.drop(files.motion);
    expect(await contents(tab)).toEqual({
      ...before,
      names: [before.names[0], basename(files.motion)],
      duration: SLIDE.frames,
      frame: 0,
    });
    await tab.step(SLIDE.frames);
    expect((await tab.boneMatrix("センター"))[12]).toBeCloseTo(SLIDE.distance / 2);
    expect(await hairBend(tab)).toBeLessThan(0.1);
  });

  it("warns of missing textures when a model is picked without its folder", async () => {
    await tab.pick("Open files", files.model);
    expect((await contents(tab)).names[0]).toBe(basename(files.model));
    expect(await tab.text("#notice")).toMatch(/came without its texture .*からだ\.bmp/);
  });

  it.each([
    ["a dropped folder", () => tab.drop(files.folder)],
    ["a picked folder", () => tab.pick("Open folder", files.folder)],
    ["files picked without their folders", () => tab.pick("Open files", [files.model, files.texture])],
    ["a dropped BPMX file", () => tab.drop(files.bpmx)],
  ])("replaces the model with that of %s, which has its texture and dances without a head", async (_, open) => {
    const before = await contents(tab);
    await open();
    expect(await tab.text("#notice")).toBe("");
    const after = await contents(tab);
    expect(after).toMatchObject({ models: 1, skeletons: [1] });
    expect(after.meshes).not.toEqual(before.meshes);
    expect(after.meshes).toHaveLength(before.meshes.length);

    expect(await textureSize(tab)).toMatchObject({ width: TEXTURE_SIZE[0], height: TEXTURE_SIZE[1] });
    await tab.step(SLIDE.frames);
    await tab.render();
    expect((await tab.boneMatrix("センター"))[12]).toBeCloseTo(SLIDE.distance / 2);
    expect(await (await tab.control("radio", "Camera", "Gaze")).isDisabled()).toBe(true);
    expect(await tab.text("[aria-label=Cloth] summary span")).toBe("Choose…");
  });

  it("opens a zip from Japanese Windows, and offers its other model in the menu", async () => {
    await tab.drop(files.zip);
    expect(await tab.text("#notice")).toBe("");
    expect(await contents(tab)).toMatchObject({ names: ["人形.pmx", "横歩き.vmd"], skeletons: [1] });
    expect(await textureSize(tab)).toMatchObject({ width: TEXTURE_SIZE[0], height: TEXTURE_SIZE[1] });
    await tab.select("model", "小物.pmx");
    expect(await contents(tab)).toMatchObject({ models: 1, skeletons: [2] });
  });

  itOnce("looks through a dropped camera motion, until the free camera is chosen", async () => {
    const camera = () => tab.page.evaluate(() => demo.scene.activeCamera.distance ?? demo.scene.activeCamera.name);
    await tab.drop(files.cameraMotion);
    await seek(tab, 30);
    expect(await camera()).toBeCloseTo(-20);
    await tab.select("camera", "Free");
    expect(await camera()).toBe("camera");
  });

  itOnce("plays dropped music on either runtime, for as long as it lasts", async () => {
    const isSounding = () => tab.page.evaluate(() => demo.show.runtime.audioPlayer?.paused === false);
    await tab.drop(files.music);
    for (const runtime of ["babylon-mmd", "yuremono"]) {
      expect(await contents(tab)).toMatchObject({ duration: 30 * MUSIC_SECONDS });
      await tab.choose("Runtime", runtime);
      expect(await tab.text("#notice")).toBe("");
      expect(await isSounding()).toBe(true);
    }
    await tab.select("music", "None");
    expect(await contents(tab)).toMatchObject({ duration: SLIDE.frames });
  });
}
