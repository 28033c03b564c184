// From cloth to mesh. The front buffer holds the cloth as it was when the last frame was posed, so each particle is
// brought up to date in two ways, and a blend of the two is drawn:
//
//   coasting   along its own velocity: right for cloth that swings free
//   riding     at its old offset from the skin: right at the pins, and after a jump or a late result
//
// Last, the particles are pushed out of the bodies as those are drawn.
import { Packet } from "../channel/Packet";
import { clothResults, resultTime } from "../channel/results";
import { Memory } from "../core/memory";
import { TINY, one, splat } from "../math/floats";
import { Mat3x4 } from "../math/Mat3x4";
import { Mat4 } from "../math/Mat4";
import { Vec3x4 } from "../math/Vec3x4";
import { Garment } from "./Garment";

/** A particle coasts for at most this many steps, which covers 30 Hz. */
const LONGEST_COAST = <f32>2.25;

/** It is never drawn farther than this (units) from where it would ride. */
const LONGEST_SLIP = <f32>1;

/** Works out the particles on screen from the front buffer. */
export function composeGarment(
  garment: Garment,
  front: Packet,
  now: f64,
  timeStep: f32,
  thickness: f32,
  ground: f32,
): void {
  const rig = garment.rig;
  const age = <f32>(now - resultTime(front, rig.world)) + timeStep;
  const coast = splat(min(age, LONGEST_COAST * timeStep));
  const results = clothResults(front, rig.world, garment.cloth);
  for (let i = 0; i < garment.shown.length; i++) {
    const result = Memory.after(results, i);
    const skin = garment.targets[i].position;
    const riding = skin + (result.position - result.target);
    const slip = result.position + result.velocity * coast - riding;
    const allowed = splat(LONGEST_SLIP * rig.scale) / slip.lengthSquared().max(splat(TINY)).sqrt();
    const position = riding + slip * allowed.min(one() - garment.grips.lanes(4 * i));
    // A particle that has left the finite numbers is drawn on the skin.
    const block = garment.shown[i];
    block.position = Vec3x4.choose(position.lengthSquared() < splat(Infinity), position, skin);
    block.previous = block.position;
  }

  const obstacles = garment.surroundings.obstacles;
  for (let i = 0; i < obstacles.length; i++) {
    const body = rig.bodies[obstacles[i].body];
    const pose = rig.bonePose(body.bone, rig.skeleton.shown) * body.bodyInBone;
    obstacles[i].placeAt(pose);
    obstacles[i].sweepTo(pose, thickness);
  }
  garment.surroundings.collide(garment.shown, thickness, 0, ground);
}

/**
 * Deforms the drawn vertices.
 *
 * @param weight From the skinned pose (0) to that of the last `composeGarment` (1).
 */
export function deformGarment(garment: Garment, weight: f32): void {
  const rig = garment.rig;
  const toModel = rig.root.inverse();
  const turn = Mat3x4.repeat(Mat4.compose(toModel.rotation, toModel.position));
  for (let i = 0; i < garment.shown.length; i++) {
    garment.points.setBlock(
      i,
      (turn * garment.shown[i].position + Vec3x4.repeat(toModel.position)) * splat(1 / rig.scale),
    );
  }
  garment.surface.deform(garment.points, garment.skinning, weight);
}
