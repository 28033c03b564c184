// An app of @moeru/three-mmd keeps its own loop, and its `MMD` its own interface.
import { AnimationMixer, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import { loadThreeClip } from "../../scenes/harness/three.js";
import { characterPmx, danceVmd } from "../../scenes/index.js";
import { MorphType } from "../../src/mmd/pmx.js";
import { ponytail } from "../support/rigs.js";
import { FRAME, gap, skinningOf, stage, turn } from "./support.js";

const loader = "@moeru/three-mmd";
const [character, dance] = [characterPmx(), danceVmd()];

describe("an MMD that has become a model", () => {
  it("runs the runtime's frame from updateWithMixer, and none of its own solvers", async () => {
    const [own, driven] = [await stage(character, { loader }), await stage(character, { loader, motion: dance })];
    const mixer = new AnimationMixer(own.mesh);
    mixer.clipAction(loadThreeClip(dance, own.mesh)).play();
    for (let frame = 0; frame < 60; frame++) own.source.updateWithMixer(FRAME, mixer);
    own.source.grantSolver.update();
    own.source.ikSolver.update(0);
    own.source.updateWithMixer(FRAME, mixer);
    driven.run(61);
    expect(gap(skinningOf(own.mesh), skinningOf(driven.mesh))).toBe(0);
  });

  it("shares one frame with the others, whichever of them the app updates", async () => {
    const first = await stage(ponytail(), { loader });
    const { runtime } = first;
    const [second, third] = [
      await stage(ponytail(), { loader, runtime }),
      await stage(ponytail(), { loader, runtime }),
    ];
    let time = 0;
    first.model.addPoseHook(({ deltaTime }) => (time += deltaTime));
    for (const shows of [[first], [first, second, third], [first, second], [second, first], [third]]) {
      time = 0;
      for (let frame = 1; frame <= 20; frame++) {
        for (const { source, bone } of shows) {
          bone("root").position.x += 0.01;
          source.update(0.01);
        }
      }
      expect(Math.abs(time - 200)).toBeLessThan(10.1);
      if (shows[0] !== second)
        for (const { placeOf, bone } of shows) expect(placeOf("root").x).toBeCloseTo(bone("root").position.x, 4);
    }
  });

  it("leaves the frames to an app that calls the runtime's update", async () => {
    const { runtime, source, run } = await stage(ponytail(), { loader });
    run();
    run(10, () => source.update(FRAME));
    expect(runtime.statistics.frames).toBe(11);
  });

  it("passes on its switches for IK and physics", async () => {
    const { source, model, mesh, bone } = await stage(character, { loader });
    const switches = (options) => (
      source.update(FRAME, options),
      [model.ikSolverStates, model.rigidBodyStates].map((list) => list.filter((on) => !on).length)
    );
    expect(switches({ ik: false })).toEqual([model.ikSolverStates.length, 0]);
    expect(switches({ physics: false })).toEqual([0, model.bodies.length]);
    source.ikSolver.setEnabled(mesh.skeleton.bones.indexOf(bone("左足ＩＫ")), false);
    expect(switches()).toEqual([1, 0]);
  });

  it("moves bones by its file's bone morphs, also through a flip morph", async () => {
    const offsets = [{ bone: "head", move: [1, 2, 3], rotation: turn(0, 1, 0, 1).toArray() }];
    const morphs = [
      { name: "lean", type: "bone", offsets },
      { name: "pick", type: "group", offsets: [{ morph: "lean", ratio: 1 }] },
    ];
    // The stand-in cannot load a flip morph, which has the same fields as a group.
    const arrange = (_mesh, { pmx }) => (pmx.morphs[1].type = MorphType.flip);
    const { mesh, placeOf, turnOf, run } = await stage({ bones: [{ name: "head" }], morphs }, { loader, arrange });
    for (const weights of [
      [1, 0],
      [0, 1],
    ]) {
      mesh.morphTargetInfluences = weights;
      run(2);
      expect(gap([...placeOf("head"), ...turnOf("head")], [1, 2, -3, ...turn(0, 1, 0, -1)])).toBeLessThan(1e-5);
    }
  });

  it("has a physics service that sets gravity, resets, and draws the bodies", async () => {
    const { runtime, source, model, placeOf, run } = await stage(ponytail(), { loader });
    const helper = source.physics.createHelper();
    run(5);
    source.physics.setGravity(new Vector3(0, -98, -98));
    source.physics.reset();
    await runtime.stepAsync(1);
    expect(placeOf("tip").z).toBeLessThan(-3);
    run(60);
    expect(helper.children).toHaveLength(model.bodies.length);
    expect(helper.children.at(-1).position.distanceTo(placeOf("tip"))).toBeCloseTo(0.5, 1);
  });

  it.each(["destroyMmdModel", "dispose"])("is itself again after %s", async (how) => {
    const { runtime, source, model } = await stage(ponytail(), { loader });
    if (how === "dispose") source.dispose();
    else runtime.destroyMmdModel(model);
    expect([runtime.models, source.physics]).toEqual([[], undefined]);
    expect([source, source.ikSolver, source.grantSolver].some((owner) => Object.hasOwn(owner, "update"))).toBe(false);
  });
});
