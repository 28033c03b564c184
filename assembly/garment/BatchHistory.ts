import { Archive } from "../protocol/Archive";
import { Records, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { TaperedCapsule } from "../math/TaperedCapsule";
import { Transform } from "../math/Transform";

/** The batches in flight: the front buffer's, the two that the solver has, and the one that is being filled. */
const LIVE_BATCHES = 4;

/** What is remembered of the last frame in a batch of commands. */
@unmanaged
export class BatchFrame {
  /** The product of the cloth's teleports since that frame, of which the batch's results know nothing. */
  teleported: Transform;
  /** Where the obstacles were drawn in that frame. */
  obstacles: Records<Transform>;
  /** The capsules in that frame. There are none after a durable snapshot, which does not hold them. */
  capsules: Records<TaperedCapsule>;
  batch: f64;
}

/** The last frame of each batch in flight, by which a garment's results are brought up to date however late they are. */
@unmanaged
export class BatchHistory {
  private frames: Records<BatchFrame>;

  static create(): BatchHistory {
    const history = Memory.allocate<BatchHistory>();
    history.frames = newRecords<BatchFrame>();
    for (let i = 0; i < LIVE_BATCHES; i++) {
      const frame = history.frames.append();
      frame.teleported = Transform.identity();
      frame.obstacles = newRecords<Transform>();
      frame.capsules = newRecords<TaperedCapsule>();
      frame.batch = -1;
    }
    return history;
  }

  release(): void {
    for (let i = 0; i < LIVE_BATCHES; i++) {
      this.frames[i].obstacles.release();
      this.frames[i].capsules.release();
    }
    this.frames.release();
    Memory.release(this);
  }

  /** Notes that the cloth has been moved rigidly. */
  teleport(motion: Transform): void {
    for (let i = 0; i < LIVE_BATCHES; i++) this.frames[i].teleported = motion * this.frames[i].teleported;
  }

  /** Makes the present frame the last of a batch. The caller fills in the obstacles and capsules. */
  record(batch: f64): BatchFrame {
    let frame = this.at(batch);
    if (frame.batch != batch) {
      for (let i = 0; i < LIVE_BATCHES; i++) if (this.frames[i].batch < frame.batch) frame = this.frames[i];
    }
    frame.batch = batch;
    frame.teleported = Transform.identity();
    return frame;
  }

  /** Saves or loads the last frame up to `batch`. No other matters, since that batch's results follow it. */
  serialize(archive: Archive, batch: f64, obstacleCount: i32, capsuleCount: i32): void {
    const frame = archive.isLoading ? this.record(batch) : this.at(batch);
    archive.transform(frame.teleported);
    // A garment that has seen no frame yet has no poses.
    while (frame.obstacles.length < obstacleCount) frame.obstacles.appendZeroed();
    for (let i = 0; i < obstacleCount; i++) archive.transform(frame.obstacles[i]);
    frame.capsules.resize(archive.flag(frame.capsules.length > 0) ? capsuleCount : 0);
    for (let i = 0; i < frame.capsules.length; i++) archive.capsule(frame.capsules[i]);
  }

  /** Returns the last frame up to this batch, or else the earliest. */
  at(batch: f64): BatchFrame {
    let found = this.frames[0];
    for (let i = 1; i < LIVE_BATCHES; i++) {
      const frame = this.frames[i];
      const isLater = frame.batch > found.batch;
      if (found.batch > batch ? !isLater : isLater && frame.batch <= batch) found = frame;
    }
    return found;
  }
}
