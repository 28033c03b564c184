import { beforeAll, expect, it } from "vitest";
import { SLOWLY, capeSwing, contents, hairBend } from "../readings.js";

/** Swapping the runtime, and adding dancers. */
export function testDancers(visit, itOnce) {
  let tab;
  beforeAll(() => void ({ tab } = visit));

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
    expect(await (await tab.control("radio", "Cloth", "Look")).isDisabled()).toBe(true);
    await expect.poll(async () => Number(await tab.text("#bullet-time")), SLOWLY).toBeGreaterThan(0);

    await tab.choose("Runtime", "yuremono");
    await tab.step(30);
    expect(await contents(tab)).toEqual(before);
    expect(await tab.boneMatrix("頭")).toEqual(samePose);
    expect(await capeSwing(tab)).toBeGreaterThan(0.5);
  });

  itOnce("keeps physics off under babylon-mmd, where the switch works too, also against a motion's keys", async () => {
    const bendAfter = async (frames) => {
      await tab.step(frames);
      return hairBend(tab);
    };
    await tab.setSwitch("Physics", false);
    await tab.choose("Runtime", "babylon-mmd");
    expect(await bendAfter(30)).toBeLessThan(0.1);
    await tab.drop(visit.files.hairKeys);
    expect(await bendAfter(30)).toBeLessThan(0.1);
    await tab.setSwitch("Physics", true);
    expect(await bendAfter(30)).toBeGreaterThan(1);
    await tab.choose("Runtime", "yuremono");
    await tab.select("motion", "Yure's dance.vmd");
    await tab.page.getByRole("button", { name: "Pause" }).click();
  });

  itOnce("shows the profiles side by side and in step, and then either alone", async () => {
    const profiles = () =>
      tab.page.evaluate(() => [demo.runtime, demo.show.twin?.runtime].map((runtime) => runtime?.physics.profile));
    const before = await contents(tab);
    await tab.choose("Profile", "both");
    expect(await profiles()).toEqual(["babylon-mmd", "mmd"]);
    await tab.page.evaluate(() => demo.runtime.seekAnimation(100, true).then(() => demo.show.play()));
    const [frames, wrists] = await tab.page.evaluate(() => {
      for (let frame = 0; frame < 10; frame++) demo.runFrame(1000 / 60);
      const runtimes = [demo.runtime, demo.show.twin.runtime];
      const wristOf = ({ models }) => [...models[0].runtimeBones.find(({ name }) => name === "左手首").worldMatrix];
      return [runtimes.map(({ currentFrameTime }) => currentFrameTime), runtimes.map(wristOf)];
    });
    expect(frames).toEqual([expect.closeTo(105), expect.closeTo(105)]);
    expect(wrists[1]).toEqual(wrists[0].map((value) => expect.closeTo(value, 1)));
    await tab.render();
    expect(await tab.page.locator(".profile-label").allTextContents()).toEqual(["babylon-mmd", "mmd"]);
    await tab.page.getByRole("button", { name: "Pause" }).click();

    await tab.choose("Profile", "mmd");
    expect(await profiles()).toEqual(["mmd", undefined]);
    await tab.choose("Profile", "babylon-mmd");
    await tab.page.evaluate((frame) => demo.runtime.seekAnimation(frame, true), before.frame);
    expect(await contents(tab)).toEqual(before);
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
}
