import type Jolt from "jolt-physics";
import initJolt from "jolt-physics/wasm-compat-multithread";
import type { Vec3 } from "../../scenes/formats/index.js";
import { multiply, rotate } from "../../scenes/math/rotation.js";
import { UP, X_AXIS } from "../../scenes/math/vector.js";
import { conditions, pointInWorld, type SceneJoint, type SceneShape, type WorldScene } from "../../scenes/worlds.js";
import { type Engine, type Simulation, writePose } from "./Engine.js";

/** The layers of objects and of the broad phase alike. Jolt's manual asks for the two to be kept apart. */
const LAYERS = { static: 0, dynamic: 1 };
const LAYER_COUNT = 2;

/** The room for pairs and contacts is ample: Jolt drops what does not fit, and its script interface does not say so. */
const PAIRS_PER_BODY = 16;
const CONTACTS_PER_BODY = 6;

/** Jolt's default convex radius (m). It rounds a box's edges, which makes collision cheaper. */
const CONVEX_RADIUS = 0.05;

/** Jolt as an `Engine`. Only its multithreaded builds have SIMD; with no workers, they run on the calling thread. */
export async function loadJolt(): Promise<Engine> {
  const jolt = await initJolt();
  return { name: "jolt-physics", build: (scene) => new JoltSimulation(jolt, scene) };
}

class JoltSimulation implements Simulation {
  readonly #jolt: typeof Jolt;
  readonly #engine: Jolt.JoltInterface;
  readonly #bodies: Jolt.Body[];
  /** Arguments and settings, which Jolt copies. They are freed once the world is built. */
  readonly #temporaries: unknown[] = [];

  constructor(jolt: typeof Jolt, scene: WorldScene) {
    this.#jolt = jolt;
    this.#engine = this.#createEngine(scene.bodies.length);
    const system = this.#engine.GetPhysicsSystem();
    system.SetGravity(this.#vector([0, -conditions.gravity, 0]));
    this.#bodies = this.#addBodies(scene);
    for (const joint of scene.joints) {
      system.AddConstraint(this.#settingsOf(joint, scene).Create(this.#bodies[joint.bodyA], this.#bodies[joint.bodyB]));
    }
    system.OptimizeBroadPhase();
    for (const temporary of this.#temporaries.splice(0)) jolt.destroy(temporary);
  }

  step(): void {
    this.#engine.Step(conditions.timeStep, 1);
  }

  readPoses(poses: Float32Array): void {
    this.#bodies.forEach((body, index) => {
      const [p, q] = [body.GetPosition(), body.GetRotation()];
      writePose(poses, index, {
        position: [p.GetX(), p.GetY(), p.GetZ()],
        rotation: [q.GetX(), q.GetY(), q.GetZ(), q.GetW()],
      });
    });
  }

  dispose(): void {
    this.#jolt.destroy(this.#engine);
  }

  #createEngine(bodyCount: number): Jolt.JoltInterface {
    const jolt = this.#jolt;
    const pairs = new jolt.ObjectLayerPairFilterTable(LAYER_COUNT);
    const layers = new jolt.BroadPhaseLayerInterfaceTable(LAYER_COUNT, LAYER_COUNT);
    for (const layer of Object.values(LAYERS)) {
      pairs.EnableCollision(layer, LAYERS.dynamic);
      layers.MapObjectToBroadPhaseLayer(layer, this.#temporary(new jolt.BroadPhaseLayer(layer)));
    }
    const settings = this.#temporary(new jolt.JoltSettings());
    settings.mMaxWorkerThreads = 0;
    settings.mMaxBodies = Math.max(settings.mMaxBodies, bodyCount);
    settings.mMaxBodyPairs = Math.max(settings.mMaxBodyPairs, PAIRS_PER_BODY * bodyCount);
    settings.mMaxContactConstraints = Math.max(settings.mMaxContactConstraints, CONTACTS_PER_BODY * bodyCount);
    settings.mObjectLayerPairFilter = pairs;
    settings.mBroadPhaseLayerInterface = layers;
    settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(
      layers,
      LAYER_COUNT,
      pairs,
      LAYER_COUNT,
    );
    return new jolt.JoltInterface(settings);
  }

  #addBodies({ bodies, joints }: WorldScene): Jolt.Body[] {
    const jolt = this.#jolt;
    const world = this.#engine.GetPhysicsSystem().GetBodyInterface();
    const filter = joints.length ? new jolt.GroupFilterTable(bodies.length) : undefined;
    for (const { bodyA, bodyB } of joints) filter?.DisableCollision(bodyA, bodyB);
    const shapes = new Map<SceneShape, Jolt.Shape>();
    return bodies.map(({ motion, shape: description, position, rotation }, index) => {
      const shape = shapes.get(description) ?? this.#createShape(description);
      shapes.set(description, shape);
      const type = motion === "static" ? jolt.EMotionType_Static : jolt.EMotionType_Dynamic;
      const turn = this.#temporary(new jolt.Quat(...rotation));
      const settings = new jolt.BodyCreationSettings(shape, this.#point(position), turn, type, LAYERS[motion]);
      settings.mFriction = conditions.friction;
      settings.mLinearDamping = settings.mAngularDamping = 0;
      settings.mAllowSleeping = false;
      if (filter) settings.mCollisionGroup = this.#temporary(new jolt.CollisionGroup(filter, 0, index));
      const body = world.CreateBody(this.#temporary(settings));
      world.AddBody(body.GetID(), jolt.EActivation_Activate);
      return body;
    });
  }

  #createShape(shape: SceneShape): Jolt.Shape {
    const settings = this.#temporary(this.#describe(shape));
    settings.mDensity = conditions.density;
    const result = settings.Create();
    if (result.HasError()) throw new Error(`Jolt refused a ${shape.kind}: ${result.GetError().c_str()}`);
    return result.Get();
  }

  #describe(shape: SceneShape): Jolt.ConvexShapeSettings {
    const jolt = this.#jolt;
    switch (shape.kind) {
      case "sphere":
        return new jolt.SphereShapeSettings(shape.radius);
      case "capsule":
        return new jolt.CapsuleShapeSettings(shape.length / 2, shape.radius);
      case "box":
        return new jolt.BoxShapeSettings(this.#vector(shape.halfExtents), CONVEX_RADIUS);
      case "hull": {
        const hull = new jolt.ConvexHullShapeSettings();
        hull.mMaxConvexRadius = CONVEX_RADIUS;
        for (const point of shape.points) hull.mPoints.push_back(this.#vector(point));
        return hull;
      }
    }
  }

  /** A joint's settings in world space, where the joint's two frames start as one. */
  #settingsOf(joint: SceneJoint, scene: WorldScene): Jolt.TwoBodyConstraintSettings {
    const bodyA = scene.bodies[joint.bodyA];
    const pivot = this.#point(pointInWorld(bodyA, joint.frameA.position));
    const rotation = multiply(bodyA.rotation, joint.frameA.rotation);
    const [x, y] = [X_AXIS, UP].map((axis) => this.#vector(rotate(rotation, axis)));
    if (joint.kind === "hinge") {
      const hinge = this.#temporary(new this.#jolt.HingeConstraintSettings());
      hinge.mPoint1 = hinge.mPoint2 = pivot;
      hinge.mHingeAxis1 = hinge.mHingeAxis2 = x;
      hinge.mNormalAxis1 = hinge.mNormalAxis2 = y;
      hinge.mLimitsMin = joint.lower;
      hinge.mLimitsMax = joint.upper;
      return hinge;
    }
    const ball = this.#temporary(new this.#jolt.SwingTwistConstraintSettings());
    ball.mPosition1 = ball.mPosition2 = pivot;
    ball.mTwistAxis1 = ball.mTwistAxis2 = x;
    ball.mPlaneAxis1 = ball.mPlaneAxis2 = y;
    ball.mNormalHalfConeAngle = ball.mPlaneHalfConeAngle = joint.swing;
    ball.mTwistMinAngle = -joint.twist;
    ball.mTwistMaxAngle = joint.twist;
    return ball;
  }

  #vector(vector: Vec3): Jolt.Vec3 {
    return this.#temporary(new this.#jolt.Vec3(...vector));
  }

  #point(point: Vec3): Jolt.RVec3 {
    return this.#temporary(new this.#jolt.RVec3(...point));
  }

  #temporary<T>(object: T): T {
    this.#temporaries.push(object);
    return object;
  }
}
