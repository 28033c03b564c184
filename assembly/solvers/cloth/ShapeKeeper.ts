// Keeps a cloth near the shape of its targets, in two ways.
//
// A spring pulls each particle to its target. It is taken implicitly, on the offset u between the two, so that it is
// stable at any stiffness k and damping c (both per unit of mass). With Δu the offset's free move in a substep h:
//
//   Δu ← (Δu − h² k u) / (1 + h c + h² k)
//
// When both are very large the particle rides on its target, and an offset that a contact gives it decays at the rate k / c.
// Such a spring would tear the cloth apart round a limb that has carried it far away. So between one and three times the
// cloth's reach from its target, a particle's spring yields to a soft one.
//
// The rest lengths and rest bends take on a share of the targets' own. At a share of 1 no constraint pulls a cloth that
// lies on its targets, however those are stretched. A hinge that is folded against its targets' fold rests flat.
import { List, Records, newList, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Floats, one, splat, zero } from "../../math/floats";
import { IndexQuad, ParticleBlock, Points, blocksFor } from "../../math/Particles";
import { lengthsSquared, lerp, vec4 } from "../../math/vec3";
import { Vec3x4 } from "../../math/Vec3x4";
import { ClothDef } from "../../protocol/clothRecords";
import { EdgeBatch } from "./edges";
import { HingeBatch } from "./hinges";
import { MotionConstraint } from "./MotionConstraint";
import { TetherBlock } from "./tethers";

/** The natural frequency (rad/s) of the stiffest spring that edges can hold against. It is critically damped. */
const YIELDED_FREQUENCY = <f32>25;

@unmanaged
class SpringBlock {
  stiffness: Floats;
  damping: Floats;
}

/** The rest values of four constraints as they were modelled, and the share that their targets' take. */
@unmanaged
class RestBlend {
  modelled: Floats;
  share: Floats;

  @inline with(ofTargets: Floats): Floats {
    return lerp(this.modelled, ofTargets, this.share);
  }
}

@unmanaged
export class ShapeKeeper {
  private springs: Records<SpringBlock>;
  private perReach: f32;
  /** One for each batch or block of the cloth's. */
  private edgeBlends: Records<RestBlend>;
  private hingeBlends: Records<RestBlend>;
  private tetherBlends: Records<RestBlend>;

  /** Returns null if no particle keeps its shape. */
  static create(
    def: ClothDef,
    edges: Records<EdgeBatch>,
    hinges: Records<HingeBatch>,
    tethers: Records<TetherBlock>,
  ): ShapeKeeper | null {
    let isWanted = false;
    for (let i = 0; i < def.particleCount && !isWanted; i++)
      isWanted = Memory.after(def.particles, i).shapeStiffness + Memory.after(def.particles, i).shapeShare > 0;
    if (!isWanted) return null;

    const keeper = Memory.allocate<ShapeKeeper>();
    const shares = newList<f32>();
    // The spare particle of unused lanes lies in a block after the last.
    shares.zero(4 * (tethers.length + 1));
    keeper.perReach = 1 / def.shapeReach;
    keeper.springs = zeroedRecords<SpringBlock>(blocksFor(def.particleCount));
    for (let i = 0; i < def.particleCount; i++) {
      const particle = Memory.after(def.particles, i);
      const spring = keeper.springs[i >> 2];
      spring.stiffness = spring.stiffness.withLane(i & 3, particle.shapeStiffness);
      spring.damping = spring.damping.withLane(i & 3, particle.shapeDamping);
      shares[i] = particle.shapeShare;
    }
    keeper.edgeBlends = zeroedRecords<RestBlend>(edges.length);
    for (let i = 0; i < edges.length; i++) {
      keeper.edgeBlends[i].modelled = edges[i].rest;
      keeper.edgeBlends[i].share = pick(shares, edges[i].a).min(pick(shares, edges[i].b));
    }
    keeper.hingeBlends = zeroedRecords<RestBlend>(hinges.length);
    for (let i = 0; i < hinges.length; i++) {
      const blend = keeper.hingeBlends[i];
      blend.modelled = hinges[i].rest;
      for (let lane = 0; lane < 4; lane++) {
        const share = pick(shares, Memory.after(hinges[i].first, lane).particles).sum().x() / 4;
        blend.share = blend.share.withLane(lane, share);
      }
    }
    keeper.tetherBlends = zeroedRecords<RestBlend>(tethers.length);
    for (let i = 0; i < tethers.length; i++) {
      keeper.tetherBlends[i].modelled = tethers[i].length;
      keeper.tetherBlends[i].share = shares.lanes(4 * i);
    }
    shares.release();
    return keeper;
  }

  release(): void {
    this.springs.release();
    this.edgeBlends.release();
    this.hingeBlends.release();
    this.tetherBlends.release();
    Memory.release(this);
  }

  /** Sets the constraints' rest values for a step that starts at these positions, and ends on these targets. */
  blendRestShape(
    targets: Points,
    positions: Points,
    edges: Records<EdgeBatch>,
    hinges: Records<HingeBatch>,
    tethers: Records<TetherBlock>,
  ): void {
    for (let i = 0; i < edges.length; i++) {
      const batch = edges[i];
      batch.rest = this.edgeBlends[i].with((targets.pick(batch.b) - targets.pick(batch.a)).lengthSquared().sqrt());
    }
    const x = targets.view;
    for (let i = 0; i < hinges.length; i++) {
      const batch = hinges[i];
      const bends = lengthsSquared(
        batch.first.bend(x),
        batch.second.bend(x),
        batch.third.bend(x),
        batch.fourth.bend(x),
      );
      // The constraint has no sign, so it would hold a dent in. With a rest bend of zero, the spring turns that back out.
      const isInverted = batch.folds(x) * batch.folds(positions.view) < zero();
      batch.rest = isInverted.choose(zero(), this.hingeBlends[i].with(bends.sqrt()));
    }
    for (let i = 0; i < tethers.length; i++) {
      const blend = this.tetherBlends[i];
      const excess = (targets.block(i) - targets.pick(tethers[i].pins)).lengthSquared().sqrt() - blend.modelled;
      tethers[i].length = blend.modelled + excess.max(zero()) * blend.share;
    }
  }

  /**
   * Adds the springs to the predicted positions of one substep.
   *
   * @param fraction The share of the step that is done when this substep ends, and `span` the substep's own share.
   */
  pull(
    predicted: Points,
    blocks: Records<ParticleBlock>,
    constraints: Records<MotionConstraint>,
    substep: f32,
    fraction: f32,
    span: f32,
  ): void {
    const h = splat(substep);
    for (let i = 0; i < blocks.length; i++) {
      const spring = this.springs[i];
      const target = constraints[i].targetAt(splat(fraction));
      const offset = blocks[i].previous - constraints[i].targetAt(splat(fraction - span));
      const next = predicted.block(i);
      const freeOffset = next - target;
      const change = springChange(offset, freeOffset, spring.stiffness, spring.damping, h);
      const yielding = ((offset.lengthSquared().sqrt() * splat(this.perReach) - one()) * splat(0.5)).clamp(
        zero(),
        one(),
      );
      if ((yielding > zero()).any()) {
        const stiffness = spring.stiffness.min(splat(YIELDED_FREQUENCY * YIELDED_FREQUENCY));
        const soft = springChange(offset, freeOffset, stiffness, spring.damping.min(splat(2 * YIELDED_FREQUENCY)), h);
        change.set(change + (soft - change) * yielding);
      }
      predicted.setBlock(i, next + (change & blocks[i].isFree));
    }
  }
}

/** The equation above, solved for the new offset u + Δu, less the offset that was predicted. */
function springChange(offset: Vec3x4, freeOffset: Vec3x4, stiffness: Floats, damping: Floats, h: Floats): Vec3x4 {
  const pull = stiffness * h * h;
  const resistance = damping * h;
  return (offset * resistance - freeOffset * (resistance + pull)) * (one() / (one() + resistance + pull));
}

function pick(values: List<f32>, indices: IndexQuad): Floats {
  return vec4(values[indices.a], values[indices.b], values[indices.c], values[indices.d]);
}
