import { writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { writePmd, writeVmd } from "../../../scenes/index.js";
import { POSE_SHIFT } from "../../demo/support.js";
import { tugOfWar } from "../../files/support.js";
import { MUSIC_SECONDS, SLIDE, TEXTURE_SIZE } from "../puppet.js";
import { SLOWLY, capeSwing, contents, hairBend, seek, textureSize } from "../readings.js";

/** Models, motions and music that are dropped or picked, sound and broken. */
export function testFiles(visit, itOnce) {
  let tab, files;
  beforeAll(() => void ({ tab, files } = visit));

  it.each([
    ["a model that is cut short", ["cutModel"], /^“cut\.pmx” cannot be read as a model/],
    [
      "a broken motion and broken music",
      ["cutMotion", "badMusic"],
      /^“cut &amp; run\.vmd” cannot .*“noise\.mp3” cannot/,
    ],
    ["a text file", ["text"], /no model .* or music.*“readme\.txt”/],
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
    expect(await tab.text("#notice")).toBe("Also in the menus under Files: “小物.pmx”.");
    expect(await contents(tab)).toMatchObject({ names: ["人形.pmx", "横歩き.vmd"], skeletons: [1] });
    expect(await textureSize(tab)).toMatchObject({ width: TEXTURE_SIZE[0], height: TEXTURE_SIZE[1] });
    await tab.select("model", "小物.pmx");
    expect(await contents(tab)).toMatchObject({ models: 1, skeletons: [2] });
  });

  itOnce("puts on the good model of a drop, and names each bad file in a warning", async () => {
    await tab.drop(files.model, files.badTexture, files.cutModel, files.cutMotion, files.badMusic, files.text);
    expect(await contents(tab)).toMatchObject({ names: ["人形.PMX", "横歩き.vmd"], skeletons: [1] });
    const warning = await tab.text("#notice[data-kind=warning]");
    for (const name of ["cut.pmx", "cut &amp; run.vmd", "noise.mp3", "readme.txt"])
      expect(warning).toContain(`“${name}”`);
    expect(warning).toMatch(/からだ\.bmp”: damaged/);
    expect(await tab.page.locator("#menus option").allTextContents()).not.toContain("cut.pmx");
  });

  itOnce("looks through a dropped camera motion, says so, and gives the view back at a button", async () => {
    const camera = () => tab.page.evaluate(() => demo.scene.activeCamera.distance ?? demo.scene.activeCamera.name);
    const button = tab.page.getByRole("button", { name: "Free camera" });
    await tab.drop(files.cameraMotion);
    expect(await tab.text("#notice")).toMatch(/“camera\.vmd” has taken the view.*“Free camera”/);
    await seek(tab, 30);
    expect(await camera()).toBeCloseTo(-20);
    await button.click();
    await button.waitFor({ state: "hidden" });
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

  itOnce("keeps the opened files, the frame and the switches when the threading mode changes", async () => {
    await tab.drop(files.music);
    await tab.page.getByRole("button", { name: "Pause" }).click();
    await tab.setSwitch("Floor", false);
    await seek(tab, 12);
    const before = await contents(tab);
    for (const [mode, workers] of [
      ["inline", 0],
      ["transfer", 1],
    ]) {
      await (await tab.control("button", mode)).click();
      await tab.page.locator("#threading [aria-current]", { hasText: mode }).waitFor();
      expect(await contents(tab)).toEqual(before);
      expect(await tab.page.evaluate(() => [demo.runtime.threading, demo.runtime.physics.groundHeight])).toEqual([
        mode,
        null,
      ]);
      expect(tab.page.url()).toContain(`?threading=${mode}`);
      await expect.poll(() => tab.page.workers().length, SLOWLY).toBe(workers);
    }
  });

  itOnce("takes the last dance's music, camera and lip sync off for one from the menu, and says so", async () => {
    await tab.drop(files.cameraMotion, files.face);
    await tab.select("motion", "Yure's dance.vmd");
    expect(await tab.text("#notice")).toMatch(
      /without the music “曲\.WAV” and the camera “camera\.vmd” and the lip sync/,
    );
    const { audioPlayer, camera } = await tab.page.evaluate(() => ({
      audioPlayer: demo.runtime.audioPlayer,
      camera: demo.scene.activeCamera.name,
    }));
    expect([audioPlayer, camera]).toEqual([null, "camera"]);
  });

  itOnce("holds a dropped VPD pose on either runtime", async () => {
    await tab.drop(files.pose);
    for (const runtime of ["babylon-mmd", "yuremono"]) {
      await tab.choose("Runtime", runtime);
      await tab.step(3);
      expect((await tab.boneMatrix("センター"))[12]).toBeCloseTo(POSE_SHIFT);
      expect(await contents(tab)).toMatchObject({ duration: 0 });
    }
  });

  it("opens a PMD and a VMD that babylon-mmd's own readers refuse", async () => {
    const [model, motion] = ["unordered.pmd", "first.vmd"].map((name) => join(dirname(files.motion), name));
    writeFileSync(model, writePmd(tugOfWar(["west", "east"])));
    writeFileSync(motion, writeVmd({ format: 1, boneKeys: [{ bone: "root", frame: 40, position: [1, 0, 0] }] }));
    await tab.drop(model, motion);
    const { names } = await contents(tab);
    expect(names.slice(0, 2)).toEqual(["unordered.pmd", "first.vmd"]);
  });
}
