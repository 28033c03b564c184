import RAPIER from "@dimforge/rapier3d-simd-compat";
import type { Vec3, Vec4 } from "../../scenes/formats/index.js";
import { X_AXIS } from "../../scenes/math/vector.js";
import { conditions, type SceneJoint, type SceneShape, type WorldScene } from "../../scenes/worlds.js";
import { type Engine, type Simulation, writePose } from "./Engine.js";

export const vector = ([x, y, z]: Vec3): RAPIER.Vector => ({ x, y, z });
export const quaternion = ([x, y, z, w]: Vec4): RAPIER.Rotation => ({ x, y, z, w });

export async function loadRapier(): Promise<Engine> {
  await RAPIER.init();
  return { name: "@dimforge/rapier3d-simd-compat", build };
}

function build(scene: WorldScene): Simulation {
  const world = new RAPIER.World({ x: 0, y: -conditions.gravity, z: 0 });
  world.timestep = conditions.timeStep;
  world.maxCcdSubsteps = 0;
  const bodies = scene.bodies.map(({ motion, shape, position, rotation }) => {
    const description = motion === "static" ? RAPIER.RigidBodyDesc.fixed() : RAPIER.RigidBodyDesc.dynamic();
    description.setTranslation(...position).setRotation(quaternion(rotation));
    const body = world.createRigidBody(description.setCanSleep(false));
    world.createCollider(colliderOf(shape).setDensity(conditions.density).setFriction(conditions.friction), body);
    return body;
  });
  for (const joint of scene.joints) addJoint(world, joint, bodies);

  return {
    // `World.step` would go on to visit every body, collider and joint in script.
    step: () =>
      world.physicsPipeline.step(
        world.gravity,
        world.integrationParameters,
        world.islands,
        world.broadPhase,
        world.narrowPhase,
        world.bodies,
        world.colliders,
        world.softBodies,
        world.impulseJoints,
        world.multibodyJoints,
        world.ccdSolver,
      ),
    readPoses(poses): void {
      bodies.forEach((body, index) => {
        const [p, q] = [body.translation(), body.rotation()];
        writePose(poses, index, { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w] });
      });
    },
    dispose: () => world.free(),
  };
}

export function colliderOf(shape: SceneShape): RAPIER.ColliderDesc {
  switch (shape.kind) {
    case "sphere":
      return RAPIER.ColliderDesc.ball(shape.radius);
    case "capsule":
      return RAPIER.ColliderDesc.capsule(shape.length / 2, shape.radius);
    case "box":
      return RAPIER.ColliderDesc.cuboid(...shape.halfExtents);
    case "hull": {
      const hull = RAPIER.ColliderDesc.convexHull(Float32Array.from(shape.points.flat()));
      if (!hull) throw new Error("Rapier refused a hull");
      return hull;
    }
  }
}

function addJoint(world: RAPIER.World, joint: SceneJoint, bodies: readonly RAPIER.RigidBody[]): void {
  const [anchorA, anchorB] = [vector(joint.frameA.position), vector(joint.frameB.position)];
  const data =
    joint.kind === "hinge"
      ? RAPIER.JointData.revolute(anchorA, anchorB, vector(X_AXIS))
      : RAPIER.JointData.spherical(anchorA, anchorB);
  const added = world.createImpulseJoint(data, bodies[joint.bodyA], bodies[joint.bodyB], true);
  added.setFrameX1(quaternion(joint.frameA.rotation));
  added.setFrameX2(quaternion(joint.frameB.rotation));
  added.setContactsEnabled(false);

  // Only the raw set can limit a ball joint, and only axis by axis: the swing's bound is a pyramid, not a cone.
  const limit = (axis: number, lower: number, upper: number): void =>
    world.impulseJoints.raw.jointSetLimits(added.handle, axis, lower, upper);
  if (joint.kind === "hinge") {
    limit(RAPIER.JointAxis.AngX, joint.lower, joint.upper);
  } else {
    limit(RAPIER.JointAxis.AngX, -joint.twist, joint.twist);
    limit(RAPIER.JointAxis.AngY, -joint.swing, joint.swing);
    limit(RAPIER.JointAxis.AngZ, -joint.swing, joint.swing);
  }
}
