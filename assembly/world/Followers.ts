// A rig jumps at a seek or a teleport. What is joined to it goes along, or its joints would fling it after the rig.
import { Body } from "../body/Body";
import { List, newList } from "../base/Buffer";
import { Joint } from "../solvers/softstep/Joint";

/** The dynamic bodies that are not tuned, and that hang by joints from one that is: their `leader`. */
@unmanaged
export class Followers extends List<Body> {
  static create(): Followers {
    return changetype<Followers>(newList<Body>());
  }

  /** Free slots hold null. */
  track(bodies: List<Body | null>, joints: List<Joint | null>): void {
    this.clear();
    for (let id = 0; id < bodies.length; id++) {
      const body = bodies[id];
      if (body) body.leader = body.def.isBulletBody ? body : null;
    }
    for (let found = -1; found < this.length;) {
      found = this.length;
      for (let id = 0; id < joints.length; id++) {
        const joint = joints[id];
        if (!joint || joint.isBroken) continue;
        this.enlist(joint.bodyA, joint.bodyB.leader);
        this.enlist(joint.bodyB, joint.bodyA.leader);
      }
    }
  }

  private enlist(body: Body, leader: Body | null): void {
    if (!leader || body.leader || !body.isDynamic) return;
    body.leader = leader;
    this.push(body);
  }
}
