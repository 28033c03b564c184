// Particles that are brought up to date one by one keep none of the solver's promises. This restores them on screen.
import { keepNearTarget } from "../geometry/particles/limits";
import { splat } from "../math/floats";
import { Vec3x4 } from "../math/Vec3x4";
import { Garment } from "./Garment";

/** Particles that a body strikes between results go with it. Sliding, they would part and let it through. */
export const STRIKE_FRICTION = <f32>1;

/** Less of it while the edges pull, so that cloth can slip round a body to where it fits. */
const DRAPE_FRICTION = <f32>0.3;

/** An edge may be drawn this many times as long as the solver has it. */
const LONGEST_EDGE = <f32>1.05;

/** A frame that is on time takes one pass of each kind. More are for a jump, or a particle pinched between bodies. */
const MAX_STRETCH_PASSES = 20;
const MAX_COLLISION_PASSES = 8;

/** A particle that a body has dragged this far (model units) past its limits is let through that body. */
const SNAG_DISTANCE = <f32>0.75;

/** Model units. */
const SETTLED_DISTANCE = <f32>1e-3;

/** The obstacles must stand still, where they are drawn. */
export function settle(garment: Garment, thickness: f32, ground: f32): void {
  const shown = garment.shown;
  const points = garment.points;
  const snag = splat(SNAG_DISTANCE * garment.rig.scale);
  for (let pass = 0; pass < MAX_STRETCH_PASSES; pass++) {
    for (let i = 0; i < shown.length; i++) points.setBlock(i, shown[i].position);
    const wasFarOff = garment.surface.limitStretch(points, garment.known, garment.grips, LONGEST_EDGE);
    for (let i = 0; i < shown.length; i++) {
      const position = limited(garment, i, points.block(i));
      const isSnagged = (position - points.block(i)).lengthSquared() > snag * snag;
      shown[i].previous = Vec3x4.choose(isSnagged, position, shown[i].position);
      shown[i].position = position;
    }
    garment.surroundings.collide(shown, thickness, DRAPE_FRICTION, ground);
    if (!wasFarOff) break;
  }
  for (let pass = 0; pass < MAX_COLLISION_PASSES; pass++) if (!pushOut(garment, thickness, ground)) break;
}

/** The maximum distance and the backstop, against the skin of this frame. */
function limited(garment: Garment, block: i32, position: Vec3x4): Vec3x4 {
  const target = garment.targets[block];
  const everyLane = i32x4.splat(-1);
  keepNearTarget(
    position,
    target.position,
    target.normal,
    garment.backstops.lanes(4 * block),
    garment.maxDistances.lanes(4 * block),
    everyLane,
  );
  return position;
}

/** Takes particles out of the bodies by the shortest way, and says whether any had to go far. */
function pushOut(garment: Garment, thickness: f32, ground: f32): bool {
  const shown = garment.shown;
  for (let i = 0; i < shown.length; i++) {
    shown[i].previous = shown[i].position;
    garment.points.setBlock(i, shown[i].position);
  }
  garment.surroundings.collide(shown, thickness, 0, ground);
  const far = splat(SETTLED_DISTANCE * garment.rig.scale);
  for (let i = 0; i < shown.length; i++)
    if (((shown[i].position - garment.points.block(i)).lengthSquared() > far * far).any()) return true;
  return false;
}
