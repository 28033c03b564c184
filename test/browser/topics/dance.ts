import { beforeAll, expect, it } from "vitest";
import { DANCE_FRAMES } from "../../../scenes/index.js";
import { SLOWLY, capeSwing, frameTime, hairBend, headYawWithCameraAt, seek } from "../readings.js";

/** The dance, and the controls of its playback, physics, cloth and gaze. The first test takes over the clock. */
export function testDance(visit) {
  let tab;
  beforeAll(() => void ({ tab } = visit));

  it("dances by itself, with hair that the worker moves", async () => {
    await expect.poll(() => frameTime(tab), SLOWLY).toBeGreaterThan(0);
    await expect.poll(() => hairBend(tab), SLOWLY).toBeGreaterThan(5);
    await expect.poll(async () => Number(await tab.text("#main-time")), SLOWLY).toBeGreaterThan(0);
    await expect.poll(async () => Number(await tab.text("#worker-time")), SLOWLY).toBeGreaterThan(0);
    await tab.takeClock();
  });

  it("holds the hair and the cape still while physics is switched off", async () => {
    const bends = async () => {
      await seek(tab, 60);
      const samples = [];
      for (let i = 0; i < 6; i++) samples.push(await tab.step(20).then(() => hairBend(tab)));
      return samples;
    };
    await tab.setSwitch("Physics", false);
    expect(Math.max(...(await bends()))).toBeLessThan(0.1);
    expect(await capeSwing(tab)).toBeLessThan(0.001);
    await tab.setSwitch("Physics", true);
    const swinging = await bends();
    expect(Math.max(...swinging) - Math.min(...swinging)).toBeGreaterThan(5);
  });

  it("swings the cape, and fades it to its skinned pose when she is shown as rigged", async () => {
    expect(await (await tab.control("radio", "Cloth", "Look")).isChecked()).toBe(true);
    expect(await capeSwing(tab)).toBeGreaterThan(0.5);
    await tab.choose("Look", "As rigged");
    await tab.step(5);
    expect(await capeSwing(tab)).toBeGreaterThan(0.2);
    await tab.step(30);
    expect(await capeSwing(tab)).toBeLessThan(0.001);
    await tab.choose("Look", "Cloth");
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
}
