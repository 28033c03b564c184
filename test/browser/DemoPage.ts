/** Long enough (ms) for a loaded machine to compile shaders in software. */
const PATIENCE = 100_000;

/** The demo in a browser tab. Its functions that mention `demo` run in the page. */
export class DemoPage {
  /** Uncaught errors, console errors and failed requests. */
  errors = [];

  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  static async open(browser, url, options = {}) {
    const tab = new DemoPage(await browser.newPage({ viewport: { width: 360, height: 420 }, ...options }));
    await tab.visit(url);
    return tab;
  }

  /** Resolves once the demo has started, or has said why it cannot. */
  async visit(url) {
    await this.page.goto(url);
    await this.#settled();
  }

  text(selector) {
    return this.page.locator(selector).textContent();
  }

  switch(name) {
    return this.page.getByRole("switch", { name });
  }

  /** Drops files and folders from the disk, as a file manager does, and waits until they are dealt with. */
  async drop(...files) {
    await this.page.evaluate(() => (document.querySelector("#notice").dataset.kind = "busy"));
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 100, y: 100, data });
    await session.detach();
    await this.#settled();
  }

  /** Chooses files or a folder in one of the pickers. */
  async pick(label, paths) {
    await this.page.evaluate(() => (document.querySelector("#notice").dataset.kind = "busy"));
    await this.page.getByLabel(label).setInputFiles(paths);
    await this.#settled();
  }

  /** Stops the live frames. From here on, time passes only in `step`, and the view changes only in `render`. */
  takeClock() {
    return this.page.evaluate(() => {
      demo.engine.stopRenderLoop();
      demo.runtime.unregister(demo.scene);
    });
  }

  /** Runs frames of 60 Hz. */
  step(frames) {
    return this.page.evaluate(async (frames) => {
      for (let frame = 0; frame < frames; frame++) await demo.runtime.stepAsync(1000 / 60);
    }, frames);
  }

  /** Draws the scene once its shaders are ready. */
  render() {
    return this.page.evaluate(async () => {
      demo.scene.render();
      await demo.scene.whenReadyAsync(true);
      await new Promise(requestAnimationFrame);
      demo.scene.render();
    });
  }

  /** Moves the camera round the dancer, by degrees from her front towards +X. */
  orbit(degrees) {
    return this.page.evaluate((degrees) => {
      demo.camera.alpha = ((degrees - 90) * Math.PI) / 180;
      demo.camera.getViewMatrix(true);
    }, degrees);
  }

  /** A bone's sixteen floats, in model space. */
  boneMatrix(name) {
    return this.page.evaluate(
      (name) => [...demo.show.dancer.model.runtimeBones.find((bone) => bone.name === name).worldMatrix],
      name,
    );
  }

  #settled() {
    return this.page.locator("#notice:not([data-kind=busy])").waitFor({ state: "attached" });
  }
}
