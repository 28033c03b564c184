// A particle is no farther from its pin than it is through the cloth (Kim et al., Long Range Attachments, 2012). One
// projection does what many passes over the edges would.
import { Floats, Mask, TINY, one, splat, zero } from "../math/floats";
import { Vec3x4 } from "../math/Vec3x4";
import { IndexQuad } from "./Particles";

@unmanaged
export class TetherBlock {
  pins: IndexQuad;
  length: Floats;
}

export function keepWithin(position: Vec3x4, center: Vec3x4, radius: Floats, isFree: Mask): void {
  const offset = position - center;
  const excess = (one() - radius / offset.lengthSquared().max(splat(TINY)).sqrt()).max(zero());
  position.set(position - offset * (excess & isFree));
}
