// Stretch and shear: C = |xb − xa| − rest, whose gradient is the edge's direction.
//
// With one pass to a substep, XPBD's multiplier starts from zero and needs no storage (Macklin et al., Small Steps in
// Physics Simulation, 2019):  Δx = ∓ w · C / (wa + wb + α / h²)  along the edge.
import { Records, newList, zeroedRecords } from "../../base/Buffer";
import { Memory } from "../../base/memory";
import { Floats, TINY, splat } from "../../math/floats";
import { Vec3, lengthSquared, lengthsSquared } from "../../math/vec3";
import { NO_CONSTRAINT, colourConstraints } from "./colouring";
import { EdgeDef, ParticleDef } from "../../protocol/clothRecords";
import { IndexQuad, PointsView } from "../../math/Particles";

/** Four distance constraints that share no particle. */
@unmanaged
export class EdgeBatch {
  a: IndexQuad;
  b: IndexQuad;
  rest: Floats;
  inverseMassA: Floats;
  inverseMassB: Floats;
  compliance: Floats;
}

/**
 * Packs edges into batches, and takes their rest lengths from the particles.
 *
 * @param spare The index of a particle that is no part of the cloth, for the unused lanes.
 */
export function batchEdges(first: EdgeDef, count: i32, particles: ParticleDef, spare: i32): Records<EdgeBatch> {
  const ends = newList<i32>();
  for (let i = 0; i < count; i++) {
    ends.push(Memory.after(first, i).a);
    ends.push(Memory.after(first, i).b);
  }
  const order = colourConstraints(ends, 2, spare);
  const batches = zeroedRecords<EdgeBatch>(order.length >> 2);
  for (let i = 0; i < order.length; i++) {
    const batch = batches[i >> 2];
    const lane = i & 3;
    const edge = Memory.after(first, order[i]);
    const isUsed = order[i] != NO_CONSTRAINT;
    batch.a.setLane(lane, isUsed ? edge.a : spare);
    batch.b.setLane(lane, isUsed ? edge.b : spare);
    if (!isUsed) continue;
    const a = Memory.after(particles, edge.a);
    const b = Memory.after(particles, edge.b);
    batch.rest = batch.rest.withLane(lane, sqrt(lengthSquared(b.position - a.position)));
    batch.inverseMassA = batch.inverseMassA.withLane(lane, a.inverseMass);
    batch.inverseMassB = batch.inverseMassB.withLane(lane, b.inverseMass);
    batch.compliance = batch.compliance.withLane(lane, edge.compliance);
  }
  ends.release();
  order.release();
  return batches;
}

/**
 * One pass over the edges. Only the scalars of four edges share a vector. Their directions stay whole, which saves
 * transposing them back.
 */
export function solveEdges(batches: Records<EdgeBatch>, x: PointsView, substep: f32): void {
  const perSubstepSquared = splat(1 / (substep * substep));
  const tiny = splat(TINY);
  for (let batch = batches.first, end = batches.end; batch != end; batch = Memory.after(batch, 1)) {
    const a = batch.a;
    const b = batch.b;
    const first = x[b.a] - x[a.a];
    const second = x[b.b] - x[a.b];
    const third = x[b.c] - x[a.c];
    const fourth = x[b.d] - x[a.d];
    const length = lengthsSquared(first, second, third, fourth).sqrt();
    const denominator = batch.inverseMassA + batch.inverseMassB + batch.compliance * perSubstepSquared;
    const correction = (length - batch.rest) / (length * denominator).max(tiny);
    drawTogether(
      a,
      b,
      x,
      first,
      second,
      third,
      fourth,
      correction * batch.inverseMassA,
      correction * batch.inverseMassB,
    );
  }
}

/**
 * Viscosity: removes a share of the relative velocity of each edge's ends, and conserves momentum. In a single pass an
 * edge affects later ones more than they affect it. Such forces do work round a loop, and would keep a curved cloth
 * fluttering at the scale of its mesh. Viscosity damps that scale, and barely touches a sway.
 */
export function smoothVelocities(batches: Records<EdgeBatch>, v: PointsView, share: f32): void {
  for (let batch = batches.first, end = batches.end; batch != end; batch = Memory.after(batch, 1)) {
    const a = batch.a;
    const b = batch.b;
    const impulse = splat(share) / (batch.inverseMassA + batch.inverseMassB).max(splat(TINY));
    drawTogether(
      a,
      b,
      v,
      v[b.a] - v[a.a],
      v[b.b] - v[a.b],
      v[b.c] - v[a.c],
      v[b.d] - v[a.d],
      impulse * batch.inverseMassA,
      impulse * batch.inverseMassB,
    );
  }
}

/** Moves the two ends of four edges towards each other, by these shares of their differences. */
function drawTogether(
  a: IndexQuad,
  b: IndexQuad,
  x: PointsView,
  first: Vec3,
  second: Vec3,
  third: Vec3,
  fourth: Vec3,
  onA: Floats,
  onB: Floats,
): void {
  x[a.a] += first * onA.xxxx();
  x[b.a] -= first * onB.xxxx();
  x[a.b] += second * onA.yyyy();
  x[b.b] -= second * onB.yyyy();
  x[a.c] += third * onA.zzzz();
  x[b.c] -= third * onB.zzzz();
  x[a.d] += fourth * onA.wwww();
  x[b.d] -= fourth * onB.wwww();
}
