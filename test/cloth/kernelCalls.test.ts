import { expect, it, onTestFinished, vi } from "vitest";
import { banner } from "../garment/rigs.js";
import { fitting } from "../garment/support.js";
import { openWorld, upright } from "./support.js";

/** Counts the calls into each kernel that starts after this. The function returned gives those that an action makes. */
function countCalls() {
  let calls = 0;
  const counted = (value) => (typeof value === "function" ? (...given) => (calls++, value(...given)) : value);
  const { instantiate } = WebAssembly;
  const spy = vi.spyOn(WebAssembly, "instantiate").mockImplementation(async (...given) => {
    const { exports } = await instantiate(...given);
    return { exports: Object.fromEntries(Object.entries(exports).map(([name, value]) => [name, counted(value)])) };
  });
  onTestFinished(() => spy.mockRestore());
  return (action) => {
    calls = 0;
    action();
    return calls;
  };
}

it("a fine cloth takes no more calls into the kernel to make than a coarse one", async () => {
  const callsOf = countCalls();
  const world = await openWorld();
  const [coarse, fine] = [3, 20].map((side) => callsOf(() => world.addCloth(upright(side, side))));
  expect(coarse).toBeGreaterThan(0);
  expect(fine).toBe(coarse);
});

it("a fine garment takes no more calls into the kernel to make than a coarse one", async () => {
  const callsOf = countCalls();
  const dancers = [await fitting(banner({ cells: 2 })), await fitting(banner({ cells: 12 }))];
  const [coarse, fine] = dancers.map(({ wear }) => callsOf(() => wear()));
  expect(coarse).toBeGreaterThan(0);
  expect(fine).toBe(coarse);
});
