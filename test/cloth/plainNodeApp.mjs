// An app without a bundler, in which any import of Babylon's fails.
import { register } from "node:module";
import process from "node:process";

const refuseBabylon = `export function resolve(specifier, context, next) {
  if (/^(@babylonjs|babylon-mmd)/.test(specifier)) throw new Error("Imported " + specifier);
  return next(specifier, context);
}`;
register(`data:text/javascript,${encodeURIComponent(refuseBabylon)}`);
const { ClothWorld } = await import("yuremono/cloth");

const heights = {};
for (const threading of ["inline", "shared", "transfer"]) {
  const world = await ClothWorld.create({ threading });
  world.groundHeight = -1;
  const cloth = world.addCloth({ positions: [0, 0, 0, 1, 0, 0, 0, 0, 1], indices: [0, 1, 2], thickness: 0 });
  for (let step = 0; step < 90; step++) await world.step();
  heights[world.threading] = cloth.positions[1];
  world.dispose();
}
process.stdout.write(JSON.stringify(heights));
