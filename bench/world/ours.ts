import {
  type Actor,
  type ActorSettings,
  PhysicsWorld,
  type Placement,
  type ShapeGeometry,
  type WorldSettings,
} from "../../src/entries/physics.js";
import { type Pose, type SceneShape, type WorldScene, conditions } from "../../scenes/worlds.js";
import { type Engine, writePose } from "./Engine.js";

const placementOf = ({ position: [x, y, z], rotation: [qx, qy, qz, w] }: Pose): Placement => ({
  position: { x, y, z },
  rotation: { x: qx, y: qy, z: qz, w },
});

function geometryOf(shape: SceneShape): ShapeGeometry {
  if (shape.kind === "hull") return { kind: "hull", points: shape.points.flat() };
  if (shape.kind !== "box") return shape;
  const [x, y, z] = shape.halfExtents;
  return { kind: "box", halfExtents: { x, y, z } };
}

/** Adds a scene's bodies and joints to a world, and returns the actors in the scene's order. */
export function populate(world: PhysicsWorld, { bodies, joints }: WorldScene, settings: ActorSettings = {}): Actor[] {
  const actors = bodies.map((body) =>
    world.addActor({
      ...placementOf(body),
      type: body.motion,
      density: conditions.density,
      angularDamping: 0,
      continuousThreshold: Infinity,
      canSleep: false,
      shapes: [{ ...geometryOf(body.shape), material: { friction: conditions.friction } }],
      ...settings,
    }),
  );
  for (const joint of joints) {
    const ends = {
      a: actors[joint.bodyA],
      b: actors[joint.bodyB],
      frameA: placementOf(joint.frameA),
      frameB: placementOf(joint.frameB),
    };
    if (joint.kind === "hinge") world.addJoint({ kind: "hinge", ...ends, limits: [joint.lower, joint.upper] });
    else
      world.addJoint({ kind: "spherical", ...ends, swingLimit: joint.swing, twistLimits: [-joint.twist, joint.twist] });
  }
  return actors;
}

/** yuremono as an `Engine`, inline and through the public API: a step includes handing the results over. */
export function ourEngine(settings: WorldSettings = {}, actorSettings: ActorSettings = {}): Engine {
  return {
    name: "yuremono",
    async build(scene) {
      const gravity = { x: 0, y: -conditions.gravity, z: 0 };
      const world = await PhysicsWorld.create({
        threading: "inline",
        gravity,
        timeStep: conditions.timeStep,
        ...settings,
      });
      const actors = populate(world, scene, actorSettings);
      await world.step(0);
      return {
        step: () => world.step(),
        readPoses: (poses) =>
          actors.forEach(({ position: p, rotation: q }, i) =>
            writePose(poses, i, { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w] }),
          ),
        dispose: () => world.dispose(),
      };
    },
  };
}
