// @cold-all
import { splat } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, vec4 } from "../math/vec3";
import { WorldSim } from "./WorldSim";

/** New coordinates for a world: a point at p, mirrored along X if `flips`, is now at factor · p + shift. */
@shared
@value
export class CoordinateChange {
  shift: Vec3;
  factor: f32;
  flips: bool;

  /** Converts a displacement or a linear velocity. */
  vector(v: Vec3): Vec3 {
    return v * vec4(this.flips ? -1 : 1, 1, 1, 1) * splat(this.factor);
  }

  /** Converts an axial vector, such as an angular velocity, or a quaternion. A mirror reverses their sense. */
  axial(v: v128): v128 {
    return this.flips ? v * vec4(1, -1, -1, 1) : v;
  }

  pose(pose: Transform): Transform {
    return Transform.of(this.vector(pose.position) + this.shift, this.axial(pose.rotation));
  }
}

/**
 * Moves the bodies to new coordinates, in which the client then defines everything again. Bullet bodies and those that
 * are attached to them are left to their rig, which treats the change as a teleport.
 */
export function rebase(world: WorldSim, change: CoordinateChange): void {
  world.coupling.flush();
  for (let id = 0; id < world.bodies.length; id++) {
    const body = world.bodies[id];
    if (!body || body.attachedTo) continue;
    const velocity = body.state.velocity;
    const massFrame = body.def.massFrame;
    body.state.pose = body.previousPose = change.pose(body.state.pose);
    body.state.velocity = Velocity.of(change.vector(velocity.linear), change.axial(velocity.angular));
    body.target = change.pose(body.target);
    massFrame.set(Transform.of(change.vector(massFrame.position), change.axial(massFrame.rotation)));
    body.hasJumped = true;
    world.coupling.noteJump(body);
  }
}
