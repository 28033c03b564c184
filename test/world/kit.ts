import { onTestFinished } from "vitest";
import { PhysicsWorld } from "../../src/entries/physics.js";
import { expectNear } from "../support/near.js";
import { xyz } from "./parts.js";

export const MODES = ["inline", "transfer", "shared"] as const;

/** A world that ends with its test. */
export async function openWorld(options = {}) {
  const world = await PhysicsWorld.create({ threading: "inline", ...options });
  onTestFinished(() => world.dispose());
  return world;
}

export function openSpace(options = {}) {
  return openWorld({ gravity: { x: 0, y: 0, z: 0 }, ...options });
}

export function expectVector(actual, expected, tolerance) {
  expectNear(xyz(actual), xyz(expected), tolerance);
}

/** The events of this name, as they come. */
export function listen(world, name) {
  const heard = [];
  world.on(name, (event) => heard.push(event));
  return heard;
}

/** Every event from the solver, as text. */
export function listenToAll(world) {
  const log: string[] = [];
  for (const name of ["contactBegin", "contactStay", "contactEnd"])
    world.on(name, ({ a, b, impulse }) => log.push(`${name} ${a.body.name} ${b.body.name} ${impulse}`));
  for (const name of ["triggerEnter", "triggerLeave"])
    world.on(name, ({ other }) => log.push(`${name} ${other.body.name}`));
  for (const name of ["wake", "sleep", "jointBreak", "rescue"])
    world.on(name, (thing) => log.push(`${name} ${thing.name}`));
  return log;
}

/** Reads a value after each of these steps. */
export async function trace(world, steps, read) {
  const values = [];
  for (let i = 0; i < steps; i++) {
    await world.step();
    values.push(read());
  }
  return values;
}

/** Of a value, read at 60 Hz, that swings about zero. */
export function periodOf(values) {
  const rises = values.flatMap((value, i) =>
    value < 0 && values[i + 1] >= 0 ? i + value / (value - values[i + 1]) : [],
  );
  return (rises.at(-1) - rises[0]) / (rises.length - 1) / 60;
}
