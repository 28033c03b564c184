import { afterAll, beforeAll, describe } from "vitest";
import { chromiumPath } from "../../scenes/harness/chromium.js";
import { App } from "./App.js";
import { testDrawnMorphs } from "./morphs.js";

describe.skipIf(!chromiumPath)("in Chromium", () => {
  let app;
  beforeAll(async () => (app = await App.install()));
  afterAll(() => app?.remove());
  testDrawnMorphs(() => app);
});
