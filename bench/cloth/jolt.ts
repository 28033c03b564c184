// The curtain as a soft body of jolt-physics.
import type Jolt from "jolt-physics";
import { type CapsulePose, curtain } from "../../scenes/cloth.js";
import type { Curtain, CurtainPlan } from "./Curtain.js";

export const JOLT_SUBSTEPS = 5;

/** The compliance of Jolt's bend edges (m/N). They are soft, so that the cloth drapes, and not matched to ours. */
const BEND_COMPLIANCE = 1;

const LAYER = 0;

export function joltCurtain(jolt: typeof Jolt, plan: CurtainPlan): Curtain & { readonly edges: number } {
  const engine = createEngine(jolt);
  const bodies = engine.GetPhysicsSystem().GetBodyInterface();
  const position = new jolt.RVec3(0, 0, 0);
  const rotation = new jolt.Quat(0, 0, 0, 1);
  const take = ({ position: p, rotation: q }: CapsulePose): void => {
    position.Set(p.x, p.y, p.z);
    rotation.Set(q.x, q.y, q.z, q.w);
  };

  const shared = describeSheet(jolt, plan);
  const settings = new jolt.SoftBodyCreationSettings(shared, position, rotation, LAYER);
  settings.mNumIterations = JOLT_SUBSTEPS;
  settings.mLinearDamping = curtain.damping;
  settings.mFriction = curtain.friction;
  settings.mVertexRadius = curtain.thickness;
  settings.mUpdatePosition = false;
  settings.mAllowSleeping = false;
  const cloth = bodies.CreateSoftBody(settings);
  bodies.AddBody(cloth.GetID(), jolt.EActivation_Activate);

  const shape = new jolt.CapsuleShape(curtain.capsule.length / 2, curtain.capsule.radius);
  const capsules = plan.poses.map((pose) => {
    take(pose);
    const capsule = new jolt.BodyCreationSettings(shape, position, rotation, jolt.EMotionType_Kinematic, LAYER);
    capsule.mFriction = curtain.friction;
    capsule.mAllowSleeping = false;
    const body = bodies.CreateBody(capsule);
    bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    return body;
  });

  return {
    edges: shared.mEdgeConstraints.size(),
    step(poses): void {
      poses.forEach((pose, i) => {
        take(pose);
        capsules[i].MoveKinematic(position, rotation, curtain.timeStep);
      });
      engine.Step(curtain.timeStep, 1);
    },
    positions(): Float32Array {
      const motion = jolt.castObject(cloth.GetMotionProperties(), jolt.SoftBodyMotionProperties);
      const [first, second] = [0, 1].map((vertex) => jolt.getPointer(motion.GetVertex(vertex).mPosition) / 4);
      return plan.sheet.positions.map((_, i) => jolt.HEAPF32[first + Math.floor(i / 3) * (second - first) + (i % 3)]);
    },
    dispose(): void {
      for (const owned of [engine, settings, position, rotation]) jolt.destroy(owned);
    },
  };
}

function createEngine(jolt: typeof Jolt): Jolt.JoltInterface {
  const pairs = new jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new jolt.BroadPhaseLayer(0));
  const settings = new jolt.JoltSettings();
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  const engine = new jolt.JoltInterface(settings);
  engine.GetPhysicsSystem().SetGravity(new jolt.Vec3(0, -curtain.gravity, 0));
  return engine;
}

function describeSheet(jolt: typeof Jolt, { sheet, inverseMasses }: CurtainPlan): Jolt.SoftBodySharedSettings {
  const { positions, indices } = sheet;
  const shared = new jolt.SoftBodySharedSettings();
  const vertex = new jolt.SoftBodySharedSettingsVertex();
  for (let i = 0; i < inverseMasses.length; i++) {
    [vertex.mPosition.x, vertex.mPosition.y, vertex.mPosition.z] = positions.subarray(3 * i, 3 * i + 3);
    vertex.mInvMass = inverseMasses[i];
    shared.mVertices.push_back(vertex);
  }
  for (let i = 0; i < indices.length; i += 3) {
    const face = new jolt.SoftBodySharedSettingsFace(indices[i], indices[i + 1], indices[i + 2], 0);
    shared.AddFace(face);
    jolt.destroy(face);
  }
  const attributes = new jolt.SoftBodySharedSettingsVertexAttributes();
  attributes.mCompliance = 0;
  attributes.mShearCompliance = 0;
  attributes.mBendCompliance = BEND_COMPLIANCE;
  shared.CreateConstraints(attributes, 1, jolt.SoftBodySharedSettings_EBendType_Distance);
  shared.Optimize();
  return shared;
}
