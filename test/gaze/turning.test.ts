import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { DEGREE, NO_EYES, at, bust, holding, largestStep, setUp, turn } from "./support.js";

const near = (value) => expect.closeTo(value, 1);

describe("when the gaze has settled", () => {
  it.each([
    [0, 0],
    [50, 20],
    [-70, -30],
  ])("points head and eyes at a target %d° round and %d° up", async (yaw, pitch) => {
    const s = await setUp();
    s.gaze({ target: at(yaw, pitch) });
    s.run();
    expect(s.angles("頭")).toEqual({ yaw: near(yaw), pitch: near(pitch), roll: near(0) });
    expect(s.miss("左目", at(yaw, pitch))).toBeLessThan(0.01);
    expect(s.miss("右目", at(yaw, pitch))).toBeLessThan(0.01);
  });

  it.each([
    ["turned and scaled", [0.08, 0.08, 0.08]],
    ["stretched", [1, 2, 0.5]],
    ["mirrored", [-1, 1, 1]],
  ])("hits the target from a %s root on a parent that has just moved", async (_, scale) => {
    const s = await setUp();
    const parent = new TransformNode("lift", s.scene);
    s.mesh.parent = parent;
    s.mesh.rotation.set(0.3, 2.9, -0.2);
    s.mesh.scaling.fromArray(scale);
    const target = new Vector3();
    s.gaze({ target, smoothing: 0 });
    s.run();
    parent.position.set(40, 3, -9);
    parent.rotation.y = 1;
    const twin = s.mesh.clone("twin", parent.clone("twin lift", null, true), true);
    Vector3.TransformCoordinatesToRef(at(30, 10, 40), twin.computeWorldMatrix(true), target);
    s.run();
    expect(s.miss("左目", at(30, 10, 40))).toBeLessThan(0.01);
  });

  it("converges the eyes on a near target, and keeps them parallel for a far one", async () => {
    const s = await setUp();
    const gaze = s.gaze({ target: at(0, 0, 4.5) });
    s.run();
    const inwards = Math.atan(0.4 / 4) / DEGREE;
    expect([s.angles("左目").yaw, s.angles("右目").yaw]).toEqual([near(inwards), near(-inwards)]);
    gaze.target = at(0);
    s.run();
    expect([s.angles("左目").yaw, s.angles("右目").yaw]).toEqual([near(0), near(0)]);
  });
});

describe("when the target is out of reach", () => {
  it("stops at the default limits", async () => {
    const s = await setUp();
    const gaze = s.gaze({ target: at(95) });
    s.run();
    expect([s.angles("頭").yaw, s.angles("左目", "頭").yaw]).toEqual([near(75), near(10)]);
    gaze.target = at(0, -60);
    s.run();
    expect([s.angles("頭").pitch, s.angles("左目", "頭").pitch]).toEqual([near(-35), near(-8)]);
  });

  it("stops each part at its own given limit", async () => {
    const s = await setUp();
    const limits = { upperBody: { yaw: 5 * DEGREE }, head: { yaw: 20 * DEGREE }, eyes: { yaw: 3 * DEGREE } };
    s.gaze({ target: at(-80), limits, shares: { upperBody: 0.5 } });
    const yaws = () => [s.angles("上半身").yaw, s.angles("頭", "上半身").yaw, s.angles("右目", "頭").yaw];
    const path = s.run(2000, yaws);
    expect(path.at(-1)).toEqual([near(-5), near(-20), near(-3)]);
    expect(Math.min(...path.map(([, head]) => head))).toBeGreaterThan(-20.01);
  });

  it("measures the limits from the chest that the motion has turned", async () => {
    const s = await setUp({ motion: holding({ 上半身: turn(-40) }) });
    s.gaze({ target: at(50) });
    s.run();
    expect(s.angles("頭").yaw).toEqual(near(35));
  });

  it("does not swing the head as the target passes overhead", async () => {
    const s = await setUp();
    const target = new Vector3(1, 100, -10);
    s.gaze({ target });
    s.run();
    const yaws = s.run(1000, () => ((target.z += 0.3), (target.x = -target.x), s.angles("頭").yaw));
    expect(Math.max(...yaws.map(Math.abs))).toBeLessThan(3);
  });
});

describe("when a turn of 50° is shared", () => {
  it.each([
    [undefined, [0, 20, 30, 0]],
    [{ upperBody: 0.2, neck: 0.3, head: 0.5 }, [10, 15, 25, 0]],
    [{ upperBody: 1, neck: 1, head: 3 }, [10, 10, 30, 0]],
    [{ neck: 0, head: 1 }, [0, 0, 50, 0]],
    [{ neck: 0.4, head: 0.5 }, [0, 20, 25, 5]],
    [{ neck: 0, head: 0 }, [0, 0, 0, 10]],
  ])("as %j, gives upper body, neck, head and eyes %j", async (shares, expected) => {
    const s = await setUp();
    s.gaze({ target: at(50), shares });
    s.run();
    const parts = [["上半身"], ["首", "上半身"], ["頭", "首"], ["両目", "頭"]];
    expect(parts.map((part) => s.angles(...part).yaw)).toEqual(expected.map(near));
  });

  it("gives the head the shares of bones that are left out", async () => {
    const s = await setUp({ bones: bust(NO_EYES) });
    s.gaze({ target: at(50), shares: { upperBody: 0.3 }, bones: { upperBody: null, neck: null } });
    s.run();
    expect([s.angles("首").yaw, s.angles("頭").yaw]).toEqual([near(0), near(50)]);
  });
});

describe("when the target jumps", () => {
  it("gets the eyes there first, and centres them as the head follows", async () => {
    const s = await setUp();
    const gaze = s.gaze({ target: at(0) });
    s.run();
    gaze.target = at(12);
    s.run(67);
    expect(s.miss("左目", at(12))).toBeLessThan(1);
    expect(s.angles("頭").yaw).toBeLessThan(5);
    expect(Math.max(...s.run(1000, () => s.angles("左目").yaw))).toBeLessThan(12.1);
    expect(s.angles("左目", "頭").yaw).toEqual(near(0));
  });

  it("moves the same way at 30 and 144 Hz", async () => {
    const path = async (rate) => {
      const s = await setUp();
      const gaze = s.gaze({ target: at(-20), shares: { upperBody: 0.2 }, smoothing: 150, saccades: true, seed: 3 });
      return [at(-20), at(40, 15), at(35), null].flatMap((target) => {
        gaze.target = target;
        return [1, 2, 3].flatMap(() => {
          s.run(1000 / 6, undefined, 1000 / rate);
          return ["上半身", "頭", ...(target ? ["左目"] : [])].flatMap((name) => Object.values(s.angles(name)));
        });
      });
    };
    const [slow, fast] = [await path(30), await path(144)];
    expect(Math.max(...slow.map((angle, i) => Math.abs(angle - fast[i])))).toBeLessThan(0.1);
    expect(Math.max(...slow)).toBeGreaterThan(30);
  });

  it("takes the head along a critically damped path with the given time constant", async () => {
    const s = await setUp();
    const gaze = s.gaze({ target: at(0), smoothing: 100 });
    s.run();
    gaze.target = at(40);
    s.run(200);
    expect(s.angles("頭").yaw).toEqual(near(40 * (1 - 3 * Math.exp(-2))));
  });
});

describe("when the target goes behind", () => {
  it("lets go beyond 100°, eases back to the motion, and takes hold again only within 85°", async () => {
    const s = await setUp({ motion: holding({ 頭: turn(-10) }) });
    const gaze = s.gaze({});
    const path = [];
    const settled = [95, 105, 95, 88, 80, 95].map((yaw) => {
      gaze.target = at(yaw);
      path.push(...s.run(2000, () => s.angles("頭").yaw));
      return path.at(-1);
    });
    expect(settled).toEqual([75, -10, -10, -10, 75, 75].map(near));
    expect(largestStep(path)).toBeLessThan(6);
  });

  it.each([100, 180])("never snaps while the body spins, with a release angle of %d°", async (release) => {
    const boneKeys = [0, 1, 2, 3, 4].map((i) => ({
      bone: "センター",
      frame: i * 15,
      rotation: turn(i * 90).asArray(),
    }));
    const s = await setUp({ motion: writeVmd({ boneKeys }) });
    s.gaze({ target: at(0), releaseAngle: release * DEGREE });
    const path = s.run(2500, () => s.angles("頭", "上半身").yaw);
    expect(largestStep(path)).toBeLessThan(release === 180 ? 16 : 7);
    // Halfway round, the target is straight behind.
    expect(Math.abs(path[58]) > 70).toBe(release === 180);
  });
});

describe("when the motion moves head and eyes too", () => {
  const motion = holding({ 首: turn(-10), 頭: turn(-20, 0, 15), 両目: turn(-6), 左目: turn(0, 4) });

  it("replaces where they look, and keeps the head's tilt", async () => {
    const s = await setUp({ motion });
    s.gaze({ target: at(40, 10) });
    s.run();
    expect(s.angles("頭")).toEqual({ yaw: near(40), pitch: near(10), roll: near(15) });
    expect(s.miss("左目", at(40, 10))).toBeLessThan(0.01);
  });

  it("goes half of the way at a weight of 0.5", async () => {
    const s = await setUp({ motion: holding({ 頭: turn(-30), 両目: turn(-6) }) });
    s.gaze({ target: at(40), weight: 0.5 });
    s.run();
    expect([s.angles("頭").yaw, s.angles("右目", "頭").yaw]).toEqual([near(5), near((10 - 6) / 2)]);
  });

  it("fades to exactly the motion's pose at a weight of 0", async () => {
    const s = await setUp({ motion });
    const plain = await setUp({ motion });
    plain.run(4000);
    const gaze = s.gaze({ target: at(40), saccades: true });
    s.run();
    gaze.weight = 0;
    const path = s.run(2000, () => s.angles("頭").yaw);
    expect(path[0]).toBeGreaterThan(38);
    expect(path[29]).toBeLessThan(-26);
    expect(largestStep(path)).toBeLessThan(5);
    expect(s.model.worldTransformMatrices).toEqual(plain.model.worldTransformMatrices);
  });

  it("gives the pose back when it is disposed", async () => {
    const s = await setUp({ motion });
    const gaze = s.gaze({ target: at(40) });
    s.run();
    gaze.dispose();
    s.frame();
    expect(s.angles("頭").yaw).toEqual(near(-30));
  });

  it("hits the target through a bone morph and an earlier hook's turn", async () => {
    const morphs = [{ name: "tilt", type: "bone", offsets: [{ bone: "頭", rotation: turn(10, 5, 20).asArray() }] }];
    const s = await setUp({ morphs });
    s.model.morph.setMorphWeight("tilt", 1);
    s.model.addPostSwapHook((pose) => pose.setLocalRotation(s.bone("上半身"), turn(-25, 10)));
    s.gaze({ target: at(30, 10) });
    s.run();
    expect(s.miss("頭", at(30, 10))).toBeLessThan(0.1);
    expect(s.miss("左目", at(30, 10))).toBeLessThan(0.01);
  });
});
