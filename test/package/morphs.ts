// Morphs as they are drawn, for the app's `drawMorphs`. Morph "n" of the model makes the nth pixel of a row white.
import { build, preview } from "vite";
import { afterAll, beforeAll, expect, it } from "vitest";
import { writePmx, writeVmd } from "../../scenes/formats/index.js";
import { launchChromium } from "../../scenes/harness/chromium.js";

/** The pixels of the first mesh, which has vertex morphs. The next pixel is a second mesh, with only a UV morph. */
const LIFTED = 14;
const SCROLLED = LIFTED;
const CORNERS = [0, 1].flatMap((x) => [0, 1].map((y) => [x, y]));
const upTo = (count) => [...Array(count).keys()];

const indicesOf = (square) => [0, 1, 2, 2, 1, 3].map((corner) => 4 * square + corner);
const morphOf = (square, type, move) => ({
  name: String(square),
  type,
  offsets: upTo(4).map((corner) => ({ vertex: 4 * square + corner, move })),
});

/** White squares that wait under the row until they are lifted, and a black one in it that scrolls to white. */
const pmx = writePmx({
  bones: [{ name: "root" }],
  vertices: upTo(LIFTED + 1).flatMap((square) =>
    CORNERS.map(([x, y]) => ({
      position: [square + x, square === SCROLLED ? y : y - 1, 0],
      uv: [square === SCROLLED ? 0.75 : 0.25, 0.5],
    })),
  ),
  materials: [
    { name: "lifted", indices: upTo(LIFTED).flatMap(indicesOf) },
    { name: "scrolled", indices: indicesOf(SCROLLED) },
  ],
  morphs: [...upTo(LIFTED).map((square) => morphOf(square, "vertex", [0, 1, 0])), morphOf(SCROLLED, "uv", [-0.5, 0])],
});

const boneKeys = [0, 900].map((frame) => ({ bone: "root", frame }));
const MOTIONS = {
  "no motion": undefined,
  "a motion without morphs": [...writeVmd({ boneKeys })],
  "a motion that keys one other": [...writeVmd({ boneKeys, morphKeys: [{ morph: "0", frame: 0, weight: 1 }] })],
};

/** Adds morphs, swaps one for another, and takes them away. */
const STEPS = [{ 5: 1 }, { 2: 1, 9: 1 }, { 2: 0, 3: 1 }, { [SCROLLED]: 1 }, { 9: 0 }, { 3: 0, 5: 0, [SCROLLED]: 0 }];

/** Defines the tests, for the app that `getApp` returns once they run, built with this configuration. */
export function testDrawnMorphs(getApp, config = {}) {
  let browser, server, page;
  beforeAll(async () => {
    const app = getApp();
    const output = { outDir: "morphs", minify: false, rolldownOptions: { input: app.path("morphs.html") } };
    await build({ ...config, root: app.root, logLevel: "error", build: output });
    server = await preview({ root: app.root, build: output, preview: { host: "127.0.0.1", port: 0 } });
    browser = await launchChromium();
    page = await browser.newPage();
    await page.goto(`${server.resolvedUrls.local[0]}morphs.html`);
  });
  afterAll(async () => {
    await browser?.close();
    await server?.close();
  });

  /** Expects each frame to show just the morphs that have weight in it, and returns its white pixels. */
  async function expectDrawn(options) {
    const request = { pmx: [...pmx], inTexture: true, setBy: "the app", steps: STEPS, ...options };
    const { frames, modes, errors } = await page.evaluate((request) => globalThis.drawMorphs(request), request);
    const shown = frames.map(({ white }) => white);
    expect(shown).toEqual(frames.map(({ weights }) => [...weights.keys()].filter((morph) => weights[morph] > 0.5)));
    expect({ modes, errors }).toEqual({ modes: [request.inTexture, request.inTexture], errors: 0 });
    return shown;
  }

  const cases = ["a texture", "attributes"].flatMap((storage) => Object.keys(MOTIONS).map((name) => [storage, name]));
  for (const setBy of ["the app", "a pose hook", "a post-swap hook"]) {
    it.each(cases)(`a morph that ${setBy} sets is drawn in that frame, from %s, with %s`, async (storage, name) => {
      const shown = await expectDrawn({ setBy, vmd: MOTIONS[name], inTexture: storage === "a texture" });
      expect(shown[3]).toEqual(expect.arrayContaining([3, 5, 9, SCROLLED]));
    });
  }

  it("a blink is drawn beside the one morph that the motion has made room for", async () => {
    const steps = upTo(80).map(() => ({}));
    const shown = await expectDrawn({ vmd: MOTIONS["a motion that keys one other"], blinks: "7", steps });
    expect(shown).toContainEqual([0, 7]);
  });

  it.each([true, false])("a target whose influence the app sets is drawn too; in a texture: %s", async (inTexture) => {
    const request = { pmx: [...pmx], inTexture, setBy: "influence", steps: [{ 5: 1 }, { 5: 0, 2: 1 }] };
    const { frames } = await page.evaluate((request) => globalThis.drawMorphs(request), request);
    expect(frames.map(({ white }) => white)).toEqual([[5], [2]]);
  });

  it("all of a mesh's morphs are drawn when they are set at once", async () => {
    const steps = [Object.fromEntries(upTo(LIFTED).map((morph) => [morph, 1]))];
    expect(await expectDrawn({ vmd: MOTIONS["a motion that keys one other"], steps })).toEqual([upTo(LIFTED)]);
  });

  it.each(Object.keys(MOTIONS))("a few more morphs need no new shader, as under a frozen material, with %s", (name) =>
    expectDrawn({ vmd: MOTIONS[name], isFrozen: true }),
  );

  it("nor do they beside a motion that uses all its own morphs at once", () => {
    // They come on after the first frame, which ends at the motion's frame 3.
    const keysOf = (morph) => [0, 1].map((weight) => ({ morph: String(morph), frame: 4 + weight, weight }));
    const morphKeys = [0, 1, 4, 6, 7, 8, 10].flatMap(keysOf);
    return expectDrawn({ vmd: [...writeVmd({ boneKeys, morphKeys })], isFrozen: true });
  });
}
