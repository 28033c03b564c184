// Particles that are extrapolated one by one break the cloth's constraints. This projects them back, on screen only.
import { keepNearTarget } from "../geometry/particles/limits";
import { Floats, splat, zero } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Vec3x4 } from "../math/Vec3x4";
import { ContactPlanes } from "../protocol/clothRecords";
import { GarmentSim } from "./GarmentSim";

/** The friction of a body that strikes particles between results. If they slid, they would part and let it through. */
export const STRIKE_FRICTION = <f32>1;

/** The friction while edges are shortened. It is low, so that cloth can slip round a body to where it fits. */
const DRAPE_FRICTION = <f32>0.3;

/** An edge may be drawn this many times as long as the solver has it. */
const MAX_STRETCH = <f32>1.05;

/** The cloth is torn if an edge is drawn this many times as long. */
const TORN_STRETCH = <f32>1.35;

/** Most frames that need this take one pass of each kind. More are for a jump, or a particle pinched between bodies. */
const MAX_STRETCH_PASSES = 20;
const MAX_COLLISION_PASSES = 8;

/** A particle that a body has dragged this far (model units) past its limits is let through that body. */
const MAX_DRAG = <f32>0.75;

/** Collision passes end once none moves a particle this far (model units). */
const CONVERGED_DISTANCE = <f32>1e-3;

/** Whether a blow has stretched the drawn cloth so far that it must be projected, though its results are on time. */
export function isTorn(garment: GarmentSim): bool {
  for (let i = 0; i < garment.shown.length; i++) garment.points.setBlock(i, garment.shown[i].position);
  return garment.deformer.isStretched(garment.points, garment.solved, garment.skinShares, TORN_STRETCH);
}

/** Limits the stretch of the drawn particles, and takes them out of the obstacles, which must stand where they are drawn. */
export function projectParticles(garment: GarmentSim, thickness: f32, ground: f32): void {
  const shown = garment.shown;
  const points = garment.points;
  const maxDrag = splat(MAX_DRAG * garment.rig.scale);
  const capsules = garment.capsuleSet.capsules;
  for (let i = 0; i < capsules.length; i++) capsules[i].sweepTo(capsules[i].after);
  for (let pass = 0; pass < MAX_STRETCH_PASSES; pass++) {
    for (let i = 0; i < shown.length; i++) points.setBlock(i, shown[i].position);
    const wasFarOff = garment.deformer.limitStretch(points, garment.solved, garment.skinShares, MAX_STRETCH);
    for (let i = 0; i < shown.length; i++) {
      const position = applyLimits(garment, i, points.block(i));
      const isCaught = (position - points.block(i)).lengthSquared() > maxDrag * maxDrag;
      shown[i].previous = Vec3x4.choose(isCaught, position, shown[i].position);
      shown[i].position = position;
    }
    garment.obstacleSet.collide(shown, thickness, DRAPE_FRICTION, ground);
    keepOffCapsules(garment, DRAPE_FRICTION);
    if (!wasFarOff) break;
  }
  for (let pass = 0; pass < MAX_COLLISION_PASSES; pass++) if (!depenetrate(garment, thickness, ground)) break;
}

/** Pushes the drawn particles before the firm capsules, which have been swept. */
export function keepOffCapsules(garment: GarmentSim, friction: f32): void {
  const set = garment.capsuleSet;
  set.findContacts(garment.shown, 0, true);
  set.solveParticles(garment.shown, friction, Infinity);
}

/** Applies the maximum distance and the backstop to a block of positions, against the skin of this frame. */
export function applyLimits(garment: GarmentSim, block: i32, position: Vec3x4): Vec3x4 {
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

/**
 * Keeps a block of positions off the props and the other models, by the planes that the solver has found for them.
 *
 * @param turn How teleports have turned the cloth since the results, which are `lead` seconds old and had it at `solved`.
 * @param share How much of the correction is made.
 */
export function keepInFront(
  position: Vec3x4,
  solved: Vec3x4,
  planes: ContactPlanes,
  turn: Mat3x4,
  lead: Floats,
  share: Floats,
): void {
  const normal = turn * planes.normal;
  const depth = planes.speed * lead - planes.gap - (position - solved).dot(normal);
  position.set(position + normal * (depth.max(zero()) * share));
}

/** Takes particles out of the bodies by the shortest way, and says whether any had to go far. */
function depenetrate(garment: GarmentSim, thickness: f32, ground: f32): bool {
  const shown = garment.shown;
  for (let i = 0; i < shown.length; i++) {
    shown[i].previous = shown[i].position;
    garment.points.setBlock(i, shown[i].position);
  }
  garment.obstacleSet.collide(shown, thickness, 0, ground);
  keepOffCapsules(garment, 0);
  const far = splat(CONVERGED_DISTANCE * garment.rig.scale);
  for (let i = 0; i < shown.length; i++)
    if (((shown[i].position - garment.points.block(i)).lengthSquared() > far * far).any()) return true;
  return false;
}
