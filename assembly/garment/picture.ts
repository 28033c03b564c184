// @cold-all
// A frame that has nothing new to show draws the cloth's last picture again, as rig/display/carry.ts does for chains.
// Each particle keeps its offset from the skin, turned with the bone that the garment hangs from.
import { splat, zero } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { Quat, conjugate, multiply } from "../math/quat";
import { GarmentSim } from "./GarmentSim";
import { projectParticles } from "./projectParticles";

/** Keeps the particles that have just been worked out. */
export function keepPicture(garment: GarmentSim): void {
  for (let i = 0; i < garment.picture.length; i++) {
    garment.picture[i].position = garment.shown[i].position;
    garment.picture[i].skin = garment.targets[i].position;
  }
  garment.pictureRotation = anchorRotation(garment);
  garment.hasPicture = true;
}

export function dropGarmentPicture(garment: GarmentSim): void {
  garment.hasPicture = false;
}

/** Works out the particles on screen from the last picture. Returns false if there is none. */
export function carryGarment(garment: GarmentSim, thickness: f32, ground: f32): bool {
  if (!garment.hasPicture) return false;
  const rotation = anchorRotation(garment);
  const hasTurned = rotation.equals(garment.pictureRotation).bits() != 0b1111;
  const turn = Mat3x4.repeat(Mat4.compose(multiply(rotation, conjugate(garment.pictureRotation)), zero()));
  let hasMoved = false;
  for (let i = 0; i < garment.picture.length; i++) {
    const kept = garment.picture[i];
    const skin = garment.targets[i].position;
    garment.shown[i].position = kept.position + (skin - kept.skin);
    if (hasTurned) garment.shown[i].position = skin + turn * (kept.position - kept.skin);
    if (((skin - kept.skin).lengthSquared() > splat(thickness * thickness)).any()) hasMoved = true;
  }
  if (hasMoved) keepOffBody(garment, thickness, ground);
  return true;
}

/** Puts the particles on screen on the skin, but outside the body. It is for a cloth that has no results yet. */
export function drapeGarment(garment: GarmentSim, thickness: f32, ground: f32): void {
  for (let i = 0; i < garment.shown.length; i++) garment.shown[i].position = garment.targets[i].position;
  keepOffBody(garment, thickness, ground);
}

/** Pushes the particles out of the body as it is posed now, and closes the edges that this has torn. */
function keepOffBody(garment: GarmentSim, thickness: f32, ground: f32): void {
  for (let i = 0; i < garment.shown.length; i++) {
    garment.shown[i].previous = garment.shown[i].position;
    garment.solved.setBlock(i, garment.shown[i].position);
  }
  const obstacles = garment.obstacleSet.obstacles;
  for (let i = 0; i < obstacles.length; i++) {
    obstacles[i].start = garment.obstaclePose(i);
    obstacles[i].placeAt(obstacles[i].start);
    obstacles[i].sweepTo(obstacles[i].start, thickness);
  }
  const capsules = garment.capsuleSet.capsules;
  for (let i = 0; i < capsules.length; i++) {
    capsules[i].after = garment.capsules[i];
    capsules[i].sweepTo(garment.capsules[i]);
  }
  projectParticles(garment, thickness, ground);
}

function anchorRotation(garment: GarmentSim): Quat {
  return garment.rig.bonePose(garment.anchorBone, garment.rig.skeleton.animated).rotation;
}
