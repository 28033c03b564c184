import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { writeVmd } from "../../scenes/index.js";
import { Gaze } from "../../src/entries/index.js";
import { InlineTransport } from "../../src/solver/transport/InlineTransport.js";
import { expectNear } from "../support/near.js";
import { LENGTH, TOP, banner, skirt } from "./rigs.js";
import { THICKNESS, distanceFrom, farthest, fitting, gaps, nearest } from "./support.js";

const GALE = new Vector3(0, 0, 60);

describe("when gaze turns the head", () => {
  it("a veil follows in the same frame, and comes to hang where the head now has it", async () => {
    const def = banner({ bones: [{ name: "頭", parent: "bar", position: [0, TOP, 0] }], skin: () => "頭" });
    const { model, wear, run, shown, skinned, rest } = await fitting(def);
    wear({ maxDistance: ({ y }) => (y > TOP - 1.1 ? 0 : Infinity) });
    new Gaze(model, { target: new Vector3(100, TOP, -100), saccades: false });
    const isHeld = (_, i) => rest[i].y > TOP - 1.1;
    run(240, () => expect(farthest(shown().filter(isHeld), skinned().filter(isHeld))).toBeLessThan(0.02));
    expect(farthest(skinned(), rest)).toBeGreaterThan(1);
    expect(farthest(shown(), skinned())).toBeLessThan(0.15);
  });
});

describe("limits against the skinned pose", () => {
  it("maxDistance holds each vertex at its own distance", async () => {
    const limit = ({ y }) => 0.2 * (TOP - y);
    const { wear, run, shown, skinned, rest, turn } = await fitting(banner());
    wear({ maxDistance: limit, windVelocity: GALE });
    turn("bar", 0.3);
    run(90);
    expectNear(gaps(shown(), skinned()), rest.map(limit), 0.01);
  });

  it("maxDistance holds on screen in every frame of a fast motion at 30 Hz", async () => {
    const { wear, run, shown, skinned, turn, clock } = await fitting(banner());
    wear({ maxDistance: 0.3 });
    clock.deltaTime = 1000 / 30;
    run(40, (frame) => {
      expect(farthest(shown(), skinned())).toBeLessThan(0.3001);
      turn("bar", 0.5 * Math.sin(frame / 2));
    });
  });

  it("backstop stops each vertex behind the skin, and none in front", async () => {
    const limit = ({ y }) => 0.1 * (TOP - y);
    const { wear, run, shown, rest, hem } = await fitting(banner());
    const garment = wear({ backstop: limit, windVelocity: GALE });
    run(90);
    expectNear(
      shown().map(({ z }) => z),
      rest.map(limit),
      0.01,
    );
    garment.windVelocity = GALE.negate();
    run(90);
    expect(hem().z).toBeLessThan(-2);
  });
});

describe("weight", () => {
  it("is skinning at 0, and fades in a straight line to the cloth", async () => {
    const blend = (v) => [
      ["bar", 1 - v],
      ["root", v],
    ];
    const poses = [];
    for (const weight of [0, 0.25, 1]) {
      const { wear, run, turn, shown, skinned } = await fitting(banner({ skin: blend }));
      const garment = wear({ windVelocity: GALE });
      run(30, (frame) => turn("bar", 0, frame / 50));
      garment.weight = weight;
      run();
      poses.push(shown());
      if (weight > 0) continue;
      expect(farthest(shown(), skinned())).toBeLessThan(1e-5);
      const unit = (normals) => normals.map((normal) => normal.normalize());
      expect(farthest(unit(shown("normal")), unit(skinned("normal")))).toBeLessThan(1e-5);
    }
    const [skin, quarter, cloth] = poses;
    expect(farthest(skin, cloth)).toBeGreaterThan(2);
    const between = skin.map((point, i) => Vector3.Lerp(point, cloth[i], 0.25));
    expect(farthest(quarter, between)).toBeLessThan(1e-5);
  });
});

describe("normals", () => {
  it("turn with the cloth", async () => {
    const { wear, run, shown, runtime, rest } = await fitting(banner());
    runtime.physics.setGravity(new Vector3(0, -70, 70));
    wear({ fabric: { damping: 8 } });
    run(180);
    for (const normal of shown("normal").filter((_, i) => rest[i].y < TOP))
      expectNear(normal, [0, -Math.SQRT1_2, -Math.SQRT1_2], 0.03);
  });
});

describe("when the root moves", () => {
  async function swing(rootMotion, move) {
    const { wear, run, mesh, shown } = await fitting(banner());
    wear({ rootMotion });
    run(120);
    const rest = shown();
    let most = 0;
    run(32, (frame) => {
      move(mesh, frame);
      most = Math.max(most, farthest(shown(), rest));
    });
    return most;
  }

  it.each([
    ["to and fro", (mesh, frame, size = 1) => (mesh.position.z = size * (1 - Math.cos(frame / 5)))],
    ["round", (mesh, frame, size = 1) => (mesh.rotation.y = (size * (1 - Math.cos(frame / 5))) / 2)],
  ])("%s, rootMotion sets how much the cloth feels", async (_, move) => {
    const [none, half, all] = [await swing(0, move), await swing(0.5, move), await swing(1, move)];
    expect(none).toBeLessThan(0.02);
    expect(all).toBeGreaterThan(1);
    expect(half).toBeLessThan(0.9 * all);
    expect(half).toBeCloseTo(await swing(1, (mesh, frame) => move(mesh, frame, 0.5)), 1);
  });

  it.each([30, 5000])("by a teleport of %i units, the cloth feels nothing", async (distance) => {
    const teleport = (mesh, frame) => frame === 20 && (mesh.position.set(distance, 7, 0), (mesh.rotation.y = 2));
    expect(await swing(1, teleport)).toBeLessThan(0.02);
  });
});

describe.each([
  [0.08, 0.08],
  [10, 10],
  [-2, 2],
])("on a turned and raised root with a scale of %f", (scaleX, scale) => {
  const arrange = (mesh) => {
    mesh.scaling.set(scaleX, scale, scale);
    mesh.position.set(3, 5, -4);
    mesh.rotation.y = 1;
  };

  it.each(["before", "after"])("set %s loading, wind and ground are those of the scene", async (when) => {
    const plain = await fitting(banner());
    const placed = await fitting(banner(), when === "before" ? { arrange } : {});
    arrange(placed.mesh);
    const windVelocity = new Vector3(3, 0, 20);
    const ground = TOP - LENGTH + 2;
    // Free of flutter, the two come to rest in the same place.
    const fabric = { damping: 10 };
    const garments = [plain.wear({ windVelocity, fabric })];
    const inScene = Vector3.TransformNormal(windVelocity, placed.mesh.computeWorldMatrix(true));
    garments.push(placed.wear({ windVelocity: inScene, fabric }));
    for (const { run } of [plain, placed]) run(90);
    garments[0].groundHeight = ground;
    garments[1].groundHeight = 5 + scale * ground;
    for (const { run } of [plain, placed]) run(90);
    expect(plain.hem().z).toBeGreaterThan(1);
    expect(Math.min(...placed.shown().map(({ y }) => y))).toBeCloseTo(ground + THICKNESS, 3);
    expect(farthest(placed.shown(), plain.shown())).toBeLessThan(0.1);
  });
});

describe("a skirt in a dance", () => {
  const rotation = (pitch, yaw) => Quaternion.RotationYawPitchRoll(yaw, pitch, 0).asArray();
  const motion = writeVmd({
    boneKeys: Array.from({ length: 300 }, (_, frame) => [
      { bone: "hips", frame, position: [2 * Math.sin(frame / 6), 0, frame / 5], rotation: rotation(0, frame / 20) },
      { bone: "leg", frame, rotation: rotation(0.6 * Math.sin(frame / 4), 0) },
    ]).flat(),
  });

  /** Runs frames, in all of which the skirt must be whole, hang down and be clear of the leg. */
  function expectUnharmed({ run, stretch, shown, model, mesh, hem }, frames, before = () => undefined) {
    for (let frame = 0; frame < frames; frame++) {
      before(frame);
      run();
      expect(stretch(), `stretch in frame ${frame}`).toBeLessThan(1.5);
      expect(hem().y).toBeLessThan(TOP - 4);
      expect(nearest(shown(), distanceFrom(model, mesh.metadata.rigidBodies[0]))).toBeGreaterThan(0);
    }
  }

  async function dancing() {
    const dancer = await fitting(skirt({ columns: 20, rows: 8 }), { motion });
    dancer.wear();
    return dancer;
  }

  it.each([
    ["a few frames on", 34],
    ["a second back", 2],
    ["far on", 250],
  ])("is unharmed by a seek %s", async (_, frame) => {
    const dancer = await dancing();
    dancer.run(60);
    await dancer.runtime.seekAnimation(frame, true);
    // Until a reset's results are in, the last shape is pushed off the leg in its new place, which may stretch it.
    dancer.run(2, () => expect(dancer.stretch()).toBeLessThan(2.5));
    expectUnharmed(dancer, 40);
  });

  /** Returns the function to call before each frame, which lets a result through only in every `period`th. */
  function delayResults(period) {
    const { receive } = InlineTransport.prototype;
    let isLate = false;
    const spy = vi.spyOn(InlineTransport.prototype, "receive").mockImplementation(function () {
      return isLate ? undefined : receive.call(this);
    });
    onTestFinished(() => spy.mockRestore());
    return (frame) => (isLate = frame % period !== 0);
  }

  it("is unharmed by results that come in every other frame", async () => {
    const dancer = await dancing();
    dancer.run(30);
    expectUnharmed(dancer, 90, delayResults(2));
  });

  it("shows the same while results are late, whether or not a second batch has gone to the solver", async () => {
    const pictures = [];
    for (const hasRoom of [false, true]) {
      const { run, shown } = await dancing();
      run(30);
      const receive = vi.spyOn(InlineTransport.prototype, "receive").mockReturnValue(undefined);
      const room = vi.spyOn(InlineTransport.prototype, "hasRoomFor").mockReturnValue(false);
      room.mockReturnValueOnce(hasRoom);
      run(4);
      pictures.push(shown().map((point) => point.asArray()));
      for (const spy of [receive, room]) spy.mockRestore();
    }
    expect(pictures[1]).toEqual(pictures[0]);
  });

  /** Also returns the hem's highest point while results are late. */
  async function afterLateResults(period) {
    const dancer = await dancing();
    const { run, hem, shown, model, mesh } = dancer;
    run(30);
    const beforeFrame = delayResults(period);
    let highest = -Infinity;
    run(90, (frame) => {
      beforeFrame(frame);
      highest = Math.max(highest, hem().y);
      expect(nearest(shown(), distanceFrom(model, mesh.metadata.rigidBodies[0]))).toBeGreaterThan(0);
    });
    return { ...dancer, highest };
  }

  // Meanwhile the leg can show through, and stretch the edges that span it.
  it.each([6, 30])(
    "stays outside the leg while results come every %i frames, and is unharmed after",
    async (period) => {
      const dancer = await afterLateResults(period);
      dancer.run(60);
      expectUnharmed(dancer, 60);
    },
  );

  it.each([6, 30])("hangs down while results come every %i frames", async (period) => {
    expect((await afterLateResults(period)).highest).toBeLessThan(TOP - 4);
  });

  it.each([30, 144])("moves at %i Hz as it does at 60", async (rate) => {
    const [usual, other] = [await dancing(), await dancing()];
    other.clock.deltaTime = 1000 / rate;
    for (let sixth = 0; sixth < 9; sixth++) {
      usual.run(10);
      expectUnharmed(other, rate / 6);
      // Later, the leg's blows part even two runs at 60 Hz that differ by 1% in thickness.
      if (sixth < 5) expect(Vector3.Distance(usual.hem(), other.hem())).toBeLessThan(0.4);
    }
  });
});

describe("at 144 Hz on a root that moves steadily", () => {
  it("the cloth does not shake", async () => {
    const { wear, run, clock, mesh, hem } = await fitting(banner());
    wear({ fabric: { damping: 5 } });
    clock.deltaTime = 1000 / 144;
    const move = () => (mesh.position.z += 0.1);
    run(600, move);
    const settled = hem();
    run(24, () => (move(), expect(Vector3.Distance(hem(), settled)).toBeLessThan(0.005)));
  });
});
