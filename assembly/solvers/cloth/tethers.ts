// Tethers, or long range attachments (Kim et al., 2012): a particle is kept no farther from its pin than the path
// through the cloth is long. One projection does what many passes over the edges would.
import { Floats, splat } from "../../math/floats";
import { Vec3x4 } from "../../math/Vec3x4";
import { IndexQuad, ParticleBlock } from "../../math/Particles";
import { keepWithin } from "../../geometry/particles/limits";

/** A particle this many tether lengths from its pin is snagged: only an obstacle that has caught it takes it so far. */
const SNAG_LENGTHS = <f32>1.5;

/** The tethers of four particles: the index of each one's pin, and its greatest distance from that pin. */
@unmanaged
export class TetherBlock {
  pins: IndexQuad;
  length: Floats;
}

/**
 * Keeps four particles within their tethers. A snagged one also loses its previous position, which frees it from the
 * obstacle.
 */
export function solveTethers(position: Vec3x4, block: ParticleBlock, pins: Vec3x4, length: Floats): void {
  const snagLength = length * splat(SNAG_LENGTHS);
  const isSnagged = ((block.previous - pins).lengthSquared() > snagLength * snagLength) & block.isFree;
  keepWithin(position, pins, length, block.isFree);
  if (isSnagged.any()) block.previous = Vec3x4.choose(isSnagged, position, block.previous);
}
