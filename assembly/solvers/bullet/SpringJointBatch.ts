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
  outputs: BodyQuad;
  /** From each body's centre of mass to the joint, in world axes. */
  offset: Vec3x4;
  inverseMass: Floats;
  inverseInertia: Symmetricx4;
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

  @inline measure(): void {
    const angularRows = this.angularRows;
    const linearRows = this.linearRows;
    const a = this.a;
    const b = this.b;
    const spinB = b.bodies.angularVelocity;
    if (this.isAnchored) {
      angularRows.values = this.angularAxes.transposedTimes(spinB);
      linearRows.values = this.arms.transposedTimes(spinB);
      linearRows.values += this.linearAxes.transposedTimes(b.bodies.linearVelocity);
      return;
    }
    const spinA = a.bodies.angularVelocity;
    angularRows.values = this.angularAxes.transposedTimes(spinB - spinA);
    linearRows.values = spinB.cross(b.offset) - spinA.cross(a.offset);
    linearRows.values = this.linearAxes.transposedTimes(b.bodies.linearVelocityFrom(a.bodies) + linearRows.values);
  }

  @inline solveRows(): void {
    const impulses = this.first.solve(this.first.values);
    this.first.values = impulses;
    this.second.values = this.second.solve(this.second.values + this.secondByFirst * impulses);
  }

  @inline apply(): void {
    const angularRows = this.angularRows;
    const linearRows = this.linearRows;
    const a = this.a;
    const b = this.b;
    angularRows.values = this.angularAxes * angularRows.values;
    const impulse = this.linearAxes * linearRows.values;
    b.outputs.addLinearVelocity(impulse * b.inverseMass);
    if (this.isAnchored) {
      angularRows.values += this.arms * linearRows.values;
    } else {
      a.outputs.addLinearVelocity(impulse * -a.inverseMass);
      a.outputs.addAngularVelocity(a.inverseInertia * (impulse.cross(a.offset) - angularRows.values));
      angularRows.values += b.offset.cross(impulse);
    }
    b.outputs.addAngularVelocity(b.inverseInertia * angularRows.values);
  }
}
