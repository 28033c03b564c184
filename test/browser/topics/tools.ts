import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { SLOWLY, contents, frameTime } from "../readings.js";

const TAIL = "左テール3";

/** Wind, dragging, balls, the debug view, and the other controls that no host has a bearing on. */
export function testTools(visit) {
  let tab, files;
  beforeAll(() => void ({ tab, files } = visit));

  it("blows the hair back as the wind is turned up", async () => {
    const wind = await tab.control("slider", "Wind");
    const tipAt = async (speed) => {
      await wind.fill(`${speed}`);
      await tab.step(60);
      return (await tab.locate(TAIL)).position.z;
    };
    expect((await tipAt(8)) - (await tipAt(0))).toBeGreaterThan(1);
  });

  it("tunes the part that is chosen, and keeps each part's settings", async () => {
    const settings = () => tab.page.evaluate(() => demo.runtime.models[0].getPart("hair").settings);
    const [part, stiffness] = [await tab.control("combobox", "Part"), await tab.control("slider", "Stiffness")];
    await stiffness.fill("0.8");
    await part.selectOption("skirt");
    expect([await stiffness.inputValue(), (await settings()).stiffness]).toEqual(["0", 0.8]);
    await part.selectOption("hair");
    expect(await stiffness.inputValue()).toBe("0.8");
    await stiffness.fill("0");
    await tab.step(20);
  });

  for (const kind of ["the mouse", "a finger"]) {
    it(`lets ${kind} drag the hair while the camera stays, and move the camera from elsewhere`, async () => {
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

  it("lets the mouse drag the cape, and lets that fall", async () => {
    const rightEdge = () =>
      tab.page.evaluate(() => {
        const cape = demo.scene.getMeshByName("cape");
        cape.skeleton.prepare(true);
        return Math.max(...cape.getPositionData(true).filter((_, i) => i % 3 === 0));
      });
    const pointer = await tab.pointer("the mouse");
    await tab.orbit(180);
    await tab.render();
    await tab.step(60);
    const [before, hips] = [await rightEdge(), await tab.locate("下半身")];
    await pointer.down(hips.x - 15, hips.y + 10);
    await tab.step(5);
    await pointer.move(hips.x - 110, hips.y - 20);
    await tab.render();
    await tab.step(40);
    expect(await rightEdge()).toBeGreaterThan(before + 1.5);
    expect(await tab.page.evaluate(() => demo.runtime.models[0].world.joints)).toEqual([]);
    await pointer.up();
    await tab.step(180);
    expect(await rightEdge()).toBeLessThan(before + 0.7);
    await tab.orbit(0);
  });

  it("throws balls that bounce off her, keeps the last eight, and loses them without a floor", async () => {
    const balls = () =>
      tab.page.evaluate(() => demo.scene.meshes.filter(({ name }) => name === "ball").map((m) => m.position.asArray()));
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

  it("paints the debug view over her, and takes it away again", async () => {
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

  it("goes to where the timeline is set", async () => {
    await tab.page.getByRole("slider", { name: "Timeline" }).fill("330");
    expect(await frameTime(tab)).toBe(330);
    expect(await tab.text("#elapsed")).toBe("0:11");
  });

  describe("on a touch screen", () => {
    let session, finger;
    beforeAll(async () => {
      session = await tab.page.context().newCDPSession(tab.page);
      await session.send("Emulation.setTouchEmulationEnabled", { enabled: true });
      finger = await tab.pointer("a finger");
    });
    afterAll(async () => {
      await session.send("Emulation.setTouchEmulationEnabled", { enabled: false });
      await (await tab.control("slider", "Wind")).fill("1");
    });

    /** Lands at a share of a slider's length, and moves by these pixels. */
    async function swipe(slider, share, right, down) {
      await slider.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const { x, y, width, height } = await slider.boundingBox();
      const start = [x + share * width, y + height / 2];
      await finger.down(...start);
      for (const part of [0.1, 0.5, 1]) await finger.move(start[0] + part * right, start[1] + part * down);
      await finger.up();
    }

    it("moves a slider for a sideways drag and for a tap", async () => {
      const wind = await tab.control("slider", "Wind");
      await swipe(wind, 0.2, 200, 5);
      await expect.poll(() => wind.inputValue(), SLOWLY).toBe("8");
      await swipe(wind, 0.01, 0, 0);
      await expect.poll(() => tab.page.evaluate(() => demo.runtime.physics.wind), SLOWLY).toBeNull();
      await swipe(tab.page.getByRole("slider", { name: "Timeline" }), 0.5, -200, 0);
      await expect.poll(() => frameTime(tab), SLOWLY).toBe(0);
    });

    it.each(["Wind", "Dancers"])("only scrolls when a scroll starts on %s", async (name) => {
      const slider = await tab.control("slider", name);
      const value = await slider.inputValue();
      await slider.evaluate((element) => element.scrollIntoView({ block: "center" }));
      const { y } = await slider.boundingBox();
      await swipe(slider, 0.9, 3, -60);
      await expect.poll(async () => (await slider.boundingBox()).y, SLOWLY).toBeLessThan(y - 20);
      expect(await slider.inputValue()).toBe(value);
    });
  });

  it("makes cloth of a material that is ticked", async () => {
    const hem = () => tab.page.evaluate(() => [...demo.scene.getMeshByName("skirt").getVerticesData("position")]);
    const skirt = await tab.control("checkbox", "skirt", "Materials");
    const rest = await hem();
    await skirt.check();
    await tab.step(10);
    expect(await tab.text("[aria-label=Cloth] summary span")).toBe("skirt, cape");
    expect(await hem()).not.toEqual(rest);
    await skirt.uncheck();
    expect(await hem()).toEqual(rest);
  });

  it("makes cloth of a part in all its materials, in each look, also with one of those ticked", async () => {
    const frill = () => tab.page.evaluate(() => [...demo.scene.getMeshByName("frill").getVerticesData("position")]);
    const [part, material] = [
      await tab.control("checkbox", "skirt", "Parts"),
      await tab.control("checkbox", "frill", "Materials"),
    ];
    const rest = await frill();
    await part.check();
    for (const look of ["No clipping", "Cloth"]) {
      await tab.choose("Look", look);
      await tab.step(10);
      expect(await frill()).not.toEqual(rest);
    }
    await material.check();
    expect(await tab.text("[aria-label=Cloth] > div > small")).toBe("Simulated vertex by vertex");
    await material.uncheck();
    await part.uncheck();
    expect(await frill()).toEqual(rest);
  });

  it("paints what a choice covers while the pointer is on it, and lets that fade", async () => {
    const orangePixels = async () => {
      await tab.render();
      return tab.page.evaluate(async () => {
        demo.scene.render();
        const bytes = await demo.engine.readPixels(0, 0, demo.engine.getRenderWidth(), demo.engine.getRenderHeight());
        return bytes.filter((red, i) => i % 4 === 0 && red > bytes[i + 1] + 60 && red > bytes[i + 2] + 120).length;
      });
    };
    const fadeOut = async () => {
      await tab.page.mouse.move(0, 0);
      await tab.page.evaluate(() => {
        for (let frame = 0; frame < 100; frame++) demo.scene.onBeforeRenderObservable.notifyObservers(demo.scene);
      });
    };
    await fadeOut();
    const plain = await orangePixels();
    await (await tab.control("checkbox", "skirt", "Parts")).hover();
    expect(await orangePixels()).toBeGreaterThan(plain + 100);
    await fadeOut();
    expect(await tab.page.evaluate(() => demo.scene.getMeshByName("highlight"))).toBeNull();
  });

  it("lays a motion of morphs alone over the dance", async () => {
    const mouth = () => tab.page.evaluate(() => demo.runtime.models[0].morph.getMorphWeight("あ"));
    const [before, own] = [await contents(tab), await mouth()];
    await tab.drop(files.face);
    expect(await mouth()).toBe(0.75);
    expect(await contents(tab)).toEqual(before);
    await tab.select("face", "The motion's own");
    expect(await mouth()).toBe(own);
  });
}
