import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { bindNode } from "../../src/entries/index.js";
import { World } from "../../src/solver/World.js";
import { CommandKind } from "../../src/wasm/records.generated.js";
import { dancer, difference, expectSameFilm } from "../editor/support.js";
import { HAIR_RADIUS, PLACES, apart, ball, boneOf, standing, sway, theatre } from "../scene/support.js";
import { positionOf } from "../support/rigs.js";

const at = (x, y, z) => new Vector3(x, y, z);
const DOWN = at(0, -1, 0);
const tipOf = (model) => positionOf(boneOf(model, "tip"));
const isAsleep = (model) => model.core.physics.rigWorld.isAsleep;
/** The strand's last ball hangs at (0, 6.5, 2). This one lies half across that place. */
const IN_THE_WAY = { shapes: ball(1), position: at(-0.6, 6.5, 2) };

/** A mesh of `cells` × `cells` squares about the origin, which falls by `slope` along X. */
function terrain(size, cells = 1, slope = 0) {
  const [positions, indices] = [[], []];
  for (let i = 0; i <= cells; i++) {
    for (let k = 0; k <= cells; k++) {
      const [x, corner] = [size * (i / cells - 0.5), i * (cells + 1) + k];
      positions.push(x, -slope * x, size * (k / cells - 0.5));
      if (i < cells && k < cells)
        indices.push(corner, corner + 1, corner + cells + 1, corner + 1, corner + cells + 2, corner + cells + 1);
    }
  }
  return [{ kind: "mesh", positions, indices, material: { friction: 0 } } as const];
}

/** Returns a list that is given the size in bytes of each command of a kind. */
function watch(kind) {
  const sizes = [];
  const { send } = World.prototype;
  const spy = vi.spyOn(World.prototype, "send").mockImplementation(function (this: World, ...command) {
    if (command[0] === kind) sizes.push(command[2]);
    return send.apply(this, command);
  });
  onTestFinished(() => spy.mockRestore());
  return sizes;
}

describe.each(Object.entries(PLACES))("with the root %s", (_, place) => {
  it("scenery that was there before stays in its place, and a hand pushes the hair aside", async () => {
    const { before, after } = place as { before?; after? };
    const { runtime, add, run } = await theatre();
    const slope = runtime.addScenery({ shapes: terrain(60_000, 1, 0.0001), name: "slope" });
    const mesh = (await add({ arrange: before })).mesh;
    await run(3);
    after?.(mesh);
    await run(3);
    const [model] = runtime.models;
    const point = (x, y, z) => at(x, y, z).multiply(mesh.scaling).add(mesh.position);
    const { body, position } = await runtime.touch(point(20, 5, 0), DOWN);
    expect(body.name).toBe("slope");
    expect(position.y).toBeCloseTo(-0.0001 * position.x, 2);
    slope.remove();

    const hand = runtime.addScenery({ shapes: ball(mesh.scaling.y), position: point(-4, 6.5, 2) });
    await run(120, (frame) => hand.moveTo(point(-4 + Math.min(frame / 15, 4), 6.5, 2)));
    expect(apart(tipOf(model), at(0, 6.5, 2))).toBeCloseTo(1 + HAIR_RADIUS, 0);
    hand.remove();
    await run(240);
    expect(apart(tipOf(model), at(0, 6.5, 2))).toBeLessThan(0.2);
  });
});

describe("scenery", () => {
  it("is felt by models of separate worlds, outlives them, and is felt by a later one from its first frame", async () => {
    const { runtime, add, run } = await theatre();
    const first = await add();
    runtime.addScenery(IN_THE_WAY);
    const second = await add();
    await run(60);
    expect(first.world).not.toBe(second.world);
    for (const model of [first, second]) expect(apart(tipOf(model), IN_THE_WAY.position)).toBeGreaterThan(1.25);
    for (const model of [first, second]) runtime.destroyMmdModel(model);
    const third = await add();
    await run(1);
    expect(apart(tipOf(third), IN_THE_WAY.position)).toBeGreaterThan(1.25);
  });

  it("flings no hair when it leaps, as a hand does that tracking has found again", async () => {
    const { runtime, model, run } = await standing();
    const hand = runtime.addScenery({ shapes: ball(1), position: at(-1.35, 6.5, 2) });
    await run(2);
    hand.moveTo(at(40, 6.5, 2));
    await run(10, () => expect(apart(tipOf(model), at(0, 6.5, 2))).toBeLessThan(0.1));
  });

  it("moves a garment", async () => {
    const { runtime, model, run } = await standing();
    const cape = new Garment(model, { material: "cloth" });
    const hand = runtime.addScenery({ shapes: ball(1), position: at(0, 7.5, 8) });
    await run(90, (frame) => hand.moveTo(at(0, 7.5, Math.max(5, 8 - frame / 15))));
    expect(cape.castRay(at(0.05, 7.5, 5), at(0, 0, -1)).distance).toBeGreaterThan(0.8);
  });

  it("changes no bit of hair that does not touch it", async () => {
    const film = async (hasScenery) => {
      const { runtime, film } = await dancer();
      if (!hasScenery) return film(40);
      runtime.addScenery({ shapes: terrain(200, 4, 0.01), position: at(0, -1, 0) });
      const hand = runtime.addScenery({ shapes: ball(1) });
      return film(40, undefined, async (frame) => hand.moveTo(at(30, 10, frame)));
    };
    expectSameFilm(await film(true), await film(false));
  });

  it("lets a model sleep while it stands still or moves far away, and wakes it in time", async () => {
    const { runtime, model, run } = await standing();
    runtime.addScenery({ shapes: terrain(100) });
    const hand = runtime.addScenery({ shapes: ball(1), position: at(20, 6.5, 2) });
    await run(300, () => hand.moveTo(at(20, 6.5, 2)));
    expect(isAsleep(model)).toBe(true);
    // It goes round the model, so that the straight way from its start would cross the hair.
    await run(60, (frame) => {
      const angle = (Math.PI * frame) / 60;
      hand.moveTo(at(20 * Math.cos(angle), 6.5, 2 + 20 * Math.sin(angle)));
      expect(isAsleep(model)).toBe(true);
    });
    await run(100, (frame) => {
      expect(apart(tipOf(model), hand.position)).toBeGreaterThan(0.95);
      hand.moveTo(at(-20 + frame / 5, 6.5, 2));
    });
    expect(tipOf(model).x).toBeGreaterThan(1);
  });

  it("sends a mesh once for a crowd, and not again as roots turn, hair is reset or a snapshot is restored", async () => {
    const { runtime, add, run } = await theatre();
    const sent = watch(CommandKind.DefineGeometry);
    runtime.addScenery({ shapes: terrain(100, 40), name: "terrain" });
    const models = [await add(), await add(), await add()];
    await run(20, (frame) => models.forEach(({ mesh }, i) => mesh.rotation.set(0.01 * i, 0.37 * frame, 0)));
    runtime.destroyMmdModel(models[0]);
    const snapshot = await runtime.snapshot();
    await runtime.restore(snapshot);
    expect(sent.filter((bytes) => bytes > 1000)).toHaveLength(1);
    expect(snapshot.length).toBeLessThan(Math.max(...sent));
    for (const { world } of runtime.models) expect((await world.castRay(at(30, 5, 0), DOWN)).distance).toBeCloseTo(5);
  });

  it("is still there after its worker is lost", async () => {
    const { runtime, model, world, run } = await standing({}, "transfer");
    runtime.onErrorObservable.clear();
    const log = vi.spyOn(console, "error").mockReturnValue();
    onTestFinished(() => log.mockRestore());
    runtime.addScenery({ shapes: terrain(100), position: at(0, 2, 0) });
    await run(2);
    model.core.physics.rigWorld.world.channel.transport.onFailure(new Error("The worker has gone."));
    await run(2);
    expect([runtime.threading, (await world.castRay(at(30, 5, 0), DOWN)).distance]).toEqual(["inline", 3]);
  });

  it("follows a node, and tells which model and bone it meets", async () => {
    const { runtime, scene, model, run } = await standing();
    const node = new TransformNode("hand", scene);
    node.position.set(-4, 6.5, 2);
    const hand = runtime.addScenery({ shapes: [...ball(0.5), { kind: "sphere", radius: 0.7, isTrigger: true }] });
    const unbind = bindNode(hand, node);
    const [contacts, entered] = [[], []];
    hand.on("contactBegin", (contact) => contacts.push(contact));
    hand.on("triggerEnter", ({ other }) => entered.push(other.body.bone.name));
    await run(300);
    await run(40, () => (node.position.x += 0.1));
    const [{ a, b, normal }] = contacts;
    expect([a.body.name, b.body.model === model, b.body.bone.name]).toEqual(["scenery", true, "hair4"]);
    expect(normal.x).toBeGreaterThan(0.9);
    node.position.set(0, 30, -20);
    await run(300);
    node.position.set(0, 11.3, 0);
    await run(3);
    expect(entered.at(-1)).toBe("head");
    unbind();
    node.position.y = 50;
    await run(1);
    expect(hand.position.y).toBeCloseTo(11.3);
  });

  it("refuses bad input with the cause, and changes nothing", async () => {
    const { runtime, world } = await standing();
    const count = world.bodies.length;
    const refusals = [
      [{}, "scenery.shapes is required"],
      [{ shapes: [] }, "must hold a shape"],
      [{ shapes: ball(1), mass: 1 }, "The choices are shapes, position"],
      [{ shapes: [...ball(1), { kind: "cone" }] }, "scenery.shapes[1].kind"],
      [{ shapes: ball(1), position: at(NaN, 0, 0) }, "scenery.position"],
      [{ shapes: Array(10_001).fill(ball(1)[0]) }, "may have 10000 shapes"],
    ] as const;
    for (const [options, message] of refusals) expect(() => runtime.addScenery(options as never)).toThrow(message);
    expect(world.bodies).toHaveLength(count);
    const hand = runtime.addScenery({ shapes: ball(1), name: "hand" });
    expect(() => hand.moveTo(at(1, 0, 0), { x: 0, y: 0, z: 0, w: 0 })).toThrow("rotation must be a quaternion");
    expect(() => hand.on("frame" as never, () => {})).toThrow('"contactBegin"');
    expect(() => world.bodies.at(-1).shapes[0].remove()).toThrow("cannot be changed");
    expect(hand.position.x).toBe(0);
    hand.remove();
    hand.remove();
    expect(() => hand.moveTo(DOWN)).toThrow('The scenery "hand" has been removed');
  });
});

describe("a snapshot", () => {
  async function stirred(threading = "inline") {
    const stage = await standing({}, threading);
    const { runtime, model, run } = stage;
    runtime.addScenery({ shapes: terrain(20, 2, 0.5), position: at(0, 6.4, 0) });
    const hand = runtime.addScenery(IN_THE_WAY);
    const stir = async (start) => {
      await run(20, (frame) => {
        sway(model, (start + frame) / 60);
        hand.moveTo(at(Math.sin((start + frame) / 9), 7.5, 2));
      });
      return model.worldTransformMatrices.slice();
    };
    await stir(0);
    return { ...stage, hand, stir, snapshot: await runtime.snapshot() };
  }

  it("puts scenery back and has the same future, also in another runtime and mode", async () => {
    const [one, other] = [await stirred(), await stirred("transfer")];
    const { x } = one.hand.position;
    const future = await one.stir(20);
    expect(await other.stir(20)).toEqual(future);
    for (const { runtime, hand, stir } of [one, other]) {
      await runtime.restore(one.snapshot);
      expect(hand.position.x).toBe(x);
      expect(await stir(20)).toEqual(future);
    }
  });

  it("leaves scenery that was added since, and does not bring back what was removed", async () => {
    const { runtime, world, model, hand, snapshot, run } = await stirred();
    await runtime.stepAsync(0);
    const saved = model.worldTransformMatrices.slice();
    hand.remove();
    runtime.addScenery({ shapes: ball(1), position: at(9, 0, 0), name: "later" });
    await run(20);
    await runtime.restore(snapshot);
    await runtime.stepAsync(0);
    expect(difference(model.worldTransformMatrices, saved)).toBeLessThan(0.1);
    expect(world.bodies.flatMap((body) => (body.model ? [] : body.name))).toEqual(["scenery", "later"]);
    await run(5);
  });
});

describe("simulateTo", () => {
  async function withHand(isLed) {
    const stage = await dancer({ isDressed: false });
    const { runtime, scene, model } = stage;
    const node = new TransformNode("hand", scene);
    // Hair lies on several shapes at once, so the order of its contacts counts.
    const fingers = [-2, -1, 0, 1, 2].map((x) => ({ ...ball(x ? 0.3 : 2)[0], position: at(x, 0.2 * x, 0) }));
    const hand = runtime.addScenery({ shapes: fingers });
    const wave = (frame) => at(4 * Math.sin(frame / 5), 14, 3);
    if (isLed) model.addPostSwapHook(() => hand.moveTo(wave(runtime.currentFrameTime)));
    else bindNode(hand, node);
    node.position.copyFrom(wave(0));
    const show = async (frame) => (await runtime.simulateTo(frame), stage.picture());
    return { ...stage, node, hand, show };
  }

  it("owes nothing to where a hook last left the scenery, and uses its checkpoints", async () => {
    const [fresh, used] = [await withHand(true), await withHand(true)];
    const expected = await fresh.show(35);
    await used.film(20);
    used.hand.position = at(-9, 14, 3);
    await used.show(40);
    const steps = watch(CommandKind.BeginStep);
    expect(difference(await used.show(35), expected)).toBe(0);
    expect(steps.length).toBeLessThan(20);
  });

  it("drops its checkpoints when scenery or its node has moved", async () => {
    const [fresh, used] = [await withHand(false), await withHand(false)];
    const before = await used.show(35);
    for (const { node } of [fresh, used]) node.position.x = 2;
    const expected = await fresh.show(35);
    expect(difference(before, expected)).toBeGreaterThan(0.01);
    expect(difference(await used.show(35), expected)).toBe(0);
  });
});
