import { describe, expect, it } from "vitest";
import { scriptRuntime, startDancer } from "../../scenes/harness/runtimes.js";
import { bust, at, setUp } from "./support.js";
import { writePmx } from "../../scenes/index.js";
import { Gaze } from "../../src/entries/index.js";

describe("when an option is invalid", () => {
  it.each([
    [{ weight: 1.5 }, /weight must be .* from 0 to 1, not 1.5/],
    [{ weight: "1" }, /weight must be .* not "1"/],
    [{ smoothing: -1 }, /smoothing .*milliseconds.* not -1/],
    [{ fadeTime: NaN }, /fadeTime .* not NaN/],
    [{ releaseAngle: 100 }, /releaseAngle .*radians.* not 100/],
    [{ limits: { head: { yaw: 75 } } }, /limits\.head\.yaw .*radians.* not 75/],
    [{ limits: { neck: {} } }, /limits cannot hold "neck".*upperBody, head, eyes/],
    [{ limits: { eyes: 0.2 } }, /limits\.eyes must be an object/],
    [{ shares: { neck: -0.1 } }, /shares\.neck/],
    [{ saccades: "yes" }, /saccades must be true or false/],
    [{ blinks: 1 }, /blinks must be/],
    [{ blinks: "<wink>" }, /morph "\\u003cwink\\u003e", which the model does not have\. It has none/],
    [{ seed: 0.5 }, /seed must be an integer/],
    [{ bones: { neck: "nape" } }, /bones\.neck .* not "nape"\. It has .*"首", "頭"/],
    [{ bones: { head: null } }, /bones\.head .* not null/],
    [{ bones: { head: "" } }, /bones\.head/],
    [{ bones: { leftEye: "頭" } }, /bones\.head and bones\.leftEye cannot both be "頭"/],
    [{ target: "mouse" }, /target must be/],
    [{ smooth: 60 }, /options cannot hold "smooth"/],
  ])("refuses %o, and leaves the model alone", async (options, message) => {
    const s = await setUp();
    expect(() => s.gaze({ target: at(30), ...options })).toThrow(message);
    s.run(200);
    expect(s.angles("頭").yaw).toBeCloseTo(0, 5);
  });

  it("refuses another model's bone", async () => {
    const [s, other] = [await setUp(), await setUp()];
    expect(() => s.gaze({ bones: { head: other.bone("頭") } })).toThrow(/one of the model's runtimeBones/);
  });

  it("keeps the weight that it had", async () => {
    const gaze = (await setUp()).gaze({ weight: 0.3 });
    expect(() => (gaze.weight = NaN)).toThrow(RangeError);
    expect(gaze.weight).toBe(0.3);
  });
});

describe("when the model is unfit", () => {
  it("refuses a mesh, nothing, and a model of babylon-mmd's runtime", async () => {
    const { model, mesh } = await startDancer(scriptRuntime, { model: writePmx({ bones: bust() }) });
    for (const wrong of [mesh, undefined, model]) expect(() => new Gaze(wrong)).toThrow(/model from MmdWorkerRuntime/);
  });

  it("refuses a destroyed one, whose earlier gaze can still be disposed", async () => {
    const s = await setUp();
    const gaze = s.gaze({});
    s.runtime.destroyMmdModel(s.model);
    expect(() => s.gaze({})).toThrow(/destroyed/);
    expect(() => gaze.dispose()).not.toThrow();
  });
});

describe("after dispose", () => {
  it("refuses changes, and allows a second dispose", async () => {
    const gaze = (await setUp()).gaze({});
    expect(gaze.isDisposed).toBe(false);
    gaze.dispose();
    gaze.dispose();
    expect(gaze.isDisposed).toBe(true);
    expect(() => (gaze.target = at(0))).toThrow(/disposed/);
    expect(() => (gaze.weight = 0)).toThrow(/disposed/);
  });
});
