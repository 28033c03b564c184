import { type AnimationClip, type AnimationMixer, type Bone, Quaternion, type SkinnedMesh, Vector3 } from "three";
import { BaseModel } from "../../core/api/BaseModel.js";
import { HookPose } from "../../core/hooks/HookPose.js";
import type { Runtime } from "../../core/Runtime.js";
import { type PhysicsOptions, describeModel, describePhysics } from "../../mmd/describeModel.js";
import type { RestPose } from "../../mmd/describeSkeleton.js";
import { ZERO, subtract } from "../../support/algebra.js";
import { checkOptionNames, describe } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import { ownGeometryOf } from "../garment/standIns.js";
import type { LoadedModel } from "../loaders/LoadedModel.js";
import type { Pose } from "../Pose.js";
import { SkinnedMeshHost } from "./SkinnedMeshHost.js";

/** How a model is made. */
export interface ModelOptions {
  /** Clips that the model's own `mixer` begins to play, in a loop. */
  readonly animation?: AnimationClip | readonly AnimationClip[];
  /** False makes a model without physics. An object chooses its world, as under Babylon.js. The default is true. */
  readonly buildPhysics?: boolean | PhysicsOptions;
}

const MATHS = { Vector3, Quaternion, mirrorsZ: true };

/**
 * A model of an `MmdWorkerRuntime`. The `position`, `quaternion` and `scale` of its bones are its input, and stay as
 * mixers and the app have set them. The final pose is in their `matrix`.
 */
export class MmdWorkerModel extends BaseModel<Bone, Pose> {
  readonly mesh: SkinnedMesh;
  /** A mixer on the mesh, which the runtime updates as each frame begins. The app may update one of its own instead. */
  readonly mixer: AnimationMixer;
  /** @internal */
  readonly loaded: LoadedModel;
  /** @internal */
  readonly renderer = "three.js";

  /** @internal If it throws, the mesh is as it was. */
  constructor(loaded: LoadedModel, options: ModelOptions, runtime: Runtime) {
    const { name, mesh, pmx } = loaded;
    const { log } = runtime;
    checkOptionNames("A model's options", options, ["animation", "buildPhysics"]);
    const { animation = [], buildPhysics = true } = options;
    const clips = [animation].flat().map(checkClip);
    if (SkinnedMeshHost.isTakenOver(mesh.skeleton))
      throw new Error(`The skeleton of ${quote(name)} already belongs to an MMD model. Destroy that one first.`);
    const physics = buildPhysics ? describePhysics(pmx, buildPhysics === true ? {} : buildPhysics, log) : undefined;
    const def = { ...describeModel(name, pmx, restPoseOf(loaded), log), physics };
    const core = runtime.createModel(def, (input, morphs) => new SkinnedMeshHost(mesh, input, morphs));
    const host = core.host as SkinnedMeshHost;
    super(runtime.modelList, core, host.bones, new HookPose(core, host.bones, runtime.loop.hooks, MATHS));

    this.mesh = mesh;
    this.mixer = host.mixer;
    this.loaded = loaded;
    // A clone of a mesh with garments has been given their cloth.
    mesh.geometry = ownGeometryOf(mesh);
    host.takeOverBones();
    for (const clip of clips) host.mixer.clipAction(clip).play();
  }
}

function checkClip(clip: AnimationClip): AnimationClip {
  if (Array.isArray(clip?.tracks)) return clip;
  throw new TypeError(`animation must be an AnimationClip or a list of them, not ${describe(clip)}.`);
}

function restPoseOf({ pmx, bonePositions }: LoadedModel): RestPose {
  return (bone) => ({
    offset: subtract(bonePositions[bone], bonePositions[pmx.bones[bone].parentBoneIndex] ?? ZERO),
    position: bonePositions[bone],
  });
}
