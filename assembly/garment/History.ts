import { Archive } from "../protocol/Archive";
import { Records, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { Transform } from "../math/Transform";

/** The front buffer's batch, the one that the solver has, and the one that is being filled. */
const LIVE_BATCHES = 3;

/** The frame that a batch of commands ends on. */
@unmanaged
export class Moment {
  /** All that the cloth has been carried through since, which that batch's results know nothing of. */
  carry: Transform;
  obstacles: Records<Transform>;
  batch: f64;
}

/** What it takes to bring results up to date, however late they are. */
@unmanaged
export class History {
  private moments: Records<Moment>;

  static create(): History {
    const history = Memory.allocate<History>();
    history.moments = newRecords<Moment>();
    for (let i = 0; i < LIVE_BATCHES; i++) {
      const moment = history.moments.append();
      moment.carry = Transform.identity();
      moment.obstacles = newRecords<Transform>();
      moment.batch = -1;
    }
    return history;
  }

  release(): void {
    for (let i = 0; i < LIVE_BATCHES; i++) this.moments[i].obstacles.release();
    this.moments.release();
    Memory.release(this);
  }

  carry(motion: Transform): void {
    for (let i = 0; i < LIVE_BATCHES; i++) this.moments[i].carry = motion * this.moments[i].carry;
  }

  /** Makes the present frame the last of a batch. The caller fills in the obstacles. */
  record(batch: f64): Moment {
    let moment = this.at(batch);
    if (moment.batch != batch) {
      for (let i = 0; i < LIVE_BATCHES; i++) if (this.moments[i].batch < moment.batch) moment = this.moments[i];
    }
    moment.batch = batch;
    moment.carry = Transform.identity();
    return moment;
  }

  /** Only the last moment matters, since the results of `batch` follow it. */
  serialize(archive: Archive, batch: f64, obstacleCount: i32): void {
    const moment = archive.isLoading ? this.record(batch) : this.at(batch);
    archive.transform(moment.carry);
    // A garment that has seen no frame yet has no poses.
    while (moment.obstacles.length < obstacleCount) moment.obstacles.appendZeroed();
    for (let i = 0; i < obstacleCount; i++) archive.transform(moment.obstacles[i]);
  }

  /** The last moment up to this batch, or else the earliest. */
  at(batch: f64): Moment {
    let found = this.moments[0];
    for (let i = 1; i < LIVE_BATCHES; i++) {
      const moment = this.moments[i];
      const isLater = moment.batch > found.batch;
      if (found.batch > batch ? !isLater : isLater && moment.batch <= batch) found = moment;
    }
    return found;
  }
}
