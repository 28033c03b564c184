import { ClothWorld } from "yuremono/cloth";

/** Drops a triangle of cloth, and tells how high a corner ends. */
globalThis.drop = async ({ steps, options }) => {
  const world = await ClothWorld.create(options);
  const cloth = world.addCloth({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] });
  for (let step = 0; step < steps; step++) await world.step();
  const { threading, fallbackReason } = world;
  const height = cloth.positions[1];
  world.dispose();
  return { threading, fallbackReason, height };
};
