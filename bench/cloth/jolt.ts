// The curtain as a soft body of jolt-physics.
import type Jolt from "jolt-physics";
import { type CapsulePose, type Grid, curtain } from "../../scenes/cloth.js";
import { fabrics } from "../../src/entries/cloth.js";
import { pointAt } from "../../src/cloth/mesh/points.js";
import { cross, length, subtract } from "../../src/support/algebra.js";
import type { Curtain, CurtainPlan } from "./Curtain.js";

export interface JoltSettings {
  /** Dihedral hinges as stiff as ours, or Jolt's cheaper way: edges across each pair of triangles, and both diagonals. */
  readonly bending: "matched" | "edges";
  readonly substeps: number;
  /** The compliance of the edges that hold its size (m/N). */
  readonly edgeCompliance: number;
}

/** The compliance of Jolt's bend edges (m/N). They are soft, so that the cloth drapes, and not matched to ours. */
const BEND_EDGE_COMPLIANCE = 1;

const LAYER = 0;

export function joltCurtain(jolt: typeof Jolt, plan: CurtainPlan, own: JoltSettings): Curtain {
  const engine = createEngine(jolt);
  const bodies = engine.GetPhysicsSystem().GetBodyInterface();
  const position = new jolt.RVec3(0, 0, 0);
  const rotation = new jolt.Quat(0, 0, 0, 1);
  const take = ({ position: p, rotation: q }: CapsulePose): void => {
    position.Set(p.x, p.y, p.z);
    rotation.Set(q.x, q.y, q.z, q.w);
  };

  const shared = describeSheet(jolt, plan.sheet, own);
  const settings = new jolt.SoftBodyCreationSettings(shared, position, rotation, LAYER);
  settings.mNumIterations = own.substeps;
  settings.mLinearDamping = plan.damping;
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

function describeSheet(
  jolt: typeof Jolt,
  sheet: Grid,
  { bending, edgeCompliance }: JoltSettings,
): Jolt.SoftBodySharedSettings {
  const { positions, indices } = sheet;
  const shared = new jolt.SoftBodySharedSettings();
  const vertex = new jolt.SoftBodySharedSettingsVertex();
  inverseMassesOf(sheet).forEach((inverseMass, i) => {
    [vertex.mPosition.x, vertex.mPosition.y, vertex.mPosition.z] = positions.subarray(3 * i, 3 * i + 3);
    vertex.mInvMass = inverseMass;
    shared.mVertices.push_back(vertex);
  });
  for (let i = 0; i < indices.length; i += 3) {
    const face = new jolt.SoftBodySharedSettingsFace(indices[i], indices[i + 1], indices[i + 2], 0);
    shared.AddFace(face);
    jolt.destroy(face);
  }
  if (bending === "matched") addMatchedConstraints(jolt, shared, sheet, edgeCompliance);
  else {
    const attributes = new jolt.SoftBodySharedSettingsVertexAttributes();
    attributes.mCompliance = edgeCompliance;
    attributes.mShearCompliance = edgeCompliance;
    attributes.mBendCompliance = BEND_EDGE_COMPLIANCE;
    shared.CreateConstraints(attributes, 1, jolt.SoftBodySharedSettings_EBendType_Distance);
  }
  shared.Optimize();
  return shared;
}

/**
 * The constraints that our cloth has: the mesh's own edges, and a hinge on each inner one. Jolt's hinge holds an energy
 * of θ² / 2α at an angle θ. Ours holds θ² L / (c s), where c is the fabric's compliance, L the edge's length, and s the
 * sum of its two triangles' heights. So α = c s / 2L.
 */
function addMatchedConstraints(
  jolt: typeof Jolt,
  shared: Jolt.SoftBodySharedSettings,
  sheet: Grid,
  edgeCompliance: number,
): void {
  const isFree = (vertex: number): boolean => vertex >= sheet.firstRow.length;
  for (const [a, b, ...wings] of edgesOf(sheet)) {
    if (isFree(a) || isFree(b)) {
      const edge = new jolt.SoftBodySharedSettingsEdge(a, b, edgeCompliance);
      shared.mEdgeConstraints.push_back(edge);
      jolt.destroy(edge);
    }
    if (wings.length < 2 || ![a, b, ...wings].some(isFree)) continue;
    const base = length(subtract(pointAt(sheet.positions, a), pointAt(sheet.positions, b)));
    const span = (2 * (areaOf(sheet, a, b, wings[0]) + areaOf(sheet, a, b, wings[1]))) / base;
    const compliance = (fabrics.cotton.bendCompliance * span) / (2 * base);
    const hinge = new jolt.SoftBodySharedSettingsDihedralBend(a, b, wings[0], wings[1], compliance);
    shared.mDihedralBendConstraints.push_back(hinge);
    jolt.destroy(hinge);
  }
  shared.CalculateEdgeLengths();
  shared.CalculateBendConstraintConstants();
}

/** Each edge's two ends, and then the far corners of its triangles. */
function edgesOf({ indices, positions }: Grid): Iterable<number[]> {
  const edges = new Map<number, number[]>();
  indices.forEach((a, i) => {
    const [b, wing] = [1, 2].map((offset) => indices[i - (i % 3) + ((i + offset) % 3)]);
    const key = Math.min(a, b) * positions.length + Math.max(a, b);
    edges.set(key, [...(edges.get(key) ?? [a, b]), wing]);
  });
  return edges.values();
}

function areaOf({ positions }: Grid, ...corners: number[]): number {
  const [a, b, c] = corners.map((corner) => pointAt(positions, corner));
  return length(cross(subtract(b, a), subtract(c, a))) / 2;
}

/** The particles' inverse masses for cotton, as `ClothWorld` finds them: each corner of a triangle carries a third. */
function inverseMassesOf(sheet: Grid): Float64Array {
  const { positions, indices, firstRow } = sheet;
  const cornerMass = (fabrics.cotton.density * areaOf(sheet, ...indices.subarray(0, 3))) / 3;
  const masses = new Float64Array(positions.length / 3);
  for (const vertex of indices) masses[vertex] += cornerMass;
  for (const pin of firstRow) masses[pin] = Infinity;
  return masses.map((mass) => 1 / mass);
}
