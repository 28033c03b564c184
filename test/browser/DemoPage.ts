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

  async text(selector) {
    return (await this.page.locator(selector).textContent()).trim();
  }

  /** A control, once the tab that holds it is in front. */
  async control(role, name, group) {
    const scope = group ? this.page.getByLabel(group, { exact: true }) : this.page;
    const control = scope.getByRole(role, { name, exact: true, includeHidden: true });
    await control.evaluate((element) => {
      document.querySelector(`#tabs [value=${element.closest("section").id}]`).click();
      element.closest("details")?.setAttribute("open", "");
    });
    return control;
  }

  async setSwitch(name, checked) {
    await (await this.control("switch", name)).setChecked(checked);
  }

  async choose(group, name) {
    await (await this.control("radio", name, group)).check();
    await this.#settled();
  }

  /** Chooses a file in the menu of a model, motion, face, camera or music. */
  async select(slot, label) {
    await this.page.locator(`#${slot}-menu`).selectOption({ label }, { force: true });
    await this.#settled();
  }

  async setDancers(count) {
    await (await this.control("slider", "Dancers")).fill(`${count}`);
    await this.#settled();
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
      // Bullet reads the time from here.
      demo.engine.getDeltaTime = () => 1000 / 60;
    });
  }

  /** Runs frames of 60 Hz. */
  step(frames) {
    return this.page.evaluate(async (frames) => {
      for (let frame = 0; frame < frames; frame++) {
        if (demo.show.runtime === demo.runtime) await demo.runtime.stepAsync(1000 / 60);
        else await demo.meter.run(demo.show.runner, 1000 / 60);
      }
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

  /** Where one of the first dancer's bodies is in the scene, and on the page. */
  locate(name) {
    return this.page.evaluate((name) => {
      const { position } = demo.runtime.models[0].getBody(name);
      const Vector3 = demo.camera.position.constructor;
      const point = new Vector3(position.x, position.y, position.z);
      const { x, y } = Vector3.TransformCoordinates(point, demo.camera.getTransformationMatrix());
      const { width, height } = document.querySelector("#view").getBoundingClientRect();
      return { position, x: ((1 + x) * width) / 2, y: ((1 - y) * height) / 2 };
    }, name);
  }

  /** Presses, moves and lifts the mouse or a finger. */
  async pointer(kind) {
    const { mouse } = this.page;
    if (kind === "the mouse")
      return {
        down: (x, y) => mouse.move(x, y).then(() => mouse.down()),
        move: (x, y) => mouse.move(x, y, { steps: 2 }),
        up: () => mouse.up(),
      };
    const session = await this.page.context().newCDPSession(this.page);
    const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
    return {
      down: (x, y) => touch("touchStart", { x, y }),
      move: (x, y) => touch("touchMove", { x, y }),
      up: () => touch("touchEnd"),
    };
  }

  /** A bone's sixteen floats, in model space. */
  boneMatrix(name, dancer = 0) {
    return this.page.evaluate(
      ([name, i]) => [...demo.show.runtime.models[i].runtimeBones.find((bone) => bone.name === name).worldMatrix],
      [name, dancer],
    );
  }

  #settled() {
    return this.page.locator("#notice:not([data-kind=busy])").waitFor({ state: "attached" });
  }
}
