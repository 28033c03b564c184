import type {
  ConstraintAxis,
  HavokPhysicsWithBindings as Havok,
  HP_BodyId,
  HP_ConstraintId,
  HP_ShapeId,
  Result,
  Vector3,
} from "@babylonjs/havok";
import { loadHavokWasm } from "../havok/loadHavokWasm.js";
import { rotate } from "../../scenes/math/rotation.js";
import { scale, UP, X_AXIS } from "../../scenes/math/vector.js";
import { conditions, type Pose, type SceneJoint, type SceneShape, type WorldScene } from "../../scenes/worlds.js";
import { type Engine, type Simulation, writePose } from "./Engine.js";

/** Havok as an `Engine`. It alone keeps its continuous collision, for which it has no switch. */
export async function loadHavok(): Promise<Engine> {
  const havok = await loadHavokWasm();
  return { name: "@babylonjs/havok", build: (scene) => build(havok, scene) };
}

function build(havok: Havok, scene: WorldScene): Simulation {
  const { timeStep, gravity, density, friction } = conditions;
  const check = (result: Result, what: string): void => {
    if (result !== havok.Result.RESULT_OK) throw new Error(`Havok refused ${what}`);
  };
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, [0, -gravity, 0]);
  havok.HP_World_SetIdealStepTime(world, timeStep);

  const shapes = new Map<SceneShape, HP_ShapeId>();
  const bodies = scene.bodies.map(({ motion, shape: description, position, rotation }) => {
    let shape = shapes.get(description);
    if (!shape) {
      const [result, created] = createShape(havok, description);
      check(result, `a ${description.kind}`);
      shapes.set(description, (shape = created));
      const { MINIMUM } = havok.MaterialCombine;
      havok.HP_Shape_SetMaterial(shape, [friction, friction, 0, MINIMUM, MINIMUM]);
      havok.HP_Shape_SetDensity(shape, density);
    }
    const [, body] = havok.HP_Body_Create();
    havok.HP_Body_SetShape(body, shape);
    havok.HP_Body_SetMotionType(body, motion === "static" ? havok.MotionType.STATIC : havok.MotionType.DYNAMIC);
    havok.HP_Body_SetQTransform(body, [[...position], [...rotation]]);
    check(havok.HP_World_AddBody(world, body, false), "a body");
    if (motion === "dynamic") {
      havok.HP_Body_SetMassProperties(body, havok.HP_Shape_BuildMassProperties(shape)[1]);
      havok.HP_Body_SetLinearDamping(body, 0);
      havok.HP_Body_SetAngularDamping(body, 0);
      havok.HP_Body_SetActivationControl(body, havok.ActivationControl.ALWAYS_ACTIVE);
    }
    return body;
  });
  const joints = scene.joints.map((joint) => addJoint(havok, joint, bodies));

  return {
    step: () => check(havok.HP_World_Step(world, timeStep), "a step"),
    readPoses(poses): void {
      bodies.forEach((body, index) => {
        const [, [position, rotation]] = havok.HP_Body_GetQTransform(body);
        writePose(poses, index, { position, rotation });
      });
    },
    dispose(): void {
      for (const joint of joints) {
        havok.HP_Constraint_SetEnabled(joint, 0);
        havok.HP_Constraint_Release(joint);
      }
      for (const body of bodies) {
        havok.HP_World_RemoveBody(world, body);
        havok.HP_Body_Release(body);
      }
      for (const shape of shapes.values()) havok.HP_Shape_Release(shape);
      havok.HP_World_Release(world);
    },
  };
}

function createShape(havok: Havok, shape: SceneShape): [Result, HP_ShapeId] {
  switch (shape.kind) {
    case "sphere":
      return havok.HP_Shape_CreateSphere([0, 0, 0], shape.radius);
    case "capsule":
      return havok.HP_Shape_CreateCapsule([0, -shape.length / 2, 0], [0, shape.length / 2, 0], shape.radius);
    case "box":
      return havok.HP_Shape_CreateBox([0, 0, 0], [0, 0, 0, 1], [...scale(shape.halfExtents, 2)]);
    case "hull": {
      const coordinates = Float32Array.from(shape.points.flat());
      const address = havok._malloc(coordinates.byteLength);
      havok.HEAPU8.set(new Uint8Array(coordinates.buffer), address);
      const hull = havok.HP_Shape_CreateConvexHull(address, shape.points.length);
      havok._free(address);
      return hull;
    }
  }
}

function addJoint(havok: Havok, joint: SceneJoint, bodies: readonly HP_BodyId[]): HP_ConstraintId {
  const { LINEAR_X, LINEAR_Y, LINEAR_Z, ANGULAR_X, ANGULAR_Y, ANGULAR_Z } = havok.ConstraintAxis;
  const [, id] = havok.HP_Constraint_Create();
  const lock = (axis: ConstraintAxis): void =>
    void havok.HP_Constraint_SetAxisMode(id, axis, havok.ConstraintAxisLimitMode.LOCKED);
  const limit = (axis: ConstraintAxis, lower: number, upper: number): void => {
    havok.HP_Constraint_SetAxisMode(id, axis, havok.ConstraintAxisLimitMode.LIMITED);
    havok.HP_Constraint_SetAxisMinLimit(id, axis, lower);
    havok.HP_Constraint_SetAxisMaxLimit(id, axis, upper);
  };
  havok.HP_Constraint_SetParentBody(id, bodies[joint.bodyA]);
  havok.HP_Constraint_SetChildBody(id, bodies[joint.bodyB]);
  havok.HP_Constraint_SetAnchorInParent(id, ...anchorOf(joint.frameA));
  havok.HP_Constraint_SetAnchorInChild(id, ...anchorOf(joint.frameB));
  for (const axis of [LINEAR_X, LINEAR_Y, LINEAR_Z]) lock(axis);
  if (joint.kind === "hinge") {
    limit(ANGULAR_X, joint.lower, joint.upper);
    for (const axis of [ANGULAR_Y, ANGULAR_Z]) lock(axis);
  } else {
    limit(ANGULAR_X, -joint.twist, joint.twist);
    for (const axis of [ANGULAR_Y, ANGULAR_Z]) limit(axis, -joint.swing, joint.swing);
  }
  havok.HP_Constraint_SetCollisionsEnabled(id, 0);
  havok.HP_Constraint_SetEnabled(id, 1);
  return id;
}

function anchorOf({ position, rotation }: Pose): [pivot: Vector3, x: Vector3, y: Vector3] {
  return [[...position], [...rotate(rotation, X_AXIS)], [...rotate(rotation, UP)]];
}
