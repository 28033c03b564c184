// @cold-all
// An app that moves a root at a fixed rate, below that of the screen, gives it as a staircase: a leap in some frames and
// a standstill in the others. This is a jitter buffer that turns the staircase into the ramp that it stands for.
//
// Each tick adds its length to a store of time, over which the way that is still to go is spread. The store is kept at a
// tick and a frame, so a late tick does not run it dry. A root that moves in every frame is passed on as it is.
import { Transform } from "../math/Transform";
import { Vec3 } from "../math/vec3";
import { Archive } from "../protocol/Archive";
import { Correction } from "./CorrectionTable";
import { areApart } from "./deadZone";
import { RigTolerances } from "./RigTolerances";

/** A store of time that is within this share of one frame is spent in that frame. */
const LAST_FRAME_SLACK = <f32>1.05;

@value
export class TickFilter {
  /** The root as the app has it now, and as the rig is to feel it. */
  given: Transform;
  felt: Transform;
  /** Those two in the last frame that had a length. */
  private lastGiven: Transform;
  private lastFelt: Transform;
  /** Where the root was one tick before `lastGiven`. */
  private earlierGiven: Transform;
  /** Seconds since the root last moved, and since a move last followed a frame without one. */
  private sinceTick: f32;
  private sinceGap: f32;
  /** The running mean of the time between ticks (s), or 0 while the root is passed on as it is. */
  private period: f32;
  /** The time in which `felt` is to reach `given` (s). */
  private store: f32;

  /** Forgets all ticks. */
  restart(): void {
    this.felt = this.lastFelt = this.lastGiven = this.earlierGiven = this.given;
    this.sinceTick = Infinity;
    this.sinceGap = this.period = this.store = 0;
  }

  /** Sets `felt` for a frame of this length (s). A frame of no length changes nothing else. */
  advance(elapsed: f32, tolerances: RigTolerances, correction: Correction): void {
    this.felt = this.given;
    if (elapsed == 0) {
      if (this.period > 0) this.keepLag();
      return;
    }
    const followsGap = this.sinceTick > 0;
    this.sinceTick += elapsed;
    this.sinceGap = min(this.sinceGap + elapsed, tolerances.tickMemory);
    if (!this.given.isSame(this.lastGiven)) this.takeTick(elapsed, followsGap, tolerances, correction);
    if (this.store > LAST_FRAME_SLACK * elapsed) {
      this.felt = this.lastFelt.towards(this.given, elapsed / this.store);
      this.store -= elapsed;
    } else {
      this.felt = this.given;
      this.store = 0;
      if (this.sinceGap == tolerances.tickMemory || this.sinceTick > tolerances.maxTickInterval) this.period = 0;
    }
    this.lastFelt = this.felt;
  }

  /** Follows a change of the world's origin, which has moved the root by this much. */
  shift(shift: Vec3): void {
    this.lastGiven.position += shift;
    this.lastFelt.position += shift;
    this.earlierGiven.position += shift;
  }

  serialize(archive: Archive): void {
    archive.pose(this.lastGiven);
    archive.pose(this.lastFelt);
    archive.pose(this.earlierGiven);
    this.sinceTick = archive.float(this.sinceTick);
    this.sinceGap = archive.duration(this.sinceGap);
    this.period = archive.duration(this.period);
    this.store = archive.duration(this.store);
  }

  private takeTick(elapsed: f32, followsGap: bool, tolerances: RigTolerances, correction: Correction): void {
    const interval = this.sinceTick;
    const isInRhythm = interval <= tolerances.maxTickInterval;
    if (isInRhythm && followsGap) this.sinceGap = 0;
    if (isInRhythm && (followsGap || this.period > 0) && correction.permit()) {
      // A teleport stays one: it is not spread out, and the rig's dead zone sees to it.
      const expected = this.lastGiven * (this.earlierGiven.inverse() * this.lastGiven);
      const cutZones = tolerances.cutZones * max<f32>(1, interval / tolerances.timeStep);
      if (
        areApart(expected, this.given, cutZones, tolerances) &&
        areApart(this.lastGiven, this.given, cutZones, tolerances)
      ) {
        this.keepLag();
        this.lastFelt = this.felt;
      }
      this.fillStore(interval, elapsed, tolerances);
    }
    this.earlierGiven = this.lastGiven;
    this.lastGiven = this.given;
    this.sinceTick = 0;
  }

  private fillStore(interval: f32, elapsed: f32, tolerances: RigTolerances): void {
    const isFirst = this.period == 0;
    this.period += (interval - this.period) * (isFirst ? 1 : tolerances.tickGain);
    const wanted = this.period + (this.sinceGap < tolerances.tickMemory ? elapsed : 0);
    this.store += this.period;
    this.store += (wanted - this.store) * (isFirst ? 1 : tolerances.tickGain);
  }

  /** Puts `felt` as far behind `given` as it was in the last frame. */
  private keepLag(): void {
    this.felt = this.lastFelt;
    if (!this.given.isSame(this.lastGiven)) this.felt = this.given * (this.lastGiven.inverse() * this.lastFelt);
  }
}
