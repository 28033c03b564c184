// Babylon's methods use `_x` in place of `x`, so a plain object gives them undefined, and no error.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { describe, expect, it } from "vitest";
import { Garment } from "../../src/entries/cloth.js";
import { openWorld } from "../world/kit.js";
import { addBody, addFloor, box, turn, v } from "../world/parts.js";
import { standing } from "./support.js";

function expectCopies(things) {
  for (const [name, thing] of Object.entries(things)) {
    const { x, y, z, w } = thing;
    const copy = (w === undefined ? new Vector3() : new Quaternion()).copyFrom(thing);
    expect(copy.asArray().every(Number.isFinite), name).toBe(true);
    expect(copy.asArray(), name).toEqual(w === undefined ? [x, y, z] : [x, y, z, w]);
  }
}

const stateOf = ({ position, rotation, linearVelocity, angularVelocity }) => ({
  position,
  rotation,
  linearVelocity,
  angularVelocity,
});

describe("Babylon's copyFrom takes", () => {
  it("an actor's state, frames and settings, before a step, after one, and after a restore", async () => {
    const world = await openWorld({ wind: { velocity: v(1, 2, 3) } });
    const motion = { position: v(1, 2, 3), rotation: turn(v(0, 1), 1), angularVelocity: v(3, 2, 1) };
    addBody(world, box(undefined, { position: v(1) }), { ...motion, centerOfMass: v(0, 1) });
    world.addJoint({ kind: "spherical", a: null, b: world.actors[0], anchor: v(0, 4) });
    for (const next of [() => world.step(5), async () => world.restore(await world.snapshot()), () => {}]) {
      const [actor] = world.actors;
      expectCopies({
        ...stateOf(actor),
        inertia: actor.inertia,
        centerOfMass: actor.settings.centerOfMass,
        massRotation: actor.massFrame.rotation,
        point: actor.frame.pointToWorld(v(1)),
        direction: actor.frame.directionFromWorld(v(1)),
        halfExtents: actor.shapes[0].geometry.halfExtents,
        shapePosition: actor.shapes[0].settings.position,
        pivot: world.joints[0].frameB.position,
        gravity: world.settings.gravity,
        wind: world.settings.wind.velocity,
      });
      await next();
    }
  });

  it("the points and normals of contacts and hits", async () => {
    const world = await openWorld();
    addFloor(world);
    addBody(world, box(), { position: v(1, 0.5, 2) });
    await world.step(2);
    const [{ normal, points }] = await world.getContacts();
    const hit = await world.castRay(v(1, 5, 2), v(0, -1));
    expectCopies({ normal, point: points[0].position, hit: hit.position, hitNormal: hit.normal });
  });

  it("the state of a model's body, and a garment's hit and wind", async () => {
    const { model, run } = await standing();
    const garment = new Garment(model, { material: "cloth" });
    await run(3);
    const body = model.getBody("hair2");
    const hit = garment.castRay(v(0.2, 8, 0), v(0, 0, 1));
    expectCopies({ ...stateOf(body), hit: hit.position, wind: garment.windVelocity });
  });
});

describe("a vector that is handed out", () => {
  it("shows only x, y and z to JSON, spreading and comparison", async () => {
    const { position, rotation } = addBody(await openWorld(), box(), { position: v(1, 2, 3) });
    expect(JSON.stringify([position, rotation])).toBe('[{"x":1,"y":2,"z":3},{"x":0,"y":0,"z":0,"w":1}]');
    expect({ ...position }).toStrictEqual(v(1, 2, 3));
    expect(position).toEqual(v(1, 2, 3));
  });

  it("can be the result of Babylon's methods", async () => {
    const point = addBody(await openWorld(), box()).frame.pointToWorld(v());
    new Vector3(1, 2, 3).addToRef(new Vector3(1, 1, 1), point);
    expect(point).toMatchObject(v(2, 3, 4));
  });
});
