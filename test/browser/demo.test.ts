import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { DANCE_FRAMES, characterDef } from "../../bench/scenes/index.js";
import { chromiumPath, launchChromium } from "../../bench/browser/chromium.js";
import { DemoPage } from "./DemoPage.js";
import { MUSIC_SECONDS, SLIDE, TEXTURE_SIZE, writePuppetFiles } from "./puppet.js";
import { serveBuild, serveSource } from "./servers.js";

const DEGREES = 180 / Math.PI;
const CHARACTER = characterDef({ cape: true });
const TAIL = "左テール3";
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

const frameTime = (tab) => tab.page.evaluate(() => demo.show.runtime.currentFrameTime);
const seek = (tab, frame) => tab.page.evaluate((frame) => demo.show.runtime.seekAnimation(frame, true), frame);

const textureSize = (tab) =>
  tab.page.evaluate(() => demo.show.runtime.models[0].mesh.metadata.materials[0].diffuseTexture.getSize());

const contents = (tab) =>
  tab.page.evaluate(() => ({
    names: ["model", "motion"].map((slot) => document.querySelector(`#${slot}-menu`).value),
    models: demo.show.runtime.models.length,
    skeletons: demo.scene.skeletons.map(({ bones }) => bones.length),
    meshes: demo.scene.meshes.map(({ uniqueId }) => uniqueId),
    duration: demo.show.runtime.animationFrameTimeDuration,
    frame: demo.show.runtime.currentFrameTime,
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
    /** For what no host has a bearing on. */
    const itOnce = serve === serveBuild ? it : () => {};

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
      await expect.poll(async () => Number(await tab.text("#main-time")), SLOWLY).toBeGreaterThan(0);
      await expect.poll(async () => Number(await tab.text("#worker-time")), SLOWLY).toBeGreaterThan(0);
      await tab.takeClock();
    });

    it("holds the hair still while physics is switched off", async () => {
      const bends = async () => {
        await seek(tab, 60);
        const samples = [];
        for (let i = 0; i < 6; i++) samples.push(await tab.step(20).then(() => hairBend(tab)));
        return samples;
      };
      await tab.setSwitch("Physics", false);
      expect(Math.max(...(await bends()))).toBeLessThan(0.1);
      await tab.setSwitch("Physics", true);
      const swinging = await bends();
      expect(Math.max(...swinging) - Math.min(...swinging)).toBeGreaterThan(5);
    });

    it("swings the cape, and fades it to its skinned pose when cloth is switched off", async () => {
      expect(await (await tab.control("switch", "Cloth")).isChecked()).toBe(true);
      expect(await capeSwing(tab)).toBeGreaterThan(0.5);
      await tab.setSwitch("Cloth", false);
      await tab.step(5);
      expect(await capeSwing(tab)).toBeGreaterThan(0.2);
      await tab.step(30);
      expect(await capeSwing(tab)).toBeLessThan(0.001);
      await tab.setSwitch("Cloth", true);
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
      await tab.choose("Gaze", "Off");
      expect(await headYawWithCameraAt(tab, 45)).toBeCloseTo(await headYawWithCameraAt(tab, -45), 1);
    });

    itOnce("blows the hair back as the wind is turned up", async () => {
      const wind = await tab.control("slider", "Wind");
      const tipAt = async (speed) => {
        await wind.fill(`${speed}`);
        await tab.step(60);
        return (await tab.locate(TAIL)).position.z;
      };
      expect((await tipAt(8)) - (await tipAt(0))).toBeGreaterThan(1);
    });

    for (const kind of ["the mouse", "a finger"]) {
      itOnce(`lets ${kind} drag the hair while the camera stays, and move the camera from elsewhere`, async () => {
        const joints = () => tab.page.evaluate(() => demo.runtime.models[0].world.joints.length);
        const cameraAngle = () => tab.render().then(() => tab.page.evaluate(() => demo.camera.alpha));
        const pointer = await tab.pointer(kind);
        // It would coast on from one drag into the next.
        await tab.page.evaluate(() => (demo.camera.inertia = 0));
        await tab.orbit(0);
        const [angle, start] = [await cameraAngle(), await tab.locate(TAIL)];
        await pointer.down(start.x, start.y);
        await expect.poll(joints, SLOWLY).toBe(1);
        await pointer.move(start.x + 40, start.y - 10);
        expect(await cameraAngle()).toBe(angle);
        await tab.step(40);
        expect((await tab.locate(TAIL)).position.x - start.position.x).toBeGreaterThan(1.5);
        await pointer.up();
        await expect.poll(joints, SLOWLY).toBe(0);

        await pointer.down(20, 120);
        await tab.step(40);
        await pointer.move(60, 120);
        await pointer.move(80, 120);
        await pointer.up();
        expect(await cameraAngle()).not.toBe(angle);
      });
    }

    itOnce("throws balls that bounce off her, keeps the last eight, and loses them without a floor", async () => {
      const balls = () =>
        tab.page.evaluate(() =>
          demo.scene.meshes.filter(({ name }) => name === "ball").map((m) => m.position.asArray()),
        );
      await tab.page.evaluate(() => {
        const { world } = demo.runtime.models[0];
        globalThis.hits = new Set();
        world.on("contactBegin", ({ a, b }) => [a, b].forEach(({ body }) => hits.add(body.name)));
      });
      const button = await tab.control("button", "Throw");
      await button.evaluate((element) => {
        for (let i = 0; i < 9; i++) element.click();
        for (const actor of demo.runtime.models[0].world.actors) actor.set({ contactEvents: ["begin"] });
      });
      await tab.step(120);
      const hit = await tab.page.evaluate(() => [...hits]);
      expect(hit.filter((name) => name !== "ball" && name !== "ground")).not.toEqual([]);
      expect(await balls()).toHaveLength(8);
      expect(Math.min(...(await balls()).map(([, y]) => y))).toBeCloseTo(1, 1);
      await tab.setSwitch("Floor", false);
      await tab.step(120);
      await tab.render();
      expect(await balls()).toEqual([]);
      await tab.setSwitch("Floor", true);
    });

    itOnce("paints the debug view over her, and takes it away again", async () => {
      const greenPixels = async () => {
        await tab.render();
        return tab.page.evaluate(async () => {
          demo.scene.render();
          const bytes = await demo.engine.readPixels(0, 0, demo.engine.getRenderWidth(), demo.engine.getRenderHeight());
          return bytes.filter((green, i) => i % 4 === 1 && green > Math.max(bytes[i - 1], bytes[i + 1]) + 50).length;
        });
      };
      await tab.setSwitch("Debug view", true);
      expect(await greenPixels()).toBeGreaterThan(100);
      await tab.setSwitch("Debug view", false);
      expect(await greenPixels()).toBe(0);
      await (await tab.control("slider", "Wind")).fill("1");
    });

    itOnce("goes to where the timeline is set", async () => {
      await tab.page.getByRole("slider", { name: "Timeline" }).fill("330");
      expect(await frameTime(tab)).toBe(330);
      expect(await tab.text("#elapsed")).toBe("0:11");
    });

    itOnce("makes cloth of a material that is ticked", async () => {
      const hem = () => tab.page.evaluate(() => [...demo.scene.getMeshByName("skirt").getVerticesData("position")]);
      const skirt = await tab.control("checkbox", "skirt");
      const rest = await hem();
      await skirt.check();
      await tab.step(10);
      expect(await tab.text("[aria-label=Cloth] summary span")).toBe("skirt, cape");
      expect(await hem()).not.toEqual(rest);
      await skirt.uncheck();
      expect(await hem()).toEqual(rest);
    });

    itOnce("lays a motion of morphs alone over the dance", async () => {
      const mouth = () => tab.page.evaluate(() => demo.runtime.models[0].morph.getMorphWeight("あ"));
      const [before, own] = [await contents(tab), await mouth()];
      await tab.drop(files.face);
      expect(await mouth()).toBe(0.75);
      expect(await contents(tab)).toEqual(before);
      await tab.select("face", "The motion's own");
      expect(await mouth()).toBe(own);
    });

    it("hands the same meshes to babylon-mmd at the same frame, plots its time, and takes them back", async () => {
      await tab.step(1);
      const [before, head] = [await contents(tab), await tab.boneMatrix("頭")];
      const samePose = head.map((value) => expect.closeTo(value, 1));
      await tab.choose("Runtime", "babylon-mmd");
      expect(await tab.text("#notice")).toBe("");
      expect(await tab.page.evaluate(() => [demo.runtime.models.length, "wasmInternal" in demo.show.runtime])).toEqual([
        0,
        true,
      ]);
      expect(await contents(tab)).toEqual(before);
      await tab.step(30);
      expect(await tab.boneMatrix("頭")).toEqual(samePose);
      expect(await hairBend(tab)).toBeGreaterThan(1);
      expect(await (await tab.control("switch", "Cloth")).isDisabled()).toBe(true);
      await expect.poll(async () => Number(await tab.text("#bullet-time")), SLOWLY).toBeGreaterThan(0);

      await tab.choose("Runtime", "yuremono");
      await tab.step(30);
      expect(await contents(tab)).toEqual(before);
      expect(await tab.boneMatrix("頭")).toEqual(samePose);
      expect(await capeSwing(tab)).toBeGreaterThan(0.5);
    });

    itOnce("adds a dancer in step with the first, and leaves nothing of her behind", async () => {
      const counts = () =>
        tab.page.evaluate(() => ["meshes", "materials", "textures"].map((list) => demo.scene[list].length));
      const [before, countsBefore] = [await contents(tab), await counts()];
      await tab.setDancers(2);
      await tab.step(2);
      expect(await contents(tab)).toMatchObject({ models: 2, frame: before.frame });
      expect(await tab.boneMatrix("左手首", 1)).toEqual(await tab.boneMatrix("左手首", 0));
      await tab.setDancers(1);
      expect(await contents(tab)).toEqual(before);
      expect(await counts()).toEqual(countsBefore);
    });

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

    it("takes the mode from ?threading=, and says so if it cannot be had", async () => {
      const other = mode === "shared" ? "transfer" : "shared";
      await tab.visit(`${server.url}?threading=${other}`);
      if (other === "shared") expect(await tab.text("#notice")).toMatch(/"shared" cannot be used.*Cross-Origin-/);
      else expect(await tab.text("#threading [aria-current]")).toBe(other);
    });
  });
});
