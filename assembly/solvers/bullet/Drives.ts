// What a part's tuning does to its bodies. All of it changes velocities ahead of the rows, so joints and contacts have
// the last word, and none of it depends on a body's mass.
//
// The spring and the damper are one implicit Euler step (Catto, Soft Constraints). With k the spring rate, c the damping
// rate, e the way to the target and u the anchor's velocity at the body:
//
//   v ← v + a / (1 + a) · (u + e · k / (c + h k) − v),   a = h (c + h k)
//
// A carried body takes its damping and its wind in the frame that carries it: that frame's velocity is taken off before
// them, and its new one is added after.
import { Records, newRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { BodySim } from "../../body/BodySim";
import { StepSettings } from "../../body/StepSettings";
import { splat } from "../../math/floats";
import { Velocity } from "../../math/Transform";
import { Vec3, cross, lengthSquared, lerp } from "../../math/vec3";
import { DriveDef } from "../../protocol/DriveDef";
import { forceSharesOf } from "./integrate";

@unmanaged
class Drive {
  def: DriveDef;
  body: BodySim;
  anchor: BodySim;

  @inline get lever(): Vec3 {
    return this.body.state.pose.position - this.anchor.state.pose.position;
  }
}

/** The drives of the open step. */
@unmanaged
export class Drives {
  private drives: Records<Drive>;

  static create(): Drives {
    const drives = Memory.allocate<Drives>();
    drives.drives = newRecords<Drive>();
    return drives;
  }

  release(): void {
    this.drives.release();
    Memory.release(this);
  }

  get isEmpty(): bool {
    return this.drives.length == 0;
  }

  /** The anchor must have made this step's move. */
  add(body: BodySim, anchor: BodySim, def: DriveDef, timeStep: f32): void {
    if (!body.isDynamic) return;
    const drive = this.drives.append();
    drive.def = def;
    drive.body = body;
    drive.anchor = anchor;
    body.extraWindShare = def.windScale - 1;
    if (!def.shortfall.linear.xyz().any() && !def.shortfall.angular.xyz().any()) return;
    const shortfall = Velocity.of(def.shortfall.at(drive.lever), def.shortfall.angular);
    body.state.pose = body.state.pose.advanced(shortfall, timeStep);
  }

  /** Takes the velocity with which they were carried off the bodies. */
  begin(timeStep: f32): void {
    for (let i = 0; i < this.drives.length; i++) {
      const drive = this.drives[i];
      const last = drive.def.lastCarried;
      const lastLever = drive.lever - cross(last.angular, drive.lever) * splat(timeStep);
      drive.body.state.velocity += Velocity.of(-last.at(lastLever), -last.angular);
    }
  }

  /** Call it once the bodies have had their damping, gravity and external forces. */
  finish(settings: StepSettings): void {
    for (let i = 0; i < this.drives.length; i++) {
      const drive = this.drives[i];
      const carried = drive.def.carried;
      const load = settings.gravity * splat(drive.def.gravityScale - 1) * forceSharesOf(drive.body, settings).xxxx();
      drive.body.externalLoad += load;
      drive.body.state.velocity += Velocity.of(
        carried.at(drive.lever) + load * splat(settings.timeStep),
        carried.angular,
      );
      pull(drive, settings.timeStep);
      if (drive.def.isLasting) continue;
      drive.body.extraWindShare = 0;
      this.drives.swapRemove(i--);
    }
  }
}

function pull(drive: Drive, timeStep: f32): void {
  const def = drive.def;
  const rate = def.dampingRate + timeStep * def.springRate;
  if (rate == 0) return;
  const state = drive.body.state;
  const anchor = drive.anchor.state;
  const error = state.pose.velocityTo(anchor.pose * def.target, 1);
  const grip = splat((timeStep * rate) / (1 + timeStep * rate));
  const gain = splat(min(def.springRate / rate, def.maxPullSpeed / (grip.x() * sqrt(lengthSquared(error.linear)))));
  state.velocity = Velocity.of(
    lerp(state.velocity.linear, anchor.velocity.at(drive.lever) + error.linear * gain, grip),
    lerp(state.velocity.angular, anchor.velocity.angular + error.angular * gain, grip),
  );
}
