// A rig ties a skeleton's bones to bodies of one world, from the main thread's side of the channel.
import { Archive } from "../protocol/Archive";
import { List, Records, newList, newRecords } from "../base/Buffer";
import { Memory } from "../base/memory";
import { splat } from "../math/floats";
import { Transform, Velocity } from "../math/Transform";
import { Vec3, vec3, vec4 } from "../math/vec3";
import { PoseLayer, NO_BONE, Skeleton } from "../skeleton/Skeleton";

export const NO_CARRIER = -1;

@unmanaged
export class RigBody {
  /** The bone's pose in the body's frame, and the reverse. */
  boneInBody: Transform;
  bodyInBone: Transform;
  /** Scratch for `animatedPose`. */
  animated: Transform;
  /** Scratch for `composeRig`: its pose on screen, and the small motion that `bendChains` adds to that. */
  shown: Transform;
  shift: Velocity;
  /** Its smoothed pose in its carrier's frame, in this frame and in the last. See calm.ts. */
  smoothed: Transform;
  lastSmoothed: Transform;
  /** Where it was shown when the rig's `stillTime` began. */
  stopped: Transform;
  /** How far `shown` has been moved to keep it on its joint. See tie.ts. */
  pull: Vec3;
  /** Where its last slip began, in the frame of its animated pose. See untangle.ts. */
  slipStart: Transform;
  id: i32;
  /** NO_BONE ties it to the model's root. */
  bone: i32;
  /** The anchor that it hangs from, by its index among the anchors. */
  carrier: i32;
  writesBone: bool;
  /** MMD's mode 2: the bone takes only the body's rotation. */
  keepsBonePosition: bool;
  /** Switched off under a simulated body: it stays dynamic, and is steered to its animated pose. */
  isSteered: bool;

  serialize(archive: Archive): void {
    archive.transform(this.smoothed);
    archive.transform(this.lastSmoothed);
    archive.transform(this.stopped);
    archive.transform(this.slipStart);
  }
}

/** How a simulated body hangs from the next one towards its anchor. */
@shared
@unmanaged
class LinkDef {
  /** In the body's frame: the joint between them, and c / (|c|² + k²), as bend.ts explains. */
  joint: Vec3;
  lever: Vec3;
  /** The same joint in the parent's frame, and how far it lets the two sides part. */
  jointInParent: Vec3;
  play: f32;
}

@unmanaged
export class Link extends LinkDef {
  body: RigBody;
  parent: RigBody;
}

/** A body that a leg, which is a capsule, may catch on its wrong side. */
@unmanaged
export class Snag {
  /** The direction from the leg's axis to the body in the bind pose, in the leg's frame. */
  side: Vec3;
  body: RigBody;
  /** By its index among the anchors. */
  leg: i32;
  /** Half the leg's whole length, and how far from its axis the body's centre is at most while it lies on it. */
  halfLength: f32;
  reach: f32;
}

/** A kinematic body that follows its bone. */
@unmanaged
export class Anchor {
  /** Its pose in the last frame and in this one, and the velocity between them. */
  previous: Transform;
  current: Transform;
  velocity: Velocity;
  /** The rigid motion that the bodies which hang from it need, if `needsCarry`. */
  carry: Transform;
  /** Scratch for `composeRig`: its pose on screen. */
  shown: Transform;
  body: RigBody;
  /** From 0 while it moves, to 1 once it has been nearly still for a while. */
  calm: f32;
  /** The share of a slip that its bodies have still to make. */
  slipLeft: f32;
  /** In how many looks on end its bodies were caught, or free, and how many slips have not freed them. */
  caughtLooks: i32;
  freeLooks: i32;
  vainSlips: i32;
  /** For how many steps it has left the dead zone in every frame. */
  straySteps: f32;
  needsCarry: bool;
  carriesBodies: bool;

  serialize(archive: Archive): void {
    archive.pose(this.current);
    archive.velocity(this.velocity);
    this.calm = archive.share(this.calm);
    this.slipLeft = archive.float(this.slipLeft);
    this.caughtLooks = archive.int(this.caughtLooks);
    this.freeLooks = archive.int(this.freeLooks);
    this.vainSlips = archive.int(this.vainSlips);
    this.straySteps = archive.float(this.straySteps);
    this.carriesBodies = archive.flag(this.carriesBodies);
  }
}

@unmanaged
export class Rig {
  /** The model's root in the world. */
  root: Transform;
  /** The same in the last frame that was sampled. */
  lastRoot: Transform;
  /** Since the last frame that was sampled, and in that frame. See drift.ts. */
  drift: Vec3;
  sampledDrift: Vec3;
  skeleton: Skeleton;
  world: i32;
  /** World units to a model unit. It differs from 1 only where models of different sizes share a world. */
  scale: f32;
  /** The length of the last frame that was sampled (s). */
  lastElapsed: f32;
  /** The last step started after its frame, so its anchors' poses were guesses. */
  hasGuessed: bool;
  /** Some anchor's `calm` is above 0. */
  isCalm: bool;
  /** The root turned faster than hair can follow in the last frame that was sampled. */
  isWhirling: bool;
  /** Seconds since the last look at the snags. */
  sinceCheck: f32;
  /** Seconds for which its anchors have not moved, and for which its chains have not either. */
  idleTime: f32;
  stillTime: f32;
  /** Seconds for which its chains are still to be tied. See tie.ts. */
  tiedTime: f32;
  bodies: Records<RigBody>;
  /** Each body is in one of these two. */
  anchors: Records<Anchor>;
  simulated: List<RigBody>;
  /** Parents come before their children. */
  links: Records<Link>;
  snags: Records<Snag>;

  /** A bone of a layer in the world. NO_BONE gives the root. */
  bonePose(bone: i32, layer: PoseLayer): Transform {
    const inModel = Transform.identity();
    if (bone != NO_BONE) {
      const matrix = layer.matrices[bone];
      inModel.set(Transform.of(matrix.origin * splat(this.scale), matrix.rotation()));
    }
    return this.root * inModel;
  }

  /** Where its bone on screen puts a body. */
  drawnPose(body: RigBody): Transform {
    return this.bonePose(body.bone, this.skeleton.shown) * body.bodyInBone;
  }

  /** Where the animation, without physics, puts a body. */
  animatedPose(body: RigBody): Transform {
    this.animate(body);
    return body.animated;
  }

  /** Apart from `animatedPose`, which is inlined in a dozen places. */
  private animate(body: RigBody): void {
    body.animated = this.bonePose(body.bone, this.skeleton.animated) * body.bodyInBone;
  }
}

export function createRig(skeleton: Skeleton, world: i32, scale: f32): Rig {
  const rig = Memory.allocate<Rig>();
  rig.root = Transform.identity();
  rig.skeleton = skeleton;
  rig.world = world;
  rig.scale = scale;
  rig.bodies = newRecords<RigBody>();
  rig.anchors = newRecords<Anchor>();
  rig.simulated = newList<RigBody>();
  rig.links = newRecords<Link>();
  rig.snags = newRecords<Snag>();
  return rig;
}

export function releaseRig(rig: Rig): void {
  rig.bodies.release();
  rig.anchors.release();
  rig.simulated.release();
  rig.links.release();
  rig.snags.release();
  Memory.release(rig);
}

/** Takes the body's pose in its bone's frame, in world units. Define all bodies before giving any a role. */
export function defineRigBody(
  rig: Rig,
  id: i32,
  bone: i32,
  writesBone: bool,
  keepsBonePosition: bool,
  x: f32,
  y: f32,
  z: f32,
  qx: f32,
  qy: f32,
  qz: f32,
  qw: f32,
): void {
  const body = rig.bodies.appendZeroed();
  body.id = id;
  body.bone = bone;
  body.writesBone = writesBone;
  body.keepsBonePosition = keepsBonePosition;
  body.bodyInBone = Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw));
  body.boneInBody = body.bodyInBone.inverse();
}

/** To load, the bodies must have the roles that they had. */
export function serializeRig(rig: Rig, archive: Archive): void {
  rig.lastElapsed = archive.float(rig.lastElapsed);
  rig.sinceCheck = archive.float(rig.sinceCheck);
  rig.idleTime = archive.float(rig.idleTime);
  rig.stillTime = archive.float(rig.stillTime);
  rig.tiedTime = archive.float(rig.tiedTime);
  archive.transform(rig.lastRoot);
  rig.drift = archive.coordinates(rig.drift);
  rig.isWhirling = archive.flag(rig.isWhirling);
  rig.hasGuessed = archive.flag(rig.hasGuessed);
  rig.isCalm = archive.flag(rig.isCalm);
  for (let i = 0; i < rig.bodies.length; i++) rig.bodies[i].serialize(archive);
  for (let i = 0; i < rig.anchors.length; i++) rig.anchors[i].serialize(archive);
}

/** The body has another id in its world now. */
export function renumberRigBody(rig: Rig, index: i32, id: i32): void {
  rig.bodies[index].id = id;
}

export function setRigRoot(rig: Rig, x: f32, y: f32, z: f32, qx: f32, qy: f32, qz: f32, qw: f32): void {
  rig.root = Transform.of(vec3(x, y, z), vec4(qx, qy, qz, qw));
}

/** Keeps the first `anchorCount` anchors, with their history, and takes the roles of all other bodies away. */
export function clearRoles(rig: Rig, anchorCount: i32): void {
  rig.anchors.resize(anchorCount);
  rig.simulated.clear();
  rig.links.clear();
  rig.snags.clear();
}

export function makeAnchor(rig: Rig, body: i32): void {
  const anchor = rig.anchors.appendZeroed();
  anchor.body = rig.bodies[body];
  anchor.current = rig.animatedPose(anchor.body);
}

/** Make its carrier an anchor first. */
export function makeSimulated(rig: Rig, index: i32, carrier: i32, isSteered: bool): void {
  const body = rig.bodies[index];
  body.carrier = carrier;
  body.isSteered = isSteered;
  rig.simulated.push(body);
  if (carrier != NO_CARRIER) rig.anchors[carrier].carriesBodies = true;
}

/** Returns the address of the link's LinkDef, for the caller to fill in. */
export function linkBodies(rig: Rig, body: i32, parent: i32): usize {
  const link = rig.links.append();
  link.body = rig.bodies[body];
  link.parent = rig.bodies[parent];
  return changetype<usize>(link);
}

export function addSnag(rig: Rig, body: i32, leg: i32, sideX: f32, sideZ: f32, halfLength: f32, reach: f32): void {
  const snag = rig.snags.append();
  snag.body = rig.bodies[body];
  snag.leg = leg;
  snag.side = vec3(sideX, 0, sideZ);
  snag.halfLength = halfLength;
  snag.reach = reach;
}
