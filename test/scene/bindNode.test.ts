import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { bindNode } from "../../src/entries/index.js";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { PLACES, apart, ball, standing, sway, theatre } from "./support.js";

const where = (node, point = Vector3.Zero()) => Vector3.TransformCoordinates(point, node.computeWorldMatrix(true));
const TURN = Quaternion.RotationYawPitchRoll(0.4, 0.9, -0.3);

function childOf(scene, scaling) {
  const parent = new TransformNode("parent", scene);
  parent.position.set(1, 2, 3);
  parent.rotation.set(0.3, 1, 0.2);
  parent.scaling.copyFrom(scaling);
  return Object.assign(new TransformNode("child", scene), { parent });
}

describe.each([new Vector3(2, 2, 2), new Vector3(-2, 2, 2)])("a node under a parent scaled by %s", (scaling) => {
  it("follows a dynamic actor", async () => {
    const { scene, world, run } = await standing();
    const node = childOf(scene, scaling);
    const position = { x: 9, y: 5, z: 1 };
    const actor = world.addActor({ mass: 1, position, rotation: TURN, angularVelocity: { x: 1, y: 2, z: 3 } });
    bindNode(actor, node);
    await run(10);
    expect(actor.position.y).toBeLessThan(4);
    expect(apart(where(node, new Vector3(0, 1, 2)), actor.frame.pointToWorld({ x: 0, y: 2, z: 4 }))).toBeLessThan(1e-3);
  });

  it("leads a kinematic actor", async () => {
    const { scene, world, run } = await standing();
    const node = Object.assign(childOf(scene, scaling), { rotationQuaternion: TURN });
    const actor = world.addActor({ type: "kinematic" });
    bindNode(actor, node);
    expect(apart(actor.position, where(node))).toBeLessThan(1e-5);
    await run(10, (frame) => (node.position.x = Math.min(frame, 5)));
    expect(apart(where(node, new Vector3(0, 1, 2)), actor.frame.pointToWorld({ x: 0, y: 2, z: 4 }))).toBeLessThan(1e-3);
  });
});

describe.each(Object.entries(PLACES))("a node on the body of a model %s", (_name, place) => {
  it("is where the bones are drawn, in every frame at 144 Hz, through a teleport", async () => {
    const { scene, model, mesh, run, local, bone, unit } = await standing(place);
    const [hand, tip] = ["hand", "hair4"].map((name) => {
      const node = new TransformNode(name, scene);
      bindNode(model.getBody(name), node);
      return node;
    });
    const each = (frame) => {
      expect(apart(local(hand.position), bone("hand"))).toBeLessThan(0.01);
      expect(apart(local(tip.position), bone("tip"))).toBeLessThan(0.01);
      sway(model, frame / 144);
      if (frame === 50) mesh.position.x += 3000 * unit;
    };
    await run(100, each, 144);
  });
});

describe("a node on an actor at a steady speed", () => {
  const moving = { mass: 1, gravityScale: 0, position: { x: 20, y: 0, z: 0 }, linearVelocity: { x: 14.4, y: 0, z: 0 } };
  const expectEvenStrides = (trail) => trail.slice(10).forEach((x, i) => expect(x - trail[i + 9]).toBeCloseTo(0.1, 3));

  it("takes even strides at 144 Hz in a model's world", async () => {
    const { scene, world, run } = await standing();
    const [node, trail] = [new TransformNode("ball", scene), []];
    bindNode(world.addActor(moving), node);
    await run(100, () => trail.push(node.position.x), 144);
    expectEvenStrides(trail);
  });

  it("takes even strides at 144 Hz in a world of its own", async () => {
    const { scene } = await theatre();
    const world = await PhysicsWorld.create({ threading: "inline" });
    onTestFinished(() => world.dispose());
    const node = new TransformNode("ball", scene);
    bindNode(world.addActor(moving), node);
    expectEvenStrides(Array.from({ length: 100 }, () => (world.update(1 / 144), node.position.x)));
  });
});

describe("a binding", () => {
  it("ends when asked, or when either side has gone", async () => {
    const { scene, world, run } = await standing();
    const pairs = [0, 1, 2].map((i) => {
      const actor = world.addActor({ mass: 1, position: { x: 10 + i, y: 5, z: 0 }, shapes: ball(0.1) });
      const node = new TransformNode("ball", scene);
      return { actor, node, end: bindNode(actor, node) };
    });
    pairs[0].end();
    pairs[1].actor.remove();
    pairs[2].node.dispose();
    await run(10);
    expect(pairs.map(({ node }) => node.position.y)).toEqual([5, 5, 5]);
    expect(() => bindNode(pairs[1].actor, pairs[1].node)).toThrow(/removed/);
    expect(() => bindNode(pairs[0].actor, {})).toThrow(/node must be/);
  });
});
