// The things of an MMD rig: bodies that move by Bullet's rules, their shapes, and their six-axis spring joints.
import { IDENTITY, ZERO } from "../support/algebra.js";
import * as records from "../wasm/records.generated.js";
import { roundedBoxOf, shapeCodeOf } from "./shapes.js";
import type { BulletBodyDef, BulletColliderDef, BulletJointDef } from "./bulletDefs.js";
import type { World } from "./World.js";

/** Ids of things in one world. */
export interface BulletParts {
  readonly bodies: readonly number[];
  readonly colliders: readonly number[];
  readonly joints: readonly number[];
}

/** The rate (1/s) at which wind drags a rig's body along. A wind of 4 m/s then pushes as hard as MMD's gravity pulls. */
const WIND_RESPONSE = 2;

const EVERY_AXIS = [1, 1, 1] as const;
const NO_SLEEP: records.SleepDef = {
  linearSpeed: 0,
  angularSpeed: 0,
  energy: 0,
  damping: 0,
  delay: 0,
  isFiltered: false,
};
const NO_REPORTS: records.ReportingDef = { minForce: 0, begin: false, stay: false, end: false };

/** Adds a Bullet body at the origin, and returns its id. */
export function addBulletBody(world: World, def: BulletBodyDef): number {
  return world.bodies.add(bulletBodyOf(def, world.channel.takeTag()));
}

export function bulletBodyOf(
  { mass, inertia, linearDamping, angularDamping }: BulletBodyDef,
  tag: number,
): records.BodyDef {
  return {
    massFrame: IDENTITY,
    inertia,
    linearFactor: EVERY_AXIS,
    angularFactor: EVERY_AXIS,
    sleep: NO_SLEEP,
    reporting: NO_REPORTS,
    mass,
    linearDamping: 0,
    angularDamping: 0,
    linearSpeedLoss: linearDamping,
    angularSpeedLoss: angularDamping,
    gravityScale: 1,
    maxAngularSpeed: Infinity,
    ccdThreshold: Infinity,
    windResponse: WIND_RESPONSE,
    fieldResponse: 1,
    substeps: 0,
    dominance: 0,
    motion: records.Motion.Dynamic,
    tag,
    isBulletBody: true,
    isFloor: false,
  };
}

export function bulletColliderOf(body: number, def: BulletColliderDef, tag: number): records.ColliderDef {
  const { core, radius } = roundedBoxOf(def.shape);
  return {
    pose: IDENTITY,
    core,
    radius,
    shape: shapeCodeOf(def.shape.kind),
    body,
    geometry: -1,
    friction: def.friction,
    restitution: def.restitution,
    frictionCombine: records.Combine.Multiply,
    restitutionCombine: records.Combine.Multiply,
    groups: def.groups,
    mask: def.mask,
    tag,
    isTrigger: false,
  };
}

export function springJointOf(bodyA: number, bodyB: number, def: BulletJointDef): records.SpringJointDef {
  const { frameA, frameB, linear, angular, cone = ZERO, motorSpeed = ZERO, motorForce = ZERO, usesFrameOffset } = def;
  return { frameA, frameB, linear, angular, cone, motorSpeed, motorForce, bodyA, bodyB, usesFrameOffset };
}

export function changeBulletBody(world: World, body: number, changes: Partial<records.BodyDef>): void {
  world.bodies.set(body, { ...(world.bodies.get(body) as records.BodyDef), ...changes });
}

/** Switches a body that has mass between dynamic and kinematic, and stops it. */
export function setBulletBodyDynamic(world: World, body: number, isDynamic: boolean): void {
  changeBulletBody(world, body, { motion: isDynamic ? records.Motion.Dynamic : records.Motion.Kinematic });
}

/** Removes parts from a world. A body's colliders and joints must go with it, or before it. */
export function removeBulletParts(world: World, { bodies, colliders, joints }: BulletParts): void {
  for (const id of joints) world.springJoints.remove(id);
  for (const id of colliders) world.colliders.remove(id);
  for (const id of bodies) world.bodies.remove(id);
}

/** Takes parts out of a world, and returns the function that puts them back under other ids, at the origin. */
export function liftBulletParts(world: World, from: BulletParts): (to: BulletParts) => void {
  const bodies = from.bodies.map((id) => world.bodies.get(id) as records.BodyDef);
  const colliders = from.colliders.map((id) => world.colliders.get(id) as records.ColliderDef);
  const joints = from.joints.map((id) => world.springJoints.get(id) as records.SpringJointDef);
  removeBulletParts(world, from);
  return (to) => {
    const ids = new Map(from.bodies.map((id, i) => [id, to.bodies[i]]));
    const moved = (body: number): number => ids.get(body) as number;
    bodies.forEach((def, i) => world.bodies.set(to.bodies[i], def));
    colliders.forEach((def, i) => world.colliders.set(to.colliders[i], { ...def, body: moved(def.body) }));
    joints.forEach((def, i) =>
      world.springJoints.set(to.joints[i], { ...def, bodyA: moved(def.bodyA), bodyB: moved(def.bodyB) }),
    );
  };
}
