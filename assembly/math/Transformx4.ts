import { Memory } from "../base/memory";
import { Quatx4 } from "./Quatx4";
import { Transform } from "./Transform";
import { Vec3x4 } from "./Vec3x4";

/** Four rigid motions, one to a lane. */
@value
export class Transformx4 {
  position: Vec3x4;
  rotation: Quatx4;

  static of(position: Vec3x4, rotation: Quatx4): Transformx4 {
    const result = Memory.temporary<Transformx4>();
    result.position = position;
    result.rotation = rotation;
    return result;
  }

  static gather(a: Transform, b: Transform, c: Transform, d: Transform): Transformx4 {
    return Transformx4.of(
      Vec3x4.gather(a.position, b.position, c.position, d.position),
      Quatx4.gather(a.rotation, b.rotation, c.rotation, d.rotation),
    );
  }

  /** Takes frames on four bodies to the world's axes, about those bodies' centres. */
  turnedBy(rotation: Quatx4): Transformx4 {
    return Transformx4.of(rotation.rotate(this.position), rotation * this.rotation);
  }
}
