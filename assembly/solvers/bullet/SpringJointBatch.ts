// A pass over the six rows of four joints, in three phases. `measure` finds the rows' speeds once, and in `solveRows`
// each row corrects the speeds of those after it. That is the same as applying each impulse to the bodies in turn, with
// half the wait between one row and the next. `apply` then gives the bodies all six impulses at once.
//
// Each phase hands over through memory. That lets the solver overlap the phases of batches that share no body, and keeps
// few values alive at a time: Node 20's compiler would otherwise load everything first, and spill most of it.
import { BodyQuad } from "../../body/BodyQuad";
import { Floats } from "../../math/floats";
import { Mat3x4 } from "../../math/Mat3x4";
import { Symmetricx4 } from "../../math/Symmetricx4";
import { Vec3x4 } from "../../math/Vec3x4";
import { SpringRows } from "./SpringAxis";

/** The bodies at one end of four joints. */
@value
export class JointEnd {
  bodies: BodyQuad;
  /** From each body's centre of mass to the joint, in world axes. */
  offset: Vec3x4;
  inverseMass: Floats;
  inverseInertia: Symmetricx4;
}

/** A number for each of a batch's six rows. A pass has their speeds here, and then their impulses. */
@unmanaged
export class RowValues {
  angular: Vec3x4;
  linear: Vec3x4;
}

/** The rows of four spring joints of one kind that share no dynamic body, a joint to a lane. */
@unmanaged
export class SpringJointBatch {
  /** Whether the bodies at end A are kinematic. Their speeds are then part of the rows' targets. */
  isAnchored: bool;
  usesFrameOffset: bool;
  /** End B is dynamic. Joints whose own body B is not are solved with their ends swapped and their axes negated. */
  a: JointEnd;
  b: JointEnd;
  /** The rows' directions. */
  angularAxes: Mat3x4;
  linearAxes: Mat3x4;
  /** The angular rows and then the linear ones, or the other way round without `usesFrameOffset`. */
  first: SpringRows;
  second: SpringRows;
  /** What the impulses of the first three rows add to the speeds of the others. */
  secondByFirst: Mat3x4;
  /** The lever arms of the linear rows at end B. An anchored joint may drop some, so its offset cannot stand for them. */
  arms: Mat3x4;

  @inline get angularRows(): SpringRows {
    return this.usesFrameOffset ? this.first : this.second;
  }

  @inline get linearRows(): SpringRows {
    return this.usesFrameOffset ? this.second : this.first;
  }

  @inline measure(speeds: RowValues): void {
    const a = this.a;
    const b = this.b;
    const spinB = b.bodies.angularVelocity;
    if (this.isAnchored) {
      speeds.angular = this.angularAxes.transposedTimes(spinB);
      speeds.linear = this.arms.transposedTimes(spinB);
      speeds.linear += this.linearAxes.transposedTimes(b.bodies.linearVelocity);
      return;
    }
    const spinA = a.bodies.angularVelocity;
    speeds.angular = this.angularAxes.transposedTimes(spinB - spinA);
    speeds.linear = spinB.cross(b.offset) - spinA.cross(a.offset);
    speeds.linear = this.linearAxes.transposedTimes(b.bodies.linearVelocityFrom(a.bodies) + speeds.linear);
  }

  /** Replaces the rows' speeds by their impulses. */
  @inline solveRows(values: RowValues): void {
    const first = this.usesFrameOffset ? values.angular : values.linear;
    const second = this.usesFrameOffset ? values.linear : values.angular;
    const impulses = this.first.solve(first);
    first.set(impulses);
    second.set(this.second.solve(second + this.secondByFirst * impulses));
  }

  @inline apply(impulses: RowValues): void {
    const a = this.a;
    const b = this.b;
    impulses.angular = this.angularAxes * impulses.angular;
    const impulse = this.linearAxes * impulses.linear;
    b.bodies.addLinearVelocity(impulse * b.inverseMass);
    if (this.isAnchored) {
      impulses.angular += this.arms * impulses.linear;
    } else {
      a.bodies.addLinearVelocity(impulse * -a.inverseMass);
      a.bodies.addAngularVelocity(a.inverseInertia * (impulse.cross(a.offset) - impulses.angular));
      impulses.angular += b.offset.cross(impulse);
    }
    b.bodies.addAngularVelocity(b.inverseInertia * impulses.angular);
  }
}
