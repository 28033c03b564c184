import { Vec3 } from "../math/vec3";
import { Archive } from "../protocol/Archive";

/** The ways in which a frame may be out of the ordinary. Several may hold at once. See classifyFrame.ts. */
export enum FrameKind {
  Ordinary = 0,
  /** The results in the front buffer were not made for this frame. */
  Late = 1 << 0,
  /** The frame is far longer than the last. */
  Stalled = 1 << 1,
  /** The pose has not followed on smoothly from the last. */
  Jumped = 1 << 2,
  /** Something that no author tuned the rig for acts on its bodies. */
  Pushed = 1 << 3,
}

/** What a rig knows of the present frame. */
@value
export class RigFrame {
  /** How far changes of the world's origin and unit have moved the root since the last frame, and in that one. */
  originShift: Vec3;
  submittedOriginShift: Vec3;
  /** The FrameKind bits that `classifyFrame` last found. */
  kind: i32;
  /** The simulated time of this frame, and of the last one that had any (s). */
  elapsed: f32;
  lastElapsed: f32;
  /** How long before this frame the front buffer's results end (s). It is negative if they reach past the frame. */
  lag: f32;

  // What has been reported since the last frame was submitted.
  /** The largest change of the animation's speed, as a share of that speed. */
  playbackSpeedChange: f32;
  isPoseReplaced: bool;
  isPushed: bool;

  is(kind: FrameKind): bool {
    return (this.kind & kind) != 0;
  }

  /** Ends a frame that has been submitted. */
  finish(): void {
    if (this.elapsed > 0) this.lastElapsed = this.elapsed;
    this.playbackSpeedChange = 0;
    this.isPoseReplaced = this.isPushed = false;
  }

  serialize(archive: Archive): void {
    this.originShift = archive.coordinates(this.originShift);
    this.lastElapsed = archive.duration(this.lastElapsed);
    this.playbackSpeedChange = archive.share(this.playbackSpeedChange);
    this.isPoseReplaced = archive.flag(this.isPoseReplaced);
    this.isPushed = archive.flag(this.isPushed);
  }
}
