// Garments in a world with other things, and measures of what is drawn of them.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Garment } from "../../src/entries/cloth.js";
import { theatre } from "../scene/support.js";
import { banner } from "./rigs.js";
import { distanceTo, drawn } from "./support.js";

export const at = (x, y, z) => new Vector3(x, y, z);

/** A fabric that nothing slows. */
export const LOSSLESS = { damping: 0, drag: 0, lift: 0 };

/** Makes a material of a model cloth, with ways to see it in the scene. */
export function dress(model, options = {}, material = "cloth") {
  const mesh = model.mesh.metadata.meshes.find(({ name }) => name === material);
  const shown = () => {
    const toScene = model.mesh.computeWorldMatrix(true);
    return drawn(model, mesh).map((point) => Vector3.TransformCoordinates(point, toScene));
  };
  return {
    garment: new Garment(model, { material, ...options }),
    mesh,
    shown,
    distanceAlong: (origin, direction) => distanceTo(shown(), mesh.getIndices(), origin, direction),
  };
}

/** A banner with a particle at every unit, in the plane z = 0, from x = −2 to 2 and from y = 10 down to 6. */
export async function hanging(options = {}, { threading = "inline", level = false, arrange = undefined } = {}) {
  const stage = await theatre(threading);
  const model = await stage.add({ def: banner({ cells: 4, level }), worldId: 1, arrange });
  const worn = dress(model, { proxySpacing: 0.9, colliders: [], ...options });
  return {
    ...stage,
    ...worn,
    model,
    world: model.world,
    /** The z of the drawn cloth at an x and a y. */
    depthAt: (x, y) => worn.distanceAlong(at(x, y, -50), at(0, 0, 1)) - 50,
  };
}

/** Where a body is drawn. */
export function drawnPlace(body) {
  const position = Vector3.Zero();
  body.readPose(position, { x: 0, y: 0, z: 0, w: 1 });
  return position;
}
