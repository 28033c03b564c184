import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { DANCE_FRAMES, characterDef } from "../../bench/scenes/index.js";
import { chromiumPath, launchChromium } from "./chromium.js";
import { DemoPage } from "./DemoPage.js";
import { SLIDE, TEXTURE_SIZE, writePuppetFiles } from "./puppet.js";
import { serveBuild, serveSource } from "./servers.js";

const DEGREES = 180 / Math.PI;
const CHARACTER = characterDef({ cape: true });
const SLOWLY = { timeout: 40_000 };

const HOSTS = [
  { host: "a static build on a plain host", serve: serveBuild, mode: "transfer", reason: /Cross-Origin-/ },
  { host: "the dev server, which isolates it", serve: serveSource, mode: "shared", reason: /^$/ },
];

/** How far a twin tail is turned from where the head alone would hold it. The dance has no keys for hair. */
async function hairBend(tab) {
  const rotationOf = async (bone) => Quaternion.FromRotationMatrix(Matrix.FromArray(await tab.boneMatrix(bone)));
  const cosine = Quaternion.Dot((await rotationOf("頭")).normalize(), (await rotationOf("左テール3")).normalize());
  return 2 * Math.acos(Math.min(1, Math.abs(cosine))) * DEGREES;
}

/** Which way the face points once the camera has moved, by the measure of `orbit`. */
async function headYawWithCameraAt(tab, degrees) {
  await tab.orbit(degrees);
  await tab.step(90);
  const face = Vector3.TransformNormal(new Vector3(0, 0, -1), Matrix.FromArray(await tab.boneMatrix("頭")));
  return Math.atan2(face.x, -face.z) * DEGREES;
}

/** How far the cape is drawn from where the chest alone would hold it, which is where the file has it. */
async function capeSwing(tab) {
  const drawn = await tab.page.evaluate(() => {
    const cape = demo.scene.getMeshByName("cape");
    cape.skeleton.prepare(true);
    return [...cape.getPositionData(true)];
  });
  const chest = Matrix.FromArray(await tab.boneMatrix("上半身2"));
  const { vertices, materials, bones } = CHARACTER;
  const origin = Vector3.FromArray(bones.find(({ name }) => name === "上半身2").position);
  const used = [...new Set(materials.find(({ name }) => name === "cape").indices)];
  const held = used.map((i) =>
    Vector3.TransformCoordinates(Vector3.FromArray(vertices[i].position).subtract(origin), chest),
  );
  // The loader numbers the vertices anew, so each is measured to the nearest.
  const points = held.map((_, i) => Vector3.FromArray(drawn, 3 * i));
  return Math.max(...points.map((point) => Math.min(...held.map((other) => Vector3.Distance(point, other)))));
}

const frameTime = (tab) => tab.page.evaluate(() => demo.runtime.currentFrameTime);
const seek = (tab, frame) => tab.page.evaluate((frame) => demo.runtime.seekAnimation(frame, true), frame);

const contents = (tab) =>
  tab.page.evaluate(() => ({
    names: document.querySelector(".playing").innerText.trim().split(/\n+/),
    models: demo.runtime.models.length,
    skeletons: demo.scene.skeletons.map(({ bones }) => bones.length),
    meshes: demo.scene.meshes.map(({ uniqueId }) => uniqueId),
    duration: demo.runtime.animationFrameTimeDuration,
    frame: demo.runtime.currentFrameTime,
  }));

describe.skipIf(!chromiumPath)("the demo in Chromium", () => {
  let scratch, files, browser;

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "yuremono-demo-"));
    files = await writePuppetFiles(scratch);
    browser = await launchChromium();
  });

  afterAll(async () => {
    await browser?.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  // One visit to each host, since starting up is the slow part. Its tests follow on from one another.
  describe.each(HOSTS)("from $host", ({ serve, mode, reason }) => {
    let server, tab;

    beforeAll(async () => {
      server = await serve(scratch);
      tab = await DemoPage.open(browser, server.url);
      expect(await tab.text("#notice")).toBe("");
    }, 240_000);

    afterEach(() => expect(tab.errors.splice(0)).toEqual([]));

    afterAll(async () => {
      await tab?.page.close();
      await server?.close();
    });

    it(`runs in ${mode} mode, and says why if that is a fallback`, async () => {
      expect(await tab.page.evaluate(() => demo.runtime.threading)).toBe(mode);
      expect(await tab.text("#threading [aria-current]")).toBe(mode);
      expect(await tab.text("#fallback-reason")).toMatch(reason);
      expect(tab.page.workers()).toHaveLength(1);
    });

    it("dances by itself, with hair that the worker moves", async () => {
      await expect.poll(() => frameTime(tab), SLOWLY).toBeGreaterThan(0);
      await expect.poll(() => hairBend(tab), SLOWLY).toBeGreaterThan(5);
      await tab.takeClock();
    });

    it("holds the hair still while physics is switched off", async () => {
      const bends = async () => {
        await seek(tab, 60);
        const samples = [];
        for (let i = 0; i < 6; i++) samples.push(await tab.step(20).then(() => hairBend(tab)));
        return samples;
      };
      await tab.switch("Physics").uncheck();
      expect(Math.max(...(await bends()))).toBeLessThan(0.1);
      await tab.switch("Physics").check();
      const swinging = await bends();
      expect(Math.max(...swinging) - Math.min(...swinging)).toBeGreaterThan(5);
    });

    it("swings the cape, and fades it to its skinned pose when cloth is switched off", async () => {
      expect(await tab.switch("Cloth").isChecked()).toBe(true);
      expect(await capeSwing(tab)).toBeGreaterThan(0.5);
      await tab.switch("Cloth").uncheck();
      await tab.step(5);
      expect(await capeSwing(tab)).toBeGreaterThan(0.2);
      await tab.step(30);
      expect(await capeSwing(tab)).toBeLessThan(0.001);
      await tab.switch("Cloth").check();
      await tab.step(30);
      expect(await capeSwing(tab)).toBeGreaterThan(0.5);
    });

    it("starts the dance again when it ends", async () => {
      await seek(tab, DANCE_FRAMES - 5);
      await tab.step(30);
      expect(Math.abs((await frameTime(tab)) - 10)).toBeLessThan(1);
    });

    it("stops at the pause button, and goes on at the play button", async () => {
      await seek(tab, 20);
      await tab.page.getByRole("button", { name: "Pause" }).click();
      await tab.step(10);
      expect(await frameTime(tab)).toBe(20);
      await tab.page.getByRole("button", { name: "Play" }).click();
      await tab.step(10);
      expect(await frameTime(tab)).toBeCloseTo(25);
    });

    it("turns the head after the camera, unless gaze is switched off", async () => {
      await tab.page.getByRole("button", { name: "Pause" }).click();
      await seek(tab, 0);
      expect(Math.abs((await headYawWithCameraAt(tab, 45)) - 45)).toBeLessThan(20);
      expect(Math.abs((await headYawWithCameraAt(tab, -45)) + 45)).toBeLessThan(20);
      await tab.switch("Gaze").uncheck();
      expect(await headYawWithCameraAt(tab, 45)).toBeCloseTo(await headYawWithCameraAt(tab, -45), 1);
    });

    it.each([
      ["a model that is cut short", ["cutModel"], /^“cut\.pmx” cannot be read as a model/],
      ["a good model with a broken motion", ["folder", "cutMotion"], /^“cut &amp; run\.vmd” cannot be read/],
      ["a good motion with a broken model", ["motion", "cutModel"], /^“cut\.pmx” cannot be read/],
      ["a camera's motion", ["cameraMotion"], /^“camera\.vmd” moves no bone/],
      ["a text file", ["text"], /no model .* or motion/],
    ])("says what is wrong with %s, and leaves the scene as it was", async (_, dropped, message) => {
      await seek(tab, 100);
      const before = await contents(tab);
      await tab.drop(...dropped.map((name) => files[name]));
      expect(await tab.text("#notice")).toMatch(message);
      expect(await contents(tab)).toEqual(before);
    });

    it("replaces the dance with a dropped motion, and leaves physics switched off", async () => {
      const before = await contents(tab);
      await tab.switch("Physics").uncheck();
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
      expect(await tab.text("#model-name")).toBe(basename(files.model));
      expect(await tab.text("#notice")).toMatch(/came without its texture .*からだ\.bmp/);
    });

    it.each([
      ["a dropped folder", () => tab.drop(files.folder)],
      ["a picked folder", () => tab.pick("Open folder", files.folder)],
      ["a dropped BPMX file", () => tab.drop(files.bpmx)],
    ])("replaces the model with that of %s, which has its texture and dances without a head", async (_, open) => {
      const before = await contents(tab);
      await open();
      expect(await tab.text("#notice")).toBe("");
      const after = await contents(tab);
      expect(after).toMatchObject({ models: 1, skeletons: [1] });
      expect(after.meshes).not.toEqual(before.meshes);
      expect(after.meshes).toHaveLength(before.meshes.length);

      const material = () => demo.show.dancer.model.mesh.metadata.materials[0].diffuseTexture.getSize();
      expect(await tab.page.evaluate(material)).toMatchObject({ width: TEXTURE_SIZE[0], height: TEXTURE_SIZE[1] });
      await tab.step(SLIDE.frames);
      await tab.render();
      expect((await tab.boneMatrix("センター"))[12]).toBeCloseTo(SLIDE.distance / 2);
      expect(await tab.switch("Gaze").isDisabled()).toBe(true);
      expect(await tab.switch("Cloth").isDisabled()).toBe(true);
    });

    it("takes the mode from ?threading=, and says so if it cannot be had", async () => {
      const other = mode === "shared" ? "transfer" : "shared";
      await tab.visit(`${server.url}?threading=${other}`);
      if (other === "shared") expect(await tab.text("#notice")).toMatch(/"shared" cannot be used.*Cross-Origin-/);
      else expect(await tab.text("#threading [aria-current]")).toBe(other);
    });
  });
});
