// From cloth to mesh. The front buffer holds the cloth as it was when the last frame was posed, so each particle is
// brought up to date in two ways, and a blend of the two is drawn:
//
//   extrapolated   along its own velocity: right for cloth that swings free
//   skinned        at its old offset from the skin: right at pins, for a kept shape, and after a jump or a late result
//
// Where rigid bodies swing the skin and the cloth goes its own way, the offset is from the nearest pin. The rig's
// flutter would otherwise be added to the cloth's.
//
// Then the bodies sweep from where they were then to where they are drawn, and push the particles before them.
import { ContactPlanes } from "../protocol/clothRecords";
import { Packet } from "../protocol/Packet";
import { clothPlanes, clothResults, resultTime } from "../protocol/results";
import { Memory } from "../base/memory";
import { TINY, one, splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { Vec3x4 } from "../math/Vec3x4";
import { BatchFrame } from "./BatchHistory";
import { GarmentSim } from "./GarmentSim";
import { nearnessToRig } from "./MeshDeformer";
import { keepPicture } from "./picture";
import {
  STRIKE_FRICTION,
  applyLimits,
  isTorn,
  keepInFront,
  keepOffCapsules,
  projectParticles,
} from "./projectParticles";

/** A particle is extrapolated for up to this many steps, which covers 30 Hz. */
const MAX_EXTRAPOLATION = <f32>2.25;

/** Beyond `MAX_EXTRAPOLATION`, a particle fades to its skinned place over this many steps. */
const FADE_STEPS = <f32>3;

/** A particle is never drawn farther than this (model units) from its skinned place. */
const MAX_SLIP = <f32>1;

/** Works out the particles on screen from the front buffer, which holds the results of `frontBatch`. @cold */
export function composeGarment(
  garment: GarmentSim,
  front: Packet,
  frontBatch: f64,
  now: f64,
  timeStep: f32,
  thickness: f32,
  ground: f32,
): void {
  const rig = garment.rig;
  const frame = garment.history.at(frontBatch);
  const turn = Mat3x4.repeat(Mat4.compose(frame.teleported.rotation, frame.teleported.position));
  const shift = Vec3x4.repeat(frame.teleported.position);
  const age = <f32>(now - resultTime(front, rig.world)) / timeStep + 1;
  const lead = splat(min(age, MAX_EXTRAPOLATION + FADE_STEPS) * timeStep);
  const trust = splat(max<f32>(0, 1 - max<f32>(0, age - MAX_EXTRAPOLATION) / FADE_STEPS));
  const results = clothResults(front, rig.world, garment.cloth);
  const planes = clothPlanes(front, rig.world, garment.cloth);
  const skinMoves = garment.points;
  for (let i = 0; i < garment.shown.length; i++)
    skinMoves.setBlock(i, garment.targets[i].position - (turn * Memory.after(results, i).target + shift));
  for (let i = 0; i < garment.shown.length; i++) {
    const result = Memory.after(results, i);
    const skin = garment.targets[i].position;
    const solved = turn * result.position + shift;
    const nearness = nearnessToRig((result.position - result.target).lengthSquared() / splat(rig.scale * rig.scale));
    const pinShare = (one() - garment.followShares.lanes(4 * i) * nearness) * trust;
    const skinMove = skinMoves.block(i);
    const skinned = solved + skinMove + (skinMoves.pick(garment.pins[i]) - skinMove) * pinShare;
    const slip = solved + turn * result.velocity * lead - skinned;
    const allowed = splat(MAX_SLIP * rig.scale) / slip.lengthSquared().max(splat(TINY)).sqrt();
    const blended = skinned + slip * (allowed.min(one() - garment.skinShares.lanes(4 * i)) * trust);
    if (planes) keepInFront(blended, solved, Memory.after<ContactPlanes>(planes, i), turn, lead, trust);
    const position = applyLimits(garment, i, blended);
    // A particle that has left the finite numbers is drawn on the skin.
    const isFinite = position.lengthSquared() < splat(Infinity);
    garment.shown[i].position = Vec3x4.choose(isFinite, position, skin);
    garment.shown[i].previous = Vec3x4.choose(isFinite, solved, skin);
    garment.solved.setBlock(i, garment.shown[i].previous);
  }

  const obstacles = garment.obstacleSet.obstacles;
  for (let i = 0; i < obstacles.length; i++) {
    obstacles[i].start = garment.obstaclePose(i);
    obstacles[i].placeAt(frame.teleported * frame.obstacles[i]);
    obstacles[i].sweepTo(obstacles[i].start, thickness);
  }
  garment.obstacleSet.collide(garment.shown, thickness, STRIKE_FRICTION, ground);
  for (let i = 0; i < obstacles.length; i++) obstacles[i].sweepTo(obstacles[i].start, thickness);
  clampToCapsules(garment, frame);
  if (age > MAX_EXTRAPOLATION || isTorn(garment)) projectParticles(garment, thickness, ground);
  else garment.capsuleSet.solveSurfaces(garment.shown, Infinity);
  keepPicture(garment);
}

/** Sweeps the capsules from where the results had them to where they are drawn, and pushes the cloth before them. */
function clampToCapsules(garment: GarmentSim, frame: BatchFrame): void {
  const capsules = garment.capsuleSet.capsules;
  for (let i = 0; i < capsules.length; i++) {
    capsules[i].after = garment.capsules[i];
    if (frame.capsules.length) capsules[i].after = frame.capsules[i].moved(frame.teleported);
    capsules[i].sweepTo(garment.capsules[i]);
  }
  keepOffCapsules(garment, STRIKE_FRICTION);
}

/**
 * Deforms the drawn vertices.
 *
 * @param weight From the skinned pose (0) to that of the last `composeGarment` (1).
 */
export function deformGarment(garment: GarmentSim, weight: f32): void {
  const rig = garment.rig;
  const toModel = rig.root.inverse();
  const turn = Mat3x4.repeat(Mat4.compose(toModel.rotation, toModel.position));
  for (let i = 0; i < garment.shown.length; i++) {
    garment.points.setBlock(
      i,
      (turn * garment.shown[i].position + Vec3x4.repeat(toModel.position)) * splat(1 / rig.scale),
    );
  }
  garment.deformer.deform(garment.points, garment.skinned, garment.skinning, weight);
}
