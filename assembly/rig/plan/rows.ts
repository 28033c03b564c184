// A rig's bodies and joints, as scripts hand them over: see src/core/rig/RigTable.ts. Every field is a double, so that
// one typed array holds a whole table. Numbers are finite, indices are in range, and a flag is 0 or 1.
import { Doubles } from "./Doubles";

/** Stands where a body's index would, for none. */
export const NO_BODY = -1;

@shared
@unmanaged
export class BodyRow {
  /** The body's pose in model space, at rest. */
  position: Doubles;
  rotation: Doubles;
  inertia: Doubles;
  /** These seven are as in a ColliderDef. A body whose shape is negative has no collider. */
  core: Doubles;
  radius: f64;
  shape: f64;
  friction: f64;
  restitution: f64;
  groups: f64;
  mask: f64;
  mass: f64;
  /** The share of each speed that the body loses in a second. */
  linearDamping: f64;
  angularDamping: f64;
  /** The linear damping as a rate (1/s), at the world's step. */
  drag: f64;
  bone: f64;
  keepsBonePosition: f64;
  /** MMD's mode 0. */
  isAnchor: f64;
  /** The body is an anchor, or is switched off and held to its bone. */
  followsBone: f64;
  isSteered: f64;

  /** Whether this body's mask has a group of the other's, and the other's a group of this one's. */
  meets(other: BodyRow): bool {
    return (i32(this.groups) & i32(other.mask)) != 0 && (i32(other.groups) & i32(this.mask)) != 0;
  }
}

/** Its vectors are those of a SpringJointDef, in their order. */
@shared
@unmanaged
export class JointRow {
  /** The joint's frame in each body. Until `correctRig`, B holds it in model space, and A nothing. */
  positionA: Doubles;
  rotationA: Doubles;
  positionB: Doubles;
  rotationB: Doubles;
  linearLower: Doubles;
  linearUpper: Doubles;
  linearStiffness: Doubles;
  angularLower: Doubles;
  angularUpper: Doubles;
  angularStiffness: Doubles;
  cone: Doubles;
  motorSpeed: Doubles;
  motorForce: Doubles;
  a: f64;
  b: f64;
  isOfPmx21: f64;
  /** How far the joint lets its sides slide apart. `correctRig` works it out. */
  play: f64;
}
