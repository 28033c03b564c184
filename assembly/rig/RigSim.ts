// A rig ties a skeleton's bones to the bodies of one world, on the main thread. This file holds what its two halves
// share: input/ turns the final pose of a frame into commands, and display/ turns results into the pose on screen.
// Each half keeps its own state, and input/ has no way to reach that of display/.
import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, lerp } from "../math/vec3";
import { Archive } from "../protocol/Archive";
import { NO_BONE, PoseLayer, Skeleton } from "../skeleton/Skeleton";
import { CorrectionTable } from "./CorrectionTable";
import { PoseHistory } from "./PoseHistory";
import { FrameKind, RigFrame } from "./RigFrame";
import { RigTolerances } from "./RigTolerances";
import { TickFilter } from "./TickFilter";

export const NO_ANCHOR = -1;

@unmanaged
export class RigBodySim {
  /** The bone's pose in the body's frame, and the reverse. */
  boneInBody: Transform;
  bodyInBone: Transform;
  /** What `RigSim.animatedPose` last gave, and the rig's `poseVersion` then. */
  animated: Transform;
  animatedVersion: i32;
  /** The body's place among the rig's bodies, and its id in the world. */
  index: i32;
  id: i32;
  /** NO_BONE ties the body to the model's root. */
  bone: i32;
  /** The anchor that the body hangs from, or that it is, by its index among the anchors; or NO_ANCHOR. */
  anchor: i32;
  writesBone: bool;
  /** MMD's mode 2: the bone takes only the body's rotation. */
  keepsBonePosition: bool;
  /** The body is switched off under a simulated one, so it stays dynamic and is steered to its animated pose. */
  isSteered: bool;
}

/** How a simulated body hangs from its parent, which is the next body towards its anchor. */
@unmanaged
export class Link {
  /** The joint between the two, in the body's frame. */
  joint: Vec3;
  /** c / (|c|² + k²) in the body's frame, as display/predictionCorrection.ts explains. */
  lever: Vec3;
  jointInParent: Vec3;
  /** How far the joint lets its two sides part. */
  play: f32;
  body: RigBodySim;
  parent: RigBodySim;
}

/** A kinematic body that follows its bone. */
@unmanaged
export class Anchor extends PoseHistory {
  body: RigBodySim;
  /** Some simulated body hangs from this anchor. */
  hasChains: bool;
}

@unmanaged
export class RigSim {
  /** The model's root in the world, as the rig feels it. It trails a root that the app moves in ticks. See `setRoot`. */
  root: Transform;
  rootFilter: TickFilter;
  /** The velocity of `rootHistory`, low-pass filtered, so that frames of uneven length do not pass for acceleration. */
  smoothedRootVelocity: Velocity;
  frame: RigFrame;
  rootHistory: PoseHistory;
  tolerances: RigTolerances;
  corrections: CorrectionTable;
  skeleton: Skeleton;
  world: i32;
  /** A count of the root's changes, from 1. */
  private rootVersion: i32;
  /** World units to a model unit. It differs from 1 only where models of different sizes share a world. */
  scale: f32;
  /** Seconds for which no anchor has moved and nothing has woken the rig. */
  idleTime: f32;
  /** The root turned faster than the chains may feel, in the last frame that was submitted. */
  isSpinLimited: bool;
  bodies: Records<RigBodySim>;
  /** Each body is either an anchor or simulated. */
  anchors: Records<Anchor>;
  simulated: List<RigBodySim>;
  /** The simulated bodies that joints tie to an anchor. Parents come before their children. */
  links: Records<Link>;

  static create(skeleton: Skeleton, world: i32, scale: f32): RigSim {
    const rig = Memory.allocate<RigSim>();
    rig.root = Transform.identity();
    rig.rootVersion = 1;
    rig.rootFilter.given = rig.root;
    rig.rootFilter.restart();
    rig.rootHistory = Memory.allocate<PoseHistory>();
    rig.rootHistory.restart(rig.root);
    rig.tolerances = Memory.allocate<RigTolerances>();
    rig.corrections = Memory.allocate<CorrectionTable>();
    rig.skeleton = skeleton;
    rig.world = world;
    rig.scale = scale;
    rig.bodies = newRecords<RigBodySim>();
    rig.anchors = newRecords<Anchor>();
    rig.simulated = newList<RigBodySim>();
    rig.links = newRecords<Link>();
    return rig;
  }

  release(): void {
    Memory.release(this.rootHistory);
    Memory.release(this.tolerances);
    Memory.release(this.corrections);
    this.bodies.release();
    this.anchors.release();
    this.simulated.release();
    this.links.release();
    Memory.release(this);
  }

  /** The frame's length in steps. */
  get frameSteps(): f32 {
    return this.frame.elapsed / this.tolerances.timeStep;
  }

  /** The frame's length in steps, up to the most that a prediction of the anchors' poses is trusted for. */
  get predictedSteps(): f32 {
    return min(this.frameSteps, this.tolerances.maxPredictionSteps);
  }

  /**
   * The dead zone of this frame, in those of one step. A change of speed strays from a straight line in proportion to
   * the time, and smooth motion by its square. A stall may hide any amount of motion, so it gets a single step's.
   */
  get frameZones(): f32 {
    const steps = this.frameSteps;
    return this.frame.is(FrameKind.Stalled) ? 1 : steps * max<f32>(1, this.predictedSteps);
  }

  /** A count that rises whenever an `animatedPose` may have changed. */
  @inline get poseVersion(): i32 {
    return this.rootVersion + this.skeleton.version;
  }

  setRoot(root: Transform): void {
    this.rootVersion += i32(!root.isSame(this.root));
    this.root = root;
  }

  /** Records the root's pose, in a classified frame that has a length. */
  recordRoot(): void {
    const elapsed = this.frame.elapsed;
    this.rootHistory.record(this.root, elapsed);
    const velocity = this.rootHistory.velocity;
    // The speed of a teleport would linger in the filter.
    const smoothed = this.frame.is(FrameKind.Jumped) ? velocity : this.smoothedRootVelocity;
    const share = splat(elapsed / (this.tolerances.rootSmoothingTime + elapsed));
    this.smoothedRootVelocity = Velocity.of(
      lerp(smoothed.linear, velocity.linear, share),
      lerp(smoothed.angular, velocity.angular, share),
    );
  }

  /** The pose in the world of a bone of one layer. NO_BONE gives the root. */
  bonePose(bone: i32, layer: PoseLayer): Transform {
    const inModel = Transform.identity();
    if (bone != NO_BONE) {
      const matrix = layer.matrices[bone];
      inModel.set(Transform.of(matrix.origin * splat(this.scale), matrix.rotation()));
    }
    return this.root * inModel;
  }

  /** Where its bone on screen puts a body. */
  drawnPose(body: RigBodySim): Transform {
    return this.bonePose(body.bone, this.skeleton.shown) * body.bodyInBone;
  }

  /** Where the animation, without physics, puts a body. */
  animatedPose(body: RigBodySim): Transform {
    if (body.animatedVersion != this.poseVersion) this.animate(body);
    return body.animated;
  }

  /** To load, the bodies must have the roles that they had. */
  serialize(archive: Archive): void {
    this.frame.serialize(archive);
    this.rootFilter.serialize(archive);
    this.rootHistory.serialize(archive);
    archive.velocity(this.smoothedRootVelocity);
    this.idleTime = archive.duration(this.idleTime);
    this.isSpinLimited = archive.flag(this.isSpinLimited);
    for (let i = 0; i < this.anchors.length; i++) {
      const anchor = this.anchors[i];
      anchor.serialize(archive);
      anchor.hasChains = archive.flag(anchor.hasChains);
    }
  }

  /** The work of `animatedPose`, kept apart because that is inlined in a dozen places. */
  private animate(body: RigBodySim): void {
    body.animatedVersion = this.poseVersion;
    body.animated = this.bonePose(body.bone, this.skeleton.animated) * body.bodyInBone;
  }
}
