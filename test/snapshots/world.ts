// Writes the kept snapshot of a world, and what it holds. Run it once for each new format, and never for an old one:
//   npx tsx test/snapshots/world.ts
import { writeFileSync } from "node:fs";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { FORMAT_VERSION } from "../../src/solver/snapshot/container.js";
import { buildYard, stateOf, v } from "../world/parts.js";

const write = (extension, data) =>
  writeFileSync(new URL(`world-${FORMAT_VERSION}.${extension}`, import.meta.url), data, { flag: "wx" });

const world = await PhysicsWorld.create({ threading: "inline" });
buildYard(world);
await world.step(150);
world.getActor("pusher")?.moveTo(v(-2.1, 0.5, 0));
world.getActor("bob")?.applyForce(v(0, 100, 0));
write("bin", await world.snapshot());

const now = stateOf(world);
const broken = world.joints.map(({ isBroken }) => isBroken);
const contacts = (await world.getContacts()).map(({ impulse }) => impulse);
await world.step(3);
write("json", JSON.stringify({ now, soon: world.actors.map(({ position }) => position), broken, contacts }));
world.dispose();
