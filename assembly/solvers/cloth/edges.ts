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
import { IndexQuad, Point, PointsView } from "../../math/Particles";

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
    const a0 = x.at(batch.a.a);
    const b0 = x.at(batch.b.a);
    const a1 = x.at(batch.a.b);
    const b1 = x.at(batch.b.b);
    const a2 = x.at(batch.a.c);
    const b2 = x.at(batch.b.c);
    const a3 = x.at(batch.a.d);
    const b3 = x.at(batch.b.d);
    const first = b0.value - a0.value;
    const second = b1.value - a1.value;
    const third = b2.value - a2.value;
    const fourth = b3.value - a3.value;
    const length = lengthsSquared(first, second, third, fourth).sqrt();
    const denominator = batch.inverseMassA + batch.inverseMassB + batch.compliance * perSubstepSquared;
    const correction = (length - batch.rest) / (length * denominator).max(tiny);
    const onA = correction * batch.inverseMassA;
    const onB = correction * batch.inverseMassB;
    drawTogether(a0, b0, first, onA.xxxx(), onB.xxxx());
    drawTogether(a1, b1, second, onA.yyyy(), onB.yyyy());
    drawTogether(a2, b2, third, onA.zzzz(), onB.zzzz());
    drawTogether(a3, b3, fourth, onA.wwww(), onB.wwww());
  }
}

/**
 * Viscosity: removes a share of the relative velocity of each edge's ends, and conserves momentum. In a single pass an
 * edge affects later ones more than they affect it. Such forces do work round a loop, and would keep a curved cloth
 * fluttering at the scale of its mesh. Viscosity damps that scale, and barely touches a sway.
 */
export function smoothVelocities(batches: Records<EdgeBatch>, v: PointsView, share: f32): void {
  for (let batch = batches.first, end = batches.end; batch != end; batch = Memory.after(batch, 1)) {
    const impulse = splat(share) / (batch.inverseMassA + batch.inverseMassB).max(splat(TINY));
    const onA = impulse * batch.inverseMassA;
    const onB = impulse * batch.inverseMassB;
    smooth(v.at(batch.a.a), v.at(batch.b.a), onA.xxxx(), onB.xxxx());
    smooth(v.at(batch.a.b), v.at(batch.b.b), onA.yyyy(), onB.yyyy());
    smooth(v.at(batch.a.c), v.at(batch.b.c), onA.zzzz(), onB.zzzz());
    smooth(v.at(batch.a.d), v.at(batch.b.d), onA.wwww(), onB.wwww());
  }
}

function smooth(a: Point, b: Point, onA: Floats, onB: Floats): void {
  drawTogether(a, b, b.value - a.value, onA, onB);
}

/** Moves the two ends of an edge towards each other, by these shares of their difference. */
function drawTogether(a: Point, b: Point, difference: Vec3, onA: Floats, onB: Floats): void {
  a.value += difference * onA;
  b.value -= difference * onB;
}
