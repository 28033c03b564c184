import type { Transform, Vec3 } from "../support/tuples.js";
import { VECTOR_BYTES, WORD_BYTES } from "../wasm/Kernel.js";
import type { Layout } from "../wasm/Layout.js";
import * as records from "../wasm/records.generated.js";
import { CommandKind, ReportKind } from "../wasm/records.generated.js";
import type { Channel } from "./Channel.js";
import type { GeometryData, LentGeometry } from "./GeometryData.js";
import { MAX_BODIES, MAX_CLOTHS, MAX_FIELDS, MAX_JOINTS, MAX_SHAPES } from "./limits.js";
import { isEdit, isStructural, isUse } from "./queue/commands.js";
import { shedBacklog } from "./queue/shedBacklog.js";
import { withdrawWorld } from "./queue/withdrawWorld.js";
import type { Report } from "./reports.js";
import type { SimulatedCloth } from "./SimulatedCloth.js";
import { type SlotCommands, Slots } from "./Slots.js";
import { StepTally } from "./StepTally.js";

const STILL_AIR: records.WindDef = { velocity: [0, 0, 0], gust: 0, gustPeriod: 1, epoch: 0 };

/**
 * One of the solver's worlds, seen from the main thread: writes join the channel's queue, and reads come from its
 * front. It checks nothing but its limits. Actors, rigs and cloth are its clients.
 */
export class World {
  readonly channel: Channel;
  readonly id: number;
  /** The first batch whose results include this world. */
  readonly firstBatch: number;
  onReport: ((report: Report) => void) | undefined;
  onDelivered: (() => void) | undefined;
  /** Is called for each body or cloth on the channel that the solver has had to stop. */
  onRescue: ((tag: number) => void) | undefined;
  /** Gives the world's things their state again, once a new solver has their definitions. See `recover`. */
  onRecover: ((isFirstTry: boolean) => void) | undefined;
  /** Whether steps that a lost solver owed are taken again. Those of a rig cannot be: the poses that they followed are gone. */
  retakesSteps = true;
  /** Whether other worlds borrow its geometries, so that a new solver must be given this one first. */
  isLender = false;

  // A thing must be removed after all that refers to it.
  readonly geometries = new Slots<GeometryData | LentGeometry>("hulls and meshes", MAX_SHAPES + 1, {
    define: (id, data) => this.#defineGeometry(id, data),
    ...this.#removal(CommandKind.RemoveGeometry),
  });
  readonly bodies = this.#slots("bodies", MAX_BODIES, records.BodyDef, CommandKind.DefineBody, CommandKind.RemoveBody);
  readonly colliders = this.#slots(
    "shapes",
    MAX_SHAPES,
    records.ColliderDef,
    CommandKind.DefineCollider,
    CommandKind.RemoveCollider,
  );
  readonly joints = this.#slots(
    "joints",
    MAX_JOINTS,
    records.JointDef,
    CommandKind.DefineJoint,
    CommandKind.RemoveJoint,
  );
  readonly springJoints = this.#slots(
    "joints of models",
    MAX_JOINTS,
    records.SpringJointDef,
    CommandKind.DefineSpringJoint,
    CommandKind.RemoveSpringJoint,
  );
  readonly fields = this.#slots(
    "force fields",
    MAX_FIELDS,
    records.FieldDef,
    CommandKind.DefineField,
    CommandKind.RemoveField,
  );
  readonly cloths = new Slots<SimulatedCloth>("cloths", MAX_CLOTHS, {
    define: (_id, cloth) => cloth.define(),
    ...this.#removal(CommandKind.RemoveCloth),
  });
  /** The number of particles in all the world's cloths, which keep this count. */
  particleCount = 0;
  /** Rises whenever scripts make, change or remove things in the world. */
  editCount = 0;

  #settings: records.StepSettings;
  #wind = STILL_AIR;
  readonly #steps = new StepTally();
  /** The client's clock at the end of the last step that was queued. */
  #time = 0;
  /** Counts the calls of `keepQueued`. */
  #keepCount = 0;
  /** The channel's last tag when the world was last stepped or asked anything. */
  #usedTag: number;
  /** The batch that was open in the last frame whose time stood still, and whether anything has been queued since. */
  #stillBatch = 0;
  #hasWritten = false;
  /** The last saved state that the world was given, for as long as that fits its definitions. */
  #loaded: { readonly batch: number; readonly queue: () => void } | undefined;

  constructor(channel: Channel, settings: records.StepSettings) {
    this.channel = channel;
    this.firstBatch = channel.openBatch;
    this.#usedTag = channel.lastTag;
    this.id = channel.openWorld(this);
    this.configure((this.#settings = settings));
  }

  get settings(): records.StepSettings {
    return this.#settings;
  }

  /** Room for this world's part of the results, less its reports. */
  get resultBytes(): number {
    return this.channel.kernel.exports.resultBytes(this.bodies.size, this.cloths.size, this.particleCount);
  }

  /** A measure of what a step costs. */
  get load(): number {
    return this.bodies.count + this.joints.count + this.springJoints.count + this.particleCount;
  }

  configure(settings: records.StepSettings): void {
    this.write(CommandKind.ConfigureWorld, 0, records.StepSettings, (this.#settings = settings));
  }

  setWind(wind: records.WindDef | null): void {
    this.write(CommandKind.SetWind, 0, records.WindDef, (this.#wind = wind ?? STILL_AIR));
  }

  /** Sets the client's clock (s), by which the wind blows and results are dated. */
  setTime(time: number): void {
    this.write(CommandKind.SetTime, 0, records.Seconds, { value: (this.#time = time) });
  }

  /** Has the solver forget the world, and gives it every definition again. Bodies start at the origin. */
  rebuild(): void {
    this.keepQueued();
    this.send(CommandKind.DestroyWorld, 0);
    this.configure(this.#settings);
    this.setWind(this.#wind);
    const { geometries, bodies, colliders, joints, springJoints, fields, cloths } = this;
    for (const slots of [geometries, bodies, colliders, joints, springJoints, fields, cloths]) slots.replay();
  }

  /** Rebuilds the world, and calls `queue` to give it a saved state: again, if the solver is lost before that has loaded. */
  restore(queue: () => void): void {
    this.rebuild();
    queue();
    this.#steps.clear();
    this.#loaded = { batch: this.channel.openBatch, queue };
  }

  /**
   * Brings a new solver to where the lost one was.
   *
   * @param isFirstTry The lost one was a worker. Otherwise it trapped, and must not be asked the same again.
   */
  recover(isFirstTry: boolean): void {
    const { frontBatch } = this.channel;
    const [loaded, time] = [this.#loaded, this.#time];
    const lostSteps = isFirstTry && this.retakesSteps ? this.#steps.after(frontBatch) : 0;
    this.rebuild();
    this.onRecover?.(isFirstTry);
    if (isFirstTry && loaded && loaded.batch > frontBatch) {
      this.restore(loaded.queue);
      // The first of the lost steps had taken the forces that were saved.
      if (lostSteps > 0) this.write(CommandKind.SpendForces, 0, records.Spending, { share: 1, kept: 0 });
    }
    for (let left = lostSteps; left > 0; left--) {
      this.beginStep(left);
      this.finishStep(time - (left - 1) * this.#settings.timeStep);
    }
  }

  handleReport(report: Report): void {
    if (report.kind === ReportKind.Rescue) this.onRescue?.(report.subject);
    this.onReport?.(report);
  }

  /** Whether the thing with this tag may have been in a step or a query, and so may be named in a report. */
  hasUsed(tag: number): boolean {
    // Tags wrap around, so they are compared by how many have been taken since.
    const { lastTag } = this.channel;
    return (lastTag - tag) >>> 0 >= (lastTag - this.#usedTag) >>> 0;
  }

  /** Sees to it that all that has been made so far reaches the solver, even if it is removed before the queue leaves. */
  keepQueued(): void {
    this.#keepCount++;
  }

  /** Ends a frame in which its time has stood still. What an app sets in each such frame must not pile up for a busy solver. */
  dropFrame(): void {
    const { kernel, queue, isBusy, openBatch } = this.channel;
    if (this.#hasWritten && isBusy && this.#stillBatch === openBatch) shedBacklog(kernel, queue, this.id);
    this.#stillBatch = openBatch;
    this.#hasWritten = false;
  }

  dispose(): void {
    const isUnsent = this.firstBatch === this.channel.openBatch && this.#steps.after(0) === 0;
    if (!(isUnsent && withdrawWorld(this.channel.kernel, this.channel.queue, this.id)))
      this.send(CommandKind.DestroyWorld, 0);
    this.channel.closeWorld(this.id);
  }

  /** Queues a command with room for this many bytes after it, and returns their address. */
  send(kind: number, id: number, bytes = 0): number {
    this.noteQueued(kind);
    return this.channel.kernel.exports.queueCommand(this.channel.queue.pointer, kind, this.id, id, bytes);
  }

  /** Notes that commands of this kind have joined the queue. */
  noteQueued(kind: number): void {
    if (isStructural(kind)) this.#loaded = undefined;
    if (isEdit(kind)) this.editCount++;
    if (isUse(kind)) this.#noteUse();
    this.#hasWritten = true;
  }

  /** Queues a command with a record, and returns the address of the further bytes after that. */
  write<Record>(kind: number, id: number, layout: Layout<Record>, record: Record, furtherBytes = 0): number {
    const address = this.send(kind, id, layout.bytes + furtherBytes);
    layout.write(this.channel.kernel.view, address, record);
    return address + layout.bytes;
  }

  /** Puts a body's mass frame somewhere, at rest. */
  place(body: number, pose: Transform): void {
    this.write(CommandKind.PlaceBody, body, records.Transform, pose);
  }

  setVelocity(body: number, linear: Vec3, angular: Vec3): void {
    this.write(CommandKind.SetVelocity, body, records.Velocity, { linear, angular });
  }

  /**
   * Opens a step. Until `finishStep`, queue only the moves of Bullet bodies and cloth.
   *
   * @param stepsLeft Kinematic actors reach their targets in this many steps.
   */
  beginStep(stepsLeft = 1): void {
    const { kernel, queue } = this.channel;
    this.#noteUse();
    kernel.exports.queueCommand(queue.pointer, CommandKind.BeginStep, this.id, stepsLeft, 0);
  }

  /** Moves a kinematic Bullet body in the open step, with the velocity that this takes. */
  move(body: number, pose: Transform): void {
    this.write(CommandKind.MoveBody, body, records.Transform, pose);
  }

  /** Closes the open step. `time` is the caller's clock at its end, in seconds. */
  finishStep(time: number): void {
    this.#steps.add(this.channel.openBatch);
    this.#time = time;
    this.channel.kernel.exports.queueFinishStep(this.channel.queue.pointer, this.id, time);
  }

  /** The address of a body's `BodyResult` in the front buffer, which must be from after the body was added. */
  resultAddress(body: number): number {
    return this.channel.kernel.exports.resultAddress(this.channel.front.pointer, this.id, body);
  }

  #slots<Def>(plural: string, capacity: number, layout: Layout<Def>, define: number, remove: number): Slots<Def> {
    return new Slots<Def>(plural, capacity, {
      define: (id, def) => this.write(define, id, layout, def),
      ...this.#removal(remove),
    });
  }

  #removal(kind: number): Omit<SlotCommands<never>, "define"> {
    return {
      remove: (id, isUnused) => {
        if (isUnused) this.channel.sweepQueue();
        this.write(kind, id, records.Removal, { isUnused });
      },
      // Both only rise, so their sum changes whenever either does.
      generation: () => this.channel.openBatch + this.#keepCount,
    };
  }

  #defineGeometry(id: number, data: GeometryData | LentGeometry): void {
    if ("lender" in data) {
      const head = { vertexCount: 0, indexCount: 0, isMesh: false, ...data };
      return void this.write(CommandKind.DefineGeometry, id, records.GeometryDef, head);
    }
    const { isMesh, vertices, indices } = data;
    const vertexCount = vertices.length / 3;
    const vertexBytes = vertexCount * VECTOR_BYTES;
    const head = { vertexCount, indexCount: indices.length, isMesh, lender: 0, lentId: 0 };
    const address = this.write(
      CommandKind.DefineGeometry,
      id,
      records.GeometryDef,
      head,
      vertexBytes + indices.byteLength,
    );
    const { floats, words } = this.channel.kernel;
    floats.fill(0, address / WORD_BYTES, (address + vertexBytes) / WORD_BYTES);
    for (let i = 0; i < vertexCount; i++)
      floats.set(vertices.subarray(3 * i, 3 * i + 3), (address + i * VECTOR_BYTES) / WORD_BYTES);
    words.set(indices, (address + vertexBytes) / WORD_BYTES);
  }

  #noteUse(): void {
    this.#keepCount++;
    this.#usedTag = this.channel.lastTag;
    this.#hasWritten = true;
  }
}
