import { Matrix, Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { PIGTAIL, nod } from "./rigs.js";
import { RUNTIMES, boneOf, expectSame, openApp, positionOf } from "./scenario.js";

const PHYSICS = { physics: true };

/** The solvers differ in detail. Hair that falls moves by 2 units or more. */
const LIKE_BULLET = { physics: true, tolerance: 0.1 };

const BALL = { bones: [{ name: "ball", position: [0, 3, 0] }], bodies: [{ bone: "ball", size: [1] }] };
const FLOOR = { bones: [{ name: "floor" }], bodies: [{ bone: "floor", mode: 0, shape: "box", size: [5, 1, 5] }] };

/** The head takes a step at the start, stands until frame 60, and takes another. */
const STEPS = {
  boneKeys: [
    [0, 0],
    [10, 1],
    [60, 1],
    [70, 2],
    [200, 2],
  ].map(([frame, z]) => ({ bone: "head", frame, position: [0, 0, z] })),
};

const isFallen = (model) => positionOf(model, "end").y < 9;

/** A reset then leaves the hair at its animated pose, as MmdRuntime's does, which tells it from no reset. */
function withoutSettling({ runtime }) {
  if ("threading" in runtime) runtime.physics.settlingTime = 0;
}

describe("physics behaves as under MmdRuntime with Bullet", () => {
  it.each([false, true])("with disableOffsetForConstraintFrame %s", (disableOffsetForConstraintFrame) =>
    expectSame(async (app) => {
      const model = await app.dancer(PIGTAIL, nod(), { buildPhysics: { disableOffsetForConstraintFrame } });
      app.render(180);
      for (const name of ["hair", "end"]) app.note(name, positionOf(model, name).asArray());
      expect(isFallen(model)).toBe(true);
    }, LIKE_BULLET),
  );

  it("and disableOffsetForConstraintFrame reaches the solver", async () => {
    const app = await openApp(undefined, PHYSICS);
    const stiff = { ...PIGTAIL, joints: PIGTAIL.joints.map(({ bodyA, bodyB }) => ({ bodyA, bodyB })) };
    const models = [];
    for (const disableOffsetForConstraintFrame of [false, false, true])
      models.push(await app.dancer(stiff, nod(), { buildPhysics: { disableOffsetForConstraintFrame } }));
    app.render(30);
    expect(models[1].worldTransformMatrices).toEqual(models[0].worldTransformMatrices);
    expect(models[2].worldTransformMatrices).not.toEqual(models[0].worldTransformMatrices);
  });

  it.each([5, 50])(
    "with useConstantAnimationDeltaTime, by 16 ms in a frame of %i, which the motion keeps to",
    (length) =>
      expectSame(
        async (app) => {
          withoutSettling(app);
          const ball = { ...BALL, bodies: [{ ...BALL.bodies[0], linearDamping: 0.9999 }] };
          const model = await app.dancer(ball, { boneKeys: [{ bone: "other", frame: 900 }] });
          app.clock.deltaTime = length;
          for (const isConstant of [true, false, true]) {
            app.scene.useConstantAnimationDeltaTime = isConstant;
            // By then it sinks at a steady speed, so the distance tells the time.
            app.render(200);
            const start = positionOf(model, "ball").y;
            app.render(50);
            app.note("share of 10 units", (start - positionOf(model, "ball").y) / 10, app.runtime.currentFrameTime);
          }
        },
        { physics: true, tolerance: 0.03 },
      ),
  );

  it("when the app switches bodies off and on", async () => {
    const notes = await expectSame(async (app) => {
      const model = await app.model(PIGTAIL);
      for (const state of [0, 1, 0]) {
        model.rigidBodyStates.fill(state);
        app.render(180);
        app.note("end", positionOf(model, "end").asArray());
      }
    }, LIKE_BULLET);
    expect(notes.map(({ values }) => values[1] < 9)).toEqual([false, true, false]);
  });

  it("when a motion switches them", () =>
    expectSame(async (app) => {
      const boneKeys = nod(true, 40).boneKeys.map((key) => ({
        ...key,
        physics: key.bone === "head" || key.frame !== 20,
      }));
      const model = await app.dancer(PIGTAIL, { boneKeys });
      app.render(110, (frame) => {
        app.note("states", model.rigidBodyStates);
        if (frame % 35 === 0) app.note("fallen", isFallen(model));
      });
    }, PHYSICS));

  it.each([
    ["in worlds of their own", {}, {}, false],
    ["with one worldId", { worldId: 7 }, { worldId: 7 }, true],
    ["with the floor's anchors shared", { worldId: 1, kinematicSharedWorldIds: [2] }, { worldId: 2 }, true],
    ["with only the ball's anchors shared", { worldId: 1 }, { worldId: 2, kinematicSharedWorldIds: [1] }, false],
  ])("for a floor and a ball %s", async (_, floorOptions, ballOptions, isCaught) => {
    const notes = await expectSame(async (app) => {
      const floor = await app.model(FLOOR, { buildPhysics: floorOptions });
      const ball = await app.model(BALL, { buildPhysics: ballOptions });
      const noteBall = () => app.note("caught", Math.abs(positionOf(ball, "ball").y - 2) < 0.1);
      app.render(40);
      noteBall();
      app.runtime.destroyMmdModel(floor);
      app.render(40);
      noteBall();
    }, PHYSICS);
    expect(notes.map(({ values }) => values[0])).toEqual([isCaught, false]);
  });

  it.each([
    ["a far seek to another pose resets", ({ runtime }) => runtime.seekAnimation(150, true), false],
    ["a near seek does not reset", ({ runtime }) => runtime.seekAnimation(50, true), true],
    [
      "a far seek does not reset without autoPhysicsInitialization",
      ({ runtime }) => Object.assign(runtime, { autoPhysicsInitialization: false }).seekAnimation(150, true),
      true,
    ],
    ["initializeMmdModelPhysics resets", ({ runtime }) => runtime.initializeMmdModelPhysics(runtime.models[0]), false],
    ["initializeAllMmdModelsPhysics resets", ({ runtime }) => runtime.initializeAllMmdModelsPhysics(true), false],
    [
      "playing from frame 0, in another pose, resets",
      async ({ runtime }) => {
        runtime.pauseAnimation();
        await runtime.seekAnimation(0, true);
        await runtime.playAnimation();
      },
      false,
    ],
  ])("in that %s", async (_, act, staysFallen) => {
    const notes = await expectSame(async (app) => {
      withoutSettling(app);
      const model = await app.dancer(PIGTAIL, STEPS);
      app.render(60);
      await act(app);
      app.render(2);
      app.note("fallen", isFallen(model));
    }, PHYSICS);
    expect(notes[0].values).toEqual([staysFallen]);
  });

  it("for an after-physics bone below a simulated one", () =>
    expectSame(async (app) => {
      const charm = { name: "charm", parent: "end", position: [5, 10, 0], afterPhysics: true };
      const model = await app.model({ ...PIGTAIL, bones: [...PIGTAIL.bones, charm] });
      app.render(240);
      app.note("charm", positionOf(model, "charm").asArray());
    }, LIKE_BULLET));
});

describe("unlike under MmdRuntime", () => {
  const matrixOf = (model, name) => boneOf(model, name).getWorldMatrixToRef(new Matrix());
  const RIBBONS = {
    ...PIGTAIL,
    bones: [
      ...PIGTAIL.bones,
      { name: "tip", parent: "end", position: [5, 10, 0] },
      { name: "tassel", parent: "tip", position: [6, 10, 0] },
      { name: "echo", parent: "head", position: [0, 11, 0], append: { from: "hair", ratio: 0.5 } },
    ],
  };

  /** A measure of the same moment under MmdRuntime, then under this runtime. */
  async function measureBoth(def, measure) {
    const results = [];
    for (const name of RUNTIMES) {
      const app = await openApp(name, PHYSICS);
      const model = await app.model(def);
      app.render(40);
      results.push(await measure(model, app));
    }
    return results;
  }

  it("plain children of a simulated bone follow it", async () => {
    const [theirs, ours] = await measureBoth(RIBBONS, (model) =>
      Vector3.Distance(
        positionOf(model, "tassel"),
        Vector3.TransformCoordinates(new Vector3(3, 0, 0), matrixOf(model, "end")),
      ),
    );
    expect(theirs).toBeGreaterThan(2);
    expect(ours).toBeLessThan(1e-4);
  });

  it("a bone that appends from a simulated one takes its share of the swing", async () => {
    const [theirs, ours] = await measureBoth(RIBBONS, (model) => {
      const angleOf = (name) => Quaternion.FromRotationMatrix(matrixOf(model, name)).toEulerAngles().z;
      return angleOf("echo") / angleOf("hair");
    });
    expect(theirs).toBeCloseTo(0, 4);
    expect(ours).toBeCloseTo(0.5, 4);
  });

  it("a child whose mode 0 body holds a joint stays with the chain that hangs from it", async () => {
    const app = await openApp(undefined, PHYSICS);
    const model = await app.model({
      bones: RIBBONS.bones,
      bodies: [...PIGTAIL.bodies, { bone: "tip", mode: 0, mask: 0 }, { bone: "tassel", mask: 0 }],
      joints: [...PIGTAIL.joints, { bodyA: "tip", bodyB: "tassel" }],
    });
    app.render(40);
    expect(isFallen(model)).toBe(true);
    expect(positionOf(model, "tip").asArray()).toEqual([5, 10, 0]);
  });

  it("a far seek to the same pose does not reset", async () => {
    const results = await measureBoth(PIGTAIL, async (model, app) => {
      await app.play(model, await app.motion(nod()));
      withoutSettling(app);
      app.render(60);
      await app.runtime.seekAnimation(150, true);
      app.render(2);
      return isFallen(model);
    });
    expect(results).toEqual([false, true]);
  });

  it("a leap of the clock resets physics like a far seek", async () => {
    const results = await measureBoth(PIGTAIL, async (model, app) => {
      await app.play(model, await app.motion(STEPS));
      withoutSettling(app);
      app.render(60);
      app.clock.deltaTime = 3000;
      app.render(1);
      app.clock.deltaTime = 1000 / 60;
      app.render(1);
      return isFallen(model);
    });
    expect(results).toEqual([true, false]);
  });

  it("a frame of 0 ms moves nothing, and a reset in one is not lost", async () => {
    const app = await openApp(undefined, PHYSICS);
    withoutSettling(app);
    const model = await app.model(PIGTAIL);
    app.render(20);
    const before = model.worldTransformMatrices.slice();
    app.scene.useConstantAnimationDeltaTime = false;
    app.clock.deltaTime = 0;
    app.render(5);
    model.worldTransformMatrices.forEach((value, i) => expect(value).toBeCloseTo(before[i], 5));
    expect(isFallen(model)).toBe(true);
    model.initializePhysics();
    app.render(3);
    expect(isFallen(model)).toBe(false);
  });

  it("the sway is the same at any root scale", async () => {
    const app = await openApp(undefined, PHYSICS);
    const models = [await app.model(PIGTAIL), await app.model(PIGTAIL)];
    models[1].mesh.scaling.setAll(0.08);
    app.render(20);
    expect(Vector3.Distance(...models.map((model) => positionOf(model, "end")))).toBeLessThan(1e-4);
  });
});
