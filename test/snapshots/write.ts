// Writes the kept snapshots of the present format, each with what it must show. It never replaces a file.
//   npx tsx test/snapshots/write.ts
import { existsSync, writeFileSync } from "node:fs";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { FORMAT_VERSION } from "../../src/solver/snapshot/container.js";
import { buildYard, stateOf, v } from "../world/parts.js";
import { dressDoll, playDoll, watchDoll } from "./doll.js";
import { dressGown, playGown, watchGown } from "./gown.js";

async function ofRuntime(dress, play, watch) {
  const show = await dress();
  await play(show);
  const saved = [await show.runtime.snapshot(), await watch(show)];
  show.scene.dispose();
  return saved;
}

async function ofWorld() {
  const world = await PhysicsWorld.create({ threading: "inline" });
  buildYard(world);
  await world.step(150);
  world.getActor("pusher")?.moveTo(v(-2.1, 0.5, 0));
  world.getActor("bob")?.applyForce(v(0, 100, 0));
  const bytes = await world.snapshot();
  const now = stateOf(world);
  const broken = world.joints.map(({ isBroken }) => isBroken);
  await world.step(3);
  const soon = world.actors.map(({ position }) => position);
  world.dispose();
  return [bytes, { now, soon, broken }];
}

const SCENES = {
  world: ofWorld,
  doll: () => ofRuntime(dressDoll, playDoll, watchDoll),
  gown: () => ofRuntime(dressGown, playGown, watchGown),
};

for (const [name, save] of Object.entries(SCENES)) {
  const fileOf = (extension) => new URL(`${name}-${FORMAT_VERSION}.${extension}`, import.meta.url);
  if (existsSync(fileOf("bin"))) continue;
  const [bytes, expected] = await save();
  writeFileSync(fileOf("bin"), bytes);
  writeFileSync(fileOf("json"), `${JSON.stringify(expected)}\n`);
}
