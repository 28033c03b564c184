// The examples, as `npm run demo` serves them. With YUREMONO_PICTURES set to a folder, it keeps screenshots there.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { chromiumPath, launchChromium } from "../../scenes/harness/chromium.js";
import { serveSource } from "./servers.js";

const PICTURES = process.env.YUREMONO_PICTURES;
const SIZE = PICTURES ? 480 : 240;

/** Added to an example's module, since an example shows nothing of itself to the page. */
const PROBE = `
  const place = (name) => model.runtimeBones.find((bone) => bone.name === name).worldMatrix.slice(12, 15);
  const facing = (name) => model.runtimeBones.find((bone) => bone.name === name).worldMatrix.slice(8, 11).map((v) => -v);
  /** Takes the render loop over, and draws only the last of some frames of 60 Hz. */
  const run = async (count) => {
    engine.stopRenderLoop();
    runtime.unregister();
    for (let frame = 0; frame < count; frame++) await runtime.stepAsync(1000 / 60);
    await scene.whenReadyAsync();
    scene.render();
  };
  globalThis.app = { scene, runtime, model, place, facing, run };`;

/** The same for the example of three.js. `pixels` counts those that differ from the first, in a box of the view. */
const THREE_PROBE = `
  const facing = (name) => mesh.skeleton.getBoneByName(name).matrixWorld.elements.slice(8, 11);
  const run = async (count) => {
    renderer.setAnimationLoop(null);
    for (let frame = 0; frame < count; frame++) await runtime.stepAsync(1000 / 60);
    renderer.render(scene, camera);
  };
  const pixels = (left, bottom, width, height) => {
    const gl = renderer.getContext();
    const box = [left, bottom, width, height].map((share) => Math.round(share * gl.drawingBufferWidth));
    const colours = new Uint32Array(box[2] * box[3]);
    renderer.render(scene, camera);
    gl.readPixels(...box, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(colours.buffer));
    return colours.filter((colour) => colour !== colours[0]).length;
  };
  globalThis.app = { runtime, model, facing, run, pixels };`;

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let scratch, browser, server;

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "yuremono-examples-"));
    [browser, server] = await Promise.all([launchChromium(), serveSource(scratch)]);
  });

  afterAll(async () => {
    await browser?.close();
    await server?.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  async function open(name, probe = PROBE) {
    const page = await browser.newPage({ viewport: { width: SIZE, height: SIZE } });
    const errors = [];
    page.setDefaultTimeout(200_000);
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.route(`**/examples/${name}.ts`, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `${await response.text()}\n${probe}` });
    });
    await page.goto(`${server.url}examples/${name}`);
    await page.waitForFunction(() => globalThis.app);
    const picture = (title) => page.screenshot({ path: PICTURES && join(PICTURES, `${name}-${title}.png`) });
    return { page, picture, run: (frames) => page.evaluate((count) => app.run(count), frames) };
  }

  it("the smallest app dances, and looks at the camera", { timeout: 300_000 }, async () => {
    const { page, picture, run } = await open("minimal");
    await page.waitForFunction(() => app.runtime.statistics.frames > 2);
    await run(30);
    const before = await picture("first");
    await run(60);
    expect((await picture("second")).equals(before)).toBe(false);
    expect(await page.evaluate(() => app.facing("頭")[2])).toBeLessThan(-0.95);
  });

  it("the companion follows the pointer, nods at a pat, and waves and talks", { timeout: 300_000 }, async () => {
    const { page, picture, run } = await open("companion");
    const read = (what, name) => page.evaluate(([what, name]) => [...app[what](name)], [what, name]);
    const weightOf = (name) => page.evaluate((name) => app.model.morph.getMorphWeight(name), name);
    await page.mouse.move(0.05 * SIZE, 0.3 * SIZE);
    await run(60);
    await picture("idle");
    expect((await read("facing", "頭"))[0]).toBeLessThan(-0.2);

    await page.mouse.click(0.5 * SIZE, 0.22 * SIZE);
    await page.waitForFunction(() => app.model.clips.length === 3);
    await run(24);
    await picture("pat");
    expect(await weightOf("笑い")).toBe(1);
    await run(90);
    expect(await weightOf("笑い")).toBe(0);

    const [, low] = await read("place", "左手首");
    await page.mouse.click(0.95 * SIZE, 0.5 * SIZE);
    await page.waitForFunction(() => app.model.clips.length === 3);
    // The voice keeps to the clock on the wall.
    await page.waitForFunction(
      () => (
        app.runtime.beforePhysics(4),
        app.runtime.afterPhysics(),
        [..."あいうお"].some((name) => app.model.morph.getMorphWeight(name) > 0.3)
      ),
      undefined,
      { polling: 5 },
    );
    await run(30);
    await picture("wave");
    expect((await read("place", "左手首"))[1]).toBeGreaterThan(low + 3);
    await run(150);
    await picture("after");
    expect((await read("place", "左手首"))[1]).toBeCloseTo(low, 0);
  });

  it(
    "the three.js app dances in a worker, follows the pointer, and draws its cloth",
    { timeout: 300_000 },
    async () => {
      const { page, picture, run } = await open("three", THREE_PROBE);
      await page.waitForFunction(() => app.runtime.statistics.frames > 2);
      expect(await page.evaluate(() => app.runtime.threading)).toBe("shared");
      await run(0);
      await page.evaluate(() => void app.model.mixer.setTime(0));
      for (const side of [-1, 1]) {
        await page.mouse.move((0.5 + 0.45 * side) * SIZE, 0.2 * SIZE);
        await run(45);
        await picture(side < 0 ? "left" : "right");
        expect(side * (await page.evaluate(() => app.facing("頭")[0]))).toBeGreaterThan(0.2);
      }
      // With its bodies switched off, the skirt can be blown aside only as cloth.
      const beside = () => page.evaluate(() => app.pixels(0.68, 0.38, 0.14, 0.18));
      await page.evaluate(() => ((app.model.mixer.timeScale = 0), app.model.rigidBodyStates.fill(0)));
      await run(30);
      expect(await beside()).toBe(0);
      await page.evaluate(() => (app.runtime.physics.wind = { velocity: { x: 150, y: 60, z: 0 } }));
      await run(30);
      await picture("wind");
      expect(await beside()).toBeGreaterThan(SIZE / 4);
    },
  );

  it(
    "the editor shows a frame alike from any side, and exports those very pictures",
    { timeout: 300_000 },
    async () => {
      const { page, picture } = await open("editor");
      const show = async (frame) => {
        await page.evaluate(
          () => ((globalThis.isDrawn = false), void app.scene.onAfterRenderObservable.addOnce(() => (isDrawn = true))),
        );
        await page.getByLabel("Frame").fill(`${frame}`);
        await page.waitForFunction(() => isDrawn);
        return page.evaluate(() => document.querySelector("canvas").toDataURL());
      };
      const [early, late] = [await show(4), await show(200)];
      await picture("200");
      expect([late === early, (await show(4)) === early]).toEqual([false, true]);

      const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export").click()]);
      const entries = await new ZipReader(new Uint8ArrayReader(readFileSync(await download.path()))).getEntries();
      expect(entries.map(({ filename }) => filename)).toEqual([0, 1, 2, 3, 4].map((frame) => `000${frame}.png`));
      expect(early.endsWith(Buffer.from(await entries[4].getData(new Uint8ArrayWriter())).toString("base64"))).toBe(
        true,
      );
    },
  );
});

it("the companion takes under 100 lines", () => {
  expect(readFileSync(new URL("../../examples/companion.ts", import.meta.url), "utf8").split("\n").length).toBeLessThan(
    100,
  );
});
