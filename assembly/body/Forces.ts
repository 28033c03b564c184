// Wind and force fields.
import { Body } from "./Body";
import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { PI, splat, zero } from "../math/floats";
import { sin } from "../math/trig";
import { Vec3, cross, dot, lengthSquared, normalize, vec3, vec4 } from "../math/vec3";

/** Gusts veer sideways by this share of what they add along the wind. */
const VEER = <f32>0.4;

@shared
@value
export class WindDef {
  velocity: Vec3;
  /** The share of its speed by which it rises and falls. */
  gust: f32;
  /** Seconds from one gust to the next, roughly. */
  gustPeriod: f32;
  /** The time on the wind's clock when the world's began, so that worlds of different ages share their gusts. */
  epoch: f64;
}

/** A ball in which bodies are pushed along, outwards and around, and slowed. */
@shared
@value
export class FieldDef {
  position: Vec3;
  push: Vec3;
  /** The axis of a whirl, as long as the whirl is strong. */
  vortex: Vec3;
  radial: f32;
  /** Per unit of speed. */
  drag: f32;
  radius: f32;
  /** The share of its strength that it has lost at its edge. */
  falloff: f32;
  /** The strengths are forces, and not accelerations. */
  isForce: bool;
}

@unmanaged
export class Forces {
  wind: WindDef;
  /** The wind in this step, with its gust. */
  air: Vec3;
  /** By id. Free slots hold null. */
  fields: List<FieldDef | null>;
  isActive: bool;

  static create(): Forces {
    const forces = Memory.allocate<Forces>();
    forces.fields = newList<FieldDef | null>();
    return forces;
  }

  release(): void {
    for (let id = 0; id < this.fields.length; id++) Memory.release(this.fields[id]);
    this.fields.release();
    Memory.release(this);
  }

  setField(id: i32, def: FieldDef): void {
    if (!this.fields.find(id)) this.fields.put(id, Memory.allocate<FieldDef>());
    Memory.copy(changetype<FieldDef>(this.fields[id]), def);
  }

  removeField(id: i32): void {
    Memory.release(this.fields[id]);
    this.fields[id] = null;
  }

  /** Gusts are a sum of waves whose periods have no common multiple. */
  update(time: f64): void {
    const wind = this.wind;
    this.air = wind.velocity;
    this.isActive = lengthSquared(wind.velocity) > 0;
    if (this.isActive && wind.gust > 0) {
      const turns = (wind.epoch + time) / wind.gustPeriod;
      const waves = sin(vec4(phaseOf(turns), phaseOf(turns * 0.382), phaseOf(turns * 2.414), phaseOf(turns * 0.707)));
      const along = dot(waves, vec3(0.5, 0.3, 0.2));
      const sideways = cross(vec3(0, VEER, 0), wind.velocity) * waves.wwww();
      this.air += (wind.velocity * along + sideways) * splat(wind.gust);
    }
    for (let id = 0; id < this.fields.length; id++) if (this.fields[id]) this.isActive = true;
  }

  @inline accelerationOf(body: Body, timeStep: f32): Vec3 {
    return this.isActive ? this.windOn(body, timeStep) + this.fieldsOn(body, timeStep) : zero();
  }

  /** Wind pushes until a body keeps up with it. Still air slows nothing, so a rig without wind moves as it was tuned. */
  private windOn(body: Body, timeStep: f32): Vec3 {
    const squared = lengthSquared(this.air);
    if (squared == 0) return zero();
    const lag = max<f32>(0, min<f32>(1 - dot(body.state.velocity.linear, this.air).x() / squared, 1));
    return this.air * splat(lag * min(body.def.windResponse, 1 / timeStep));
  }

  private fieldsOn(body: Body, timeStep: f32): Vec3 {
    let sum = zero();
    for (let id = 0; id < this.fields.length; id++) {
      if (!this.fields[id]) continue;
      const field = changetype<FieldDef>(this.fields[id]);
      const offset = body.state.pose.position - field.position;
      const distance = sqrt(lengthSquared(offset)) / field.radius;
      if (distance > 1) continue;
      const strength: f32 =
        (1 - field.falloff * distance) * body.def.fieldResponse * (field.isForce ? body.inverseMoments.w() : 1);
      const around = normalize(cross(field.vortex, offset)) * splat(sqrt(lengthSquared(field.vortex)));
      sum += (field.push + normalize(offset) * splat(field.radial) + around) * splat(strength);
      sum -= body.state.velocity.linear * splat(min(field.drag * abs(strength), 1 / timeStep));
    }
    return sum;
  }
}

function phaseOf(turns: f64): f32 {
  return <f32>(turns - floor(turns)) * (2 * PI);
}
