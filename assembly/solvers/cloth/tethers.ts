// A particle is no farther from its pin than it is through the cloth (Kim et al., Long Range Attachments, 2012). One
// projection does what many passes over the edges would.
import { Floats, splat } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";
import { IndexQuad, ParticleBlock } from "../../math/Particles";
import { keepWithin } from "../../geometry/particles/limits";

/** Only an obstacle that has caught a particle can take it this many tether lengths from its pin. */
const SNAG_LENGTHS = <f32>1.5;

@unmanaged
export class TetherBlock {
  pins: IndexQuad;
  length: Floats;
}

/** A snagged particle also forgets where it came from, which takes it off the obstacle. */
export function tether(position: Vec3x4, block: ParticleBlock, pins: Vec3x4, length: Floats): void {
  const snagLength = length * splat(SNAG_LENGTHS);
  const isSnagged = ((block.previous - pins).lengthSquared() > snagLength * snagLength) & block.isFree;
  keepWithin(position, pins, length, block.isFree);
  if (isSnagged.any()) block.previous = Vec3x4.choose(isSnagged, position, block.previous);
}
