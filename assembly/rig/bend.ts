// In long frames the solver has run on a guess of where the anchors would be. This passes the guess's error down each
// chain on screen, as a sudden pull would travel: every joint stays closed, and every body lags behind its own.
//
// A body's shift is a small rigid motion, which moves the point p by u + ω × p. If its joint is moved by d, a
// body with its centre at c from the joint, and a radius of gyration k, turns by ω = d × c / (|c|² + k²).
import { rotate } from "../math/quat";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, cross } from "../math/vec3";
import { Rig, RigBody } from "./Rig";

/** Gives an anchor the shift that takes it this share of the way from where it is `shown` to `actual`. */
export function shiftAnchor(body: RigBody, actual: Transform, share: f32): void {
  const error = body.shown.velocityTo(actual, 1 / share);
  body.shift = Velocity.of(error.linear - cross(error.angular, body.shown.position), error.angular);
}

/** Shifts the `shown` poses of the bodies that hang from the anchors. */
export function bendChains(rig: Rig): void {
  for (let i = 0; i < rig.links.length; i++) {
    const link = rig.links[i];
    const body = link.body;
    const joint = body.shown.point(link.joint);
    const pull = shiftAt(link.parent.shift, joint);
    const turn = cross(pull, rotate(body.shown.rotation, link.lever));
    body.shift = Velocity.of(pull - cross(turn, joint), turn);
    body.shown = body.shown.advanced(Velocity.of(shiftAt(body.shift, body.shown.position), turn), 1);
  }
}

function shiftAt(shift: Velocity, point: Vec3): Vec3 {
  return shift.linear + cross(shift.angular, point);
}
