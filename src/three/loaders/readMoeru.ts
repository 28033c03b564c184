// Reads the `pmx` of @moeru/three-mmd's `MMD`, which is babylon-mmd's parsed file. The loader has mirrored places, the
// angles of bodies and joints, and IK limits. It has not mirrored joints' limits, fixed axes or bone morphs.
import type { SkinnedMesh } from "three";
import { correctKneeLimits } from "../../mmd/correctPmdBones.js";
import type { PmxBone, PmxModel } from "../../mmd/PmxModel.js";
import { finiteVec3 } from "../../support/repair.js";
import type { Vec3 } from "../../support/tuples.js";
import { checkLists } from "./checkLists.js";
import type { LoadedModel } from "./LoadedModel.js";
import { mirrorAngles, mirrorLimitation, mirrorPoint } from "./mirror.js";

export interface MoeruPmx extends PmxModel {
  readonly header?: { readonly modelName: string };
  readonly bones: readonly (PmxBone & { readonly position: Vec3 })[];
}

const LISTS = {
  bones: ["name", "position", "parentBoneIndex", "transformOrder", "flag"],
  morphs: ["name", "type"],
  rigidBodies: ["boneIndex", "shapeType", "shapeSize", "shapePosition", "shapeRotation", "physicsMode"],
  joints: ["rigidbodyIndexA", "rigidbodyIndexB", "position", "rotation", "positionMin", "rotationMin"],
};

export function readMoeru(mesh: SkinnedMesh, file: MoeruPmx): LoadedModel {
  checkLists("The model's pmx", file, LISTS);
  const bones = file.bones.map(readBone);
  // The loader has its own copy of babylon-mmd's readers, which `yuremono/readers` cannot reach.
  correctKneeLimits(bones);
  const pmx = {
    bones,
    morphs: file.morphs,
    rigidBodies: file.rigidBodies.map((body) => ({
      ...body,
      shapePosition: mirrorPoint(body.shapePosition),
      shapeRotation: mirrorAngles(body.shapeRotation),
    })),
    joints: file.joints.map((joint) => ({
      ...joint,
      position: mirrorPoint(joint.position),
      rotation: mirrorAngles(joint.rotation),
    })),
  };
  const bonePositions = file.bones.map(({ position }) => mirrorPoint(finiteVec3(position)));
  const name = file.header?.modelName || mesh.name || "unnamed";
  return { name, mesh, pmx, bonePositions, cornerOrder: [0, 1, 2] };
}

function readBone(bone: PmxBone): PmxBone {
  if (!bone.ik) return bone;
  const links = bone.ik.links.map(({ target, limitation }) => ({
    target,
    limitation: limitation && mirrorLimitation(limitation.minimumAngle, limitation.maximumAngle),
  }));
  return { ...bone, ik: { ...bone.ik, links } };
}
