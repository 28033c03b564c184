import { BodySim } from "../../../body/BodySim";
import { StepSettings } from "../../../body/StepSettings";
import { Archive } from "../../../protocol/Archive";
import { newRecords } from "../../../base/Buffer";
import { Memory } from "../../../base/memory";
import { ReportKind, report, reportPoint } from "../../../protocol/reports";
import { splat } from "../../../math/floats";
import { conjugate, dotQuat, multiply, rotate } from "../../../math/quat";
import { Transform } from "../../../math/Transform";
import { Vec3, dot, lengthSquared } from "../../../math/vec3";
import { collide } from "../../../geometry/collide";
import { Patch } from "../../../geometry/Patch";
import { Shape } from "../../../geometry/Solid";
import { Collider, Combine } from "../../../body/Collider";
import { Manifold, nextOf } from "./Manifold";
import { GHOST, advanceToImpact } from "./speculation";
import { SPECULATIVE_DISTANCE, RECYCLE_DISTANCE, TOUCH_DISTANCE } from "../tolerances";
import { MAX_ANCHOR_DEPTH } from "../../../geometry/tolerances";

const patches = newRecords<Patch>();

/**
 * Two colliders whose fat bounds overlap, of which at most one is foreign. B is the one with the smaller `maxExtent`.
 */
@unmanaged
export class ContactPair {
  /** The pose of B's body in the frame of A's, at the last collision test. */
  private tested: Transform;
  a: Collider;
  b: Collider;
  manifold: Manifold | null;
  /** Copies of B's id and of the bodies' nodes, so that sorting pairs and finding islands read no other memory. */
  key: i32;
  nodeA: i32;
  nodeB: i32;
  /** Whether the pair needs a collision test, however little it has moved. */
  needsTest: bool;
  /** Whether the pair makes no contact, because neither body is dynamic or a joint lets them overlap. */
  isDisabled: bool;
  /** Whether the client has been told that the pair touches, or that it overlaps as a trigger. */
  isReported: bool;

  @inline get hasTrigger(): bool {
    return this.a.def.isTrigger || this.b.def.isTrigger;
  }

  /** Brings the manifolds up to date with the colliders' frames. */
  @inline update(settings: StepSettings): void {
    const bodyA = this.a.body;
    const bodyB = this.b.body;
    if (bodyB.anchor && this.isAnchorBehindPlane(settings.meter)) return this.endContact();
    const poseA = bodyA.state.pose;
    const poseB = bodyB.state.pose;
    const relative = Transform.of(
      poseA.localPoint(poseB.position),
      multiply(conjugate(poseA.rotation), poseB.rotation),
    );
    const move = (bodyB.state.velocity.linear - bodyA.state.velocity.linear) * splat(settings.timeStep);
    if (!(this.needsTest || bodyA.hasJumped || bodyB.hasJumped) && this.mayRecycle(relative, move, settings.meter))
      return;
    this.tested = relative;
    this.needsTest = false;
    if (this.hasTrigger) this.testTrigger();
    else this.test(move, settings);
  }

  /** Drops the contact, and wakes what may have rested on it. */
  endContact(): void {
    if (this.manifold) this.dropManifolds();
    if (this.isReported) this.reportEnd();
    this.needsTest = true;
  }

  /** Reports that the contact has begun, stayed or ended, as far as its bodies ask. Call it after solving a step. */
  reportContact(settings: StepSettings): void {
    const a = this.a.body.def.reporting;
    const b = this.b.body.def.reporting;
    const minForce = min<f32>(a.asksAny ? a.minForce : Infinity, b.asksAny ? b.minForce : Infinity);
    let impulse = <f32>0;
    let isNear = false;
    for (let manifold = this.manifold; manifold; manifold = nextOf(manifold)) {
      impulse += manifold.impulses.sum().x();
      if ((manifold.separations < splat(TOUCH_DISTANCE * settings.meter)).any()) isNear = true;
    }
    if (!((isNear || impulse > 0) && impulse >= minForce * settings.timeStep)) {
      if (this.isReported) this.reportEnd();
      return;
    }
    if (this.isReported ? a.stay || b.stay : a.begin || b.begin) {
      report(this.isReported ? ReportKind.ContactStay : ReportKind.ContactBegin, this.a.def.tag, this.b.def.tag);
      this.reportPoints(settings.meter);
    }
    this.isReported = true;
  }

  /** Adds the points that touch, or that have an impulse, to the last report. @cold */
  reportPoints(meter: f32): void {
    for (let manifold = this.manifold; manifold; manifold = nextOf(manifold)) {
      for (let i = 0; i < manifold.count; i++) {
        const gap = manifold.separations.lane(i);
        const impulse = manifold.impulses.lane(i);
        if (impulse > 0 || gap < TOUCH_DISTANCE * meter) reportPoint(manifold.point(i), manifold.frame.z, gap, impulse);
      }
    }
  }

  release(): void {
    releaseChain(this.manifold);
  }

  serialize(archive: Archive): void {
    archive.transform(this.tested);
    this.needsTest = archive.flag(this.needsTest);
    this.isReported = archive.flag(this.isReported);
    let last: Manifold | null = null;
    for (let manifold = this.manifold; archive.flag(!!manifold); manifold = nextOf(manifold)) {
      if (!manifold) manifold = this.link(last, Manifold.create(this.a.body, this.b.body));
      manifold.serialize(archive);
      last = manifold;
    }
  }

  /**
   * Whether A is a plane and B's anchor is behind it. Moving B out of the plane would stretch its joints by the whole
   * depth.
   */
  private isAnchorBehindPlane(meter: f32): bool {
    const plane = this.a.frame;
    const anchor = changetype<BodySim>(this.b.body.anchor);
    if (this.a.shape != Shape.Plane || anchor.isDynamic) return false;
    return dot(anchor.state.pose.position - plane.origin, plane.y).x() < -MAX_ANCHOR_DEPTH * meter;
  }

  /**
   * Contact recycling: whether the pair has moved so little that it can keep its points. A round shape in contact never
   * does: as it rolled it would balance on its old point, and gain energy each time that was renewed.
   */
  private mayRecycle(relative: Transform, move: Vec3, meter: f32): bool {
    if (this.hasTrigger || (this.manifold && (this.a.isRound || this.b.isRound))) return false;
    const turn = relative.rotation - this.tested.rotation.timesSign(dotQuat(relative.rotation, this.tested.rotation));
    const shift = relative.position - this.tested.position;
    const drift = sqrt(lengthSquared(shift)) + 2 * this.b.maxExtent * sqrt(dotQuat(turn, turn).x());
    return drift + sqrt(lengthSquared(move)) < min(RECYCLE_DISTANCE * meter, this.b.maxExtent / 16);
  }

  private testTrigger(): void {
    collide(this.a, this.b, 0, patches);
    if (!patches.length) this.endContact();
    else if (!this.isReported) this.reportTrigger(ReportKind.TriggerEnter);
    this.isReported = patches.length > 0;
    this.needsTest = false;
  }

  /**
   * Runs the collision test and updates the manifolds.
   *
   * @param move B's move relative to A in the coming step.
   */
  private test(move: Vec3, settings: StepSettings): void {
    const meter = settings.meter;
    const a = this.a;
    const b = this.b;
    const margin = SPECULATIVE_DISTANCE * meter;
    const foreseen = a.foreseenTravel(settings.timeStep) + b.foreseenTravel(settings.timeStep);
    const maxSeparation = margin + min(sqrt(lengthSquared(move)), foreseen);
    collide(a, b, maxSeparation, patches);
    if (!patches.length && !this.manifold) return;
    // A step's last pass already brakes for the substep after it.
    const horizon: f32 = 1 + 1 / <f32>min(fewestSubsteps(a.body, settings), fewestSubsteps(b.body, settings));

    let old = this.manifold;
    let last: Manifold | null = null;
    for (let i = 0; i < patches.length; i++) {
      const patch = patches[i];
      const time = advanceToImpact(patch, a, b, move, horizon, maxSeparation, meter);
      if (time != 0) this.needsTest = true;
      if (time == GHOST) continue;
      if (old) old = this.withClosestFirst(old, patch.normal);
      const manifold = old ? old : Manifold.create(a.body, b.body);
      old = manifold.next;
      manifold.next = null;
      manifold.setPoints(patch, move * splat(time), margin);
      manifold.friction = combine(a.def.friction, b.def.friction, max(a.def.frictionCombine, b.def.frictionCombine));
      const rule = max(a.def.restitutionCombine, b.def.restitutionCombine);
      manifold.restitution = combine(a.def.restitution, b.def.restitution, rule);
      last = this.link(last, manifold);
    }
    if (last) releaseChain(old);
    else if (old) this.dropManifolds();
  }

  /**
   * Reorders a list of manifolds so that the one whose normal is closest to `normal` comes first, and returns that one.
   */
  private withClosestFirst(first: Manifold, normal: Vec3): Manifold {
    if (!first.next) return first;
    const local = rotate(conjugate(this.a.body.state.pose.rotation), normal);
    let best = first;
    let beforeBest = first;
    for (let before = first, other = first.next; other; before = changetype<Manifold>(other), other = before.next) {
      if (alignment(other, local) <= alignment(best, local)) continue;
      best = other;
      beforeBest = before;
    }
    if (best == first) return first;
    beforeBest.next = best.next;
    best.next = first;
    return best;
  }

  private link(last: Manifold | null, manifold: Manifold): Manifold {
    if (last) last.next = manifold;
    else this.manifold = manifold;
    return manifold;
  }

  private dropManifolds(): void {
    releaseChain(this.manifold);
    this.manifold = null;
    this.a.body.wakeIfAsleep();
    this.b.body.wakeIfAsleep();
  }

  private reportEnd(): void {
    this.isReported = false;
    if (this.hasTrigger) this.reportTrigger(ReportKind.TriggerLeave);
    else if (this.a.body.def.reporting.end || this.b.body.def.reporting.end)
      report(ReportKind.ContactEnd, this.a.def.tag, this.b.def.tag);
  }

  private reportTrigger(kind: ReportKind): void {
    const isA = this.a.def.isTrigger;
    report(kind, (isA ? this.a : this.b).def.tag, (isA ? this.b : this.a).def.tag);
  }
}

/** The fewest substeps that a body's island can take. */
function fewestSubsteps(body: BodySim, settings: StepSettings): i32 {
  return body.def.isBulletBody ? 1 : body.substepsIn(settings);
}

/** The cosine between a manifold's normal and `normal`, which is in the frame of A's body. */
function alignment(manifold: Manifold, normal: Vec3): f32 {
  return rotate(conjugate(manifold.frameA.rotation), normal).z();
}

function releaseChain(first: Manifold | null): void {
  while (first) {
    const next = first.next;
    Memory.release(first);
    first = next;
  }
}

function combine(a: f32, b: f32, rule: Combine): f32 {
  if (rule == Combine.Average) return (a + b) / 2;
  if (rule == Combine.Multiply) return a * b;
  return rule == Combine.Min ? min(a, b) : max(a, b);
}
