// Wind and force fields.
import { BodySim } from "./BodySim";
import { List, newList } from "../base/Buffer";
import { Memory } from "../base/memory";
import { PI, splat, zero } from "../math/floats";
import { sin } from "../math/trig";
import { Vec3, cross, dot, lengthSquared, normalize, vec3, vec4 } from "../math/vec3";

/** Gusts veer sideways by this share of their strength along the wind, so that hair does not stream in one plane. */
const VEER = <f32>0.4;

/** The definition of a world's wind. */
@shared
@value
export class WindDef {
  velocity: Vec3;
  /** The share of the wind's speed by which gusts raise and lower it. */
  gust: f32;
  /** The approximate time (s) from one gust to the next. */
  gustPeriod: f32;
  /** The time (s) on the wind's clock when the world's began, so that worlds of different ages share their gusts. */
  epoch: f64;
}

/** The definition of a force field: a ball in which bodies are accelerated and slowed. Its four parts add up. */
@shared
@value
export class FieldDef {
  position: Vec3;
  /** The uniform part, which is the same everywhere in the ball. */
  push: Vec3;
  /** The axis of the vortex part. Its length is that part's strength. */
  vortex: Vec3;
  /** The strength of the radial part, which points away from the centre. */
  radial: f32;
  /** The strength of the drag, per unit of a body's speed. */
  drag: f32;
  radius: f32;
  /** The share of its strength that the field has lost at its edge. */
  falloff: f32;
  /** Whether the strengths are forces. Otherwise they are accelerations. */
  isForce: bool;
}

/** A world's wind and force fields, which every solver reads. */
@unmanaged
export class Forces {
  wind: WindDef;
  /** The velocity of the air in this step, gust included. */
  air: Vec3;
  /** The force fields by id. Free slots hold null. */
  fields: List<FieldDef | null>;
  /** Whether there is any wind or field in this step. */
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

  /**
   * Sets `air` and `isActive` for the step at this time. Gusts are a sum of sines of unrelated periods, so they do not
   * visibly repeat.
   */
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

  /** The acceleration that the wind and the fields give a body. */
  @inline accelerationOf(body: BodySim, timeStep: f32): Vec3 {
    return this.isActive ? this.windOn(body, timeStep) + this.fieldsOn(body, timeStep) : zero();
  }

  /**
   * The wind's acceleration of a body, which ends once the body keeps up with it. Still air slows nothing, so a rig
   * without wind moves as its author tuned it.
   */
  private windOn(body: BodySim, timeStep: f32): Vec3 {
    const squared = lengthSquared(this.air);
    if (squared == 0) return zero();
    const lag = max<f32>(0, min<f32>(1 - dot(body.state.velocity.linear, this.air).x() / squared, 1));
    return this.air * splat(lag * min(body.def.windResponse * (1 + body.extraWindShare), 1 / timeStep));
  }

  private fieldsOn(body: BodySim, timeStep: f32): Vec3 {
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
