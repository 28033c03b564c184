// Reads `geometry.userData.MMD`, which three-stdlib's `MMDLoader` and the other copies of three.js r171's leave on a
// mesh. All of it is mirrored along Z. It lacks fixed axes, the after-physics flag, bone morphs and a PMD's appends.
import type { SkinnedMesh, Vector3 } from "three";
import { PMD_KNEE_LIMITS, orderPmdChains } from "../../mmd/correctPmdBones.js";
import { BoneFlag, JointType, MorphType } from "../../mmd/pmx.js";
import type { PmxBone, PmxIk, PmxJoint, PmxRigidBody } from "../../mmd/PmxModel.js";
import { ZERO, add } from "../../support/algebra.js";
import { finiteVec3 } from "../../support/repair.js";
import type { Vec3 } from "../../support/tuples.js";
import { toVec3 } from "../../support/vectors.js";
import { checkLists } from "./checkLists.js";
import type { LoadedModel } from "./LoadedModel.js";
import { mirrorAngleRange, mirrorAngles, mirrorLimitation, mirrorPoint, mirrorPointRange } from "./mirror.js";

export interface StdlibData {
  readonly format: "pmx" | "pmd";
  /** `pos` is relative to the parent. */
  readonly bones: readonly { name: string; parent: number; pos: Vec3; transformationClass?: number }[];
  readonly iks: readonly StdlibIk[];
  readonly grants: readonly StdlibGrant[];
  readonly rigidBodies: readonly StdlibBody[];
  readonly constraints: readonly StdlibJoint[];
}

interface StdlibIk {
  /** The goal. */
  readonly target: number;
  readonly effector: number;
  readonly iteration: number;
  readonly maxAngle: number;
  /** Only a PMD's knee has a `limitation`. */
  readonly links: readonly { index: number; rotationMin?: Vector3; rotationMax?: Vector3; limitation?: Vector3 }[];
}

/** An append. */
interface StdlibGrant {
  readonly index: number;
  readonly parentIndex: number;
  readonly ratio: number;
  readonly isLocal: boolean;
  readonly affectRotation: boolean;
  readonly affectPosition: boolean;
}

const BODY_NUMBERS = [
  ...["boneIndex", "groupIndex", "groupTarget", "shapeType", "width", "height", "depth", "type"],
  ...["weight", "positionDamping", "rotationDamping", "restitution", "friction"],
] as const;

const JOINT_VECTORS = [
  ...["position", "rotation", "translationLimitation1", "translationLimitation2"],
  ...["rotationLimitation1", "rotationLimitation2", "springPosition", "springRotation"],
] as const;

/** `position` is relative to the bone. */
type StdlibBody = Record<(typeof BODY_NUMBERS)[number], number> &
  Record<"position" | "rotation", Vec3> & { name: string; englishName?: string };

type StdlibJoint = Record<(typeof JOINT_VECTORS)[number], Vec3> &
  Record<"rigidBodyIndex1" | "rigidBodyIndex2", number> & { name: string; type?: number };

const LISTS = {
  bones: ["name", "parent", "pos"],
  iks: ["target", "effector", "iteration", "maxAngle", "links"],
  grants: ["index", "parentIndex", "ratio"],
  rigidBodies: ["name", "position", "rotation", ...BODY_NUMBERS],
  constraints: ["name", "rigidBodyIndex1", "rigidBodyIndex2", ...JOINT_VECTORS],
};

export function readStdlib(mesh: SkinnedMesh, data: StdlibData): LoadedModel {
  checkLists("The mesh's geometry.userData.MMD", data, LISTS);
  const bonePositions = positionsOf(data.bones);
  // A PMD places a body that has no bone from the first one.
  const noBone = (data.format === "pmd" && bonePositions[0]) || ZERO;
  const pmx = {
    bones: readBones(data),
    // The loader has made a morph target of every morph, whatever its kind.
    morphs: (mesh.geometry.morphAttributes.position ?? []).map(({ name }) => ({ name, type: MorphType.vertex })),
    rigidBodies: data.rigidBodies.map((body) => readBody(body, bonePositions[body.boneIndex] ?? noBone)),
    joints: data.constraints.map(readJoint),
  };
  return { name: mesh.name || "unnamed", mesh, pmx, bonePositions, cornerOrder: [2, 0, 1] };
}

/** Adds up each bone's offsets. A parent may come after its child, and parents may form a cycle. */
function positionsOf(bones: StdlibData["bones"]): Vec3[] {
  const positions = new Array<Vec3>(bones.length);
  for (let first = 0; first < bones.length; first++) {
    const line = new Set<number>();
    for (let bone = first; bones[bone] && !positions[bone] && !line.has(bone); bone = bones[bone].parent)
      line.add(bone);
    for (const bone of [...line].reverse())
      positions[bone] = add(positions[bones[bone].parent] ?? ZERO, mirrorPoint(finiteVec3(bones[bone].pos)));
  }
  return positions;
}

function readBones({ bones, iks, grants, format }: StdlibData): PmxBone[] {
  const grantOf = new Map(grants.map((grant) => [grant.index, grant]));
  // A PMD may give a bone several chains, of which the first is kept.
  const ikOf = new Map(iks.map((ik) => [ik.target, ik] as const).reverse());
  const read = bones.map(({ name, parent, transformationClass = 0 }, index) => {
    const [grant, ik] = [grantOf.get(index), ikOf.get(index)];
    return {
      name,
      englishName: "",
      parentBoneIndex: parent,
      transformOrder: transformationClass,
      flag:
        BoneFlag.visible |
        (grant?.affectRotation ? BoneFlag.appendsRotation : 0) |
        (grant?.affectPosition ? BoneFlag.appendsPosition : 0) |
        (grant?.isLocal ? BoneFlag.appendsInModelSpace : 0),
      appendTransform: grant && { parentIndex: grant.parentIndex, ratio: grant.ratio },
      ik: ik && readIk(ik),
    };
  });
  if (format === "pmd") orderPmdChains(read, [...new Set(iks.map(({ target }) => target))]);
  return read;
}

function readIk({ effector, iteration, maxAngle, links }: StdlibIk): PmxIk {
  return {
    target: effector,
    iteration,
    rotationConstraint: maxAngle,
    links: links.map(({ index, rotationMin, rotationMax, limitation }) => ({
      target: index,
      limitation: rotationMin
        ? mirrorLimitation(toVec3(rotationMin), toVec3(rotationMax))
        : limitation && PMD_KNEE_LIMITS,
    })),
  };
}

function readBody(body: StdlibBody, origin: Vec3): PmxRigidBody {
  return {
    name: body.name,
    englishName: body.englishName,
    boneIndex: body.boneIndex,
    collisionGroup: body.groupIndex,
    collisionMask: body.groupTarget,
    shapeType: body.shapeType,
    shapeSize: [body.width, body.height, body.depth],
    shapePosition: add(origin, mirrorPoint(body.position)),
    shapeRotation: mirrorAngles(body.rotation),
    mass: body.weight,
    linearDamping: body.positionDamping,
    angularDamping: body.rotationDamping,
    repulsion: body.restitution,
    friction: body.friction,
    physicsMode: body.type,
  };
}

function readJoint(joint: StdlibJoint): PmxJoint {
  const [positionMin, positionMax] = mirrorPointRange(joint.translationLimitation1, joint.translationLimitation2);
  const [rotationMin, rotationMax] = mirrorAngleRange(joint.rotationLimitation1, joint.rotationLimitation2);
  return {
    name: joint.name,
    type: joint.type ?? JointType.sixAxisSpring,
    rigidbodyIndexA: joint.rigidBodyIndex1,
    rigidbodyIndexB: joint.rigidBodyIndex2,
    position: mirrorPoint(joint.position),
    rotation: mirrorAngles(joint.rotation),
    positionMin,
    positionMax,
    rotationMin,
    rotationMax,
    springPosition: joint.springPosition,
    springRotation: joint.springRotation,
  };
}
