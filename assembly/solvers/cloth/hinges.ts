// Bending, over the four particles of two triangles with a common edge. Weights k are chosen so that the sum
// v = Σ kᵢ xᵢ vanishes when the pair lies flat, and grows with the angle between them (Volino and Magnenat-Thalmann,
// Simple Linear Bending Stiffness in Particle Systems, 2006).
//
//   C = |v| − rest,   ∂C/∂xᵢ = kᵢ v / |v|,   Δxᵢ = −wᵢ kᵢ (v / |v|) · C / (Σ wᵢ kᵢ² + α / h²)
import { Records, newList, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Floats, TINY, splat } from "../../math/floats";
import { dotQuat } from "../../math/quat";
import { Vec3, Vec4, cross, dot, lengthSquared, lengthsSquared, vec4 } from "../../math/vec3";
import { NO_CONSTRAINT, colourConstraints } from "./colouring";
import { HingeDef, ParticleDef } from "../../protocol/clothRecords";
import { IndexQuad, Points, PointsView } from "../../math/Particles";

/**
 * The under-relaxation factor, by which a stiff hinge's correction is divided, since many hinges pull on each particle.
 * At 1, fine leather never comes to rest.
 */
const UNDER_RELAXATION = <f32>2;

/** One bending constraint, over the four particles of two triangles with a common edge. */
@value
class Hinge {
  particles: IndexQuad;
  /** The weight kᵢ of each particle. */
  weights: Vec4;
  /** Each particle's share of a correction: its weight times its inverse mass, wᵢ kᵢ. */
  shares: Vec4;

  /**
   * The bend vector Σ kᵢ xᵢ. The weights sum to zero, so it is taken about the first particle, where rounding does
   * least harm.
   */
  bend(x: PointsView): Vec3 {
    const p = this.particles;
    const k = this.weights;
    const origin = x[p.a];
    return (x[p.b] - origin) * k.yyyy() + (x[p.c] - origin) * k.zzzz() + (x[p.d] - origin) * k.wwww();
  }

  /** A number whose sign tells to which side of its edge the pair is folded. */
  fold(x: PointsView): f32 {
    const p = this.particles;
    const origin = x[p.a];
    return dot(x[p.b] - origin, cross(x[p.c] - origin, x[p.d] - origin)).x();
  }

  correct(x: PointsView, correction: Vec3): void {
    const p = this.particles;
    const shares = this.shares;
    const a = x.at(p.a);
    const b = x.at(p.b);
    const c = x.at(p.c);
    const d = x.at(p.d);
    a.value -= correction * shares.xxxx();
    b.value -= correction * shares.yyyy();
    c.value -= correction * shares.zzzz();
    d.value -= correction * shares.wwww();
  }
}

/** Four bending constraints that share no particle. */
@unmanaged
export class HingeBatch {
  first: Hinge;
  second: Hinge;
  third: Hinge;
  fourth: Hinge;
  rest: Floats;
  /** Each hinge's inverse effective mass, Σ wᵢ kᵢ². */
  inverseMass: Floats;
  compliance: Floats;

  folds(x: PointsView): Floats {
    return vec4(this.first.fold(x), this.second.fold(x), this.third.fold(x), this.fourth.fold(x));
  }
}

/**
 * Packs hinges into batches, and takes their rest bends from `rest`.
 *
 * @param spare The index of a particle that is no part of the cloth, for the unused lanes.
 */
export function batchHinges(
  first: HingeDef,
  count: i32,
  particles: ParticleDef,
  rest: Points,
  spare: i32,
): Records<HingeBatch> {
  const corners = newList<i32>();
  corners.resize(4 * count);
  for (let i = 0; i < count; i++) corners.setLanes(4 * i, Memory.after(first, i).particles);
  const order = colourConstraints(corners, 4, spare);
  const batches = zeroedRecords<HingeBatch>(order.length >> 2);
  for (let i = 0; i < order.length; i++) {
    const batch = batches[i >> 2];
    const lane = i & 3;
    const hinge = Memory.after(batch.first, lane);
    const isUsed = order[i] != NO_CONSTRAINT;
    for (let k = 0; k < 4; k++) hinge.particles.setLane(k, isUsed ? corners[4 * order[i] + k] : spare);
    if (!isUsed) continue;
    const def = Memory.after(first, order[i]);
    const p = hinge.particles;
    hinge.weights = def.weights;
    hinge.shares =
      def.weights *
      vec4(
        inverseMassOf(particles, p.a),
        inverseMassOf(particles, p.b),
        inverseMassOf(particles, p.c),
        inverseMassOf(particles, p.d),
      );
    batch.rest = batch.rest.withLane(lane, sqrt(lengthSquared(hinge.bend(rest.view))));
    batch.inverseMass = batch.inverseMass.withLane(lane, dotQuat(hinge.weights, hinge.shares).x());
    batch.compliance = batch.compliance.withLane(lane, def.compliance);
  }
  corners.release();
  order.release();
  return batches;
}

function inverseMassOf(particles: ParticleDef, index: i32): f32 {
  return Memory.after(particles, index).inverseMass;
}

/**
 * One pass over the hinges.
 *
 * @param span The number of substeps whose impulse this pass gives. A correction becomes a speed that lasts for all of
 * them, so a stiff hinge removes less than 1 / span of its bend: more would overshoot and grow.
 */
export function solveHinges(batches: Records<HingeBatch>, x: PointsView, substep: f32, span: f32): void {
  const perSubstepSquared = splat(1 / (span * substep * substep));
  const minDenominatorFactor = splat(UNDER_RELAXATION * span);
  const tiny = splat(TINY);
  for (let batch = batches.first, end = batches.end; batch != end; batch = Memory.after(batch, 1)) {
    const first = batch.first.bend(x);
    const second = batch.second.bend(x);
    const third = batch.third.bend(x);
    const fourth = batch.fourth.bend(x);
    const length = lengthsSquared(first, second, third, fourth).sqrt();
    const denominator = (batch.inverseMass + batch.compliance * perSubstepSquared).max(
      batch.inverseMass * minDenominatorFactor,
    );
    const correction = (length - batch.rest) / (length * denominator).max(tiny);
    batch.first.correct(x, first * correction.xxxx());
    batch.second.correct(x, second * correction.yyyy());
    batch.third.correct(x, third * correction.zzzz());
    batch.fourth.correct(x, fourth * correction.wwww());
  }
}
