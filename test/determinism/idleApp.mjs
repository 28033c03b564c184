// An app for Node, Bun and Deno: it tumbles a few boxes in the mode that it is given, and disposes of nothing.
import { PhysicsWorld } from "../../dist/entries/physics.js";

const { argv, stdout } = globalThis.process;
const world = await PhysicsWorld.create({ threading: argv[2] });
world.addActor({ type: "static", shapes: [{ kind: "plane" }] });
const shapes = [{ kind: "box", halfExtents: { x: 0.3, y: 0.2, z: 0.1 } }];
for (let i = 0; i < 10; i++)
  world.addActor({ mass: 1, shapes, position: { x: 0, y: 1 + i, z: 0 }, angularVelocity: { x: 1, y: i, z: 2 } });
for (let step = 0; step < 120; step++) await world.step();
stdout.write(JSON.stringify({ threading: world.threading, positions: world.actors.map(({ position }) => position) }));
