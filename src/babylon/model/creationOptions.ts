import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { MmdModelMetadata } from "babylon-mmd/esm/Loader/mmdModelMetadata.js";
import type { PmxObject } from "babylon-mmd/esm/Loader/Parser/pmxObject.js";
import type { IMmdMaterialProxyConstructor } from "babylon-mmd/esm/Runtime/IMmdMaterialProxy.js";
import type { IMmdLinkedBoneContainer } from "babylon-mmd/esm/Runtime/IMmdRuntimeLinkedBone.js";
import type { IMmdModelCreationOptions } from "babylon-mmd/esm/Runtime/mmdRuntime.js";
import { MmdRuntimeShared } from "babylon-mmd/esm/Runtime/mmdRuntimeShared.pure.js";
import { MmdStandardMaterialProxy } from "babylon-mmd/esm/Runtime/mmdStandardMaterialProxy.js";
import { quote } from "../../support/text.js";
import type { PhysicsDef } from "../../core/rig/ModelPhysics.js";
import { describePhysics } from "../../mmd/describeModel.js";
import { withDroppedMorphs } from "../../mmd/describeMorphs.js";
import type { Remarks } from "../../support/Log.js";
import { unproxied } from "../../support/reactivity.js";
import { checkPeerVersion } from "../versions.js";
import { isTakenOver } from "./skinning.js";

/** babylon-mmd's options for a model, and one more. */
export interface ModelOptions<TMaterial extends Material = Material> extends IMmdModelCreationOptions<TMaterial> {
  /** The model's file, from `PmxReader.ParseAsync`. Only this has PMX 2.1's flip and impulse morphs: a mesh does not. */
  readonly pmx?: Pick<PmxObject, "morphs">;
}

/** What a model is to be made from, checked and complete. */
export interface ModelPlan {
  readonly metadata: MmdModelMetadata;
  readonly container: IMmdLinkedBoneContainer;
  readonly materialProxy: IMmdMaterialProxyConstructor<Material> | null;
  /** The model's rig, or undefined for a model without physics. */
  readonly physics: PhysicsDef | undefined;
  readonly trimsMetadata: boolean;
}

/** Checks all that a model is made from before anything is changed, and fills in the defaults. */
export function planModel(
  mesh: Mesh,
  skeleton: IMmdLinkedBoneContainer | undefined,
  options: ModelOptions,
  log: Remarks,
): ModelPlan {
  // A mesh that was cloned through a proxy holds proxies.
  const metadata = withMorphsOf(unproxied(options.pmx), unproxied(mmdMetadataOf(mesh)));
  checkPeerVersion("@babylonjs/core", (mesh.getEngine().constructor as typeof AbstractEngine).Version);
  const container = unproxied(skeleton ?? metadata.skeleton);
  if (!container) throw new Error(`The MMD model ${quote(mesh.name)} has no skeleton. Load it with buildSkeleton on.`);
  if (isTakenOver(container))
    throw new Error(`The skeleton of ${quote(mesh.name)} already belongs to an MMD model. Destroy that one first.`);
  if (container.bones.length < metadata.bones.length) {
    throw new Error(
      `The skeleton has ${container.bones.length} bones, and the model ${quote(mesh.name)} needs ${metadata.bones.length}.`,
    );
  }
  const {
    buildPhysics = true,
    trimMetadata = true,
    materialProxyConstructor = defaultMaterialProxy(metadata),
  } = options;
  const physics = buildPhysics ? describePhysics(metadata, buildPhysics === true ? {} : buildPhysics, log) : undefined;
  return { metadata, container, materialProxy: materialProxyConstructor, physics, trimsMetadata: trimMetadata };
}

function withMorphsOf(pmx: ModelOptions["pmx"], metadata: MmdModelMetadata): MmdModelMetadata {
  if (pmx === undefined) return metadata;
  return { ...metadata, morphs: withDroppedMorphs(metadata.morphs, pmx) as MmdModelMetadata["morphs"] };
}

function mmdMetadataOf(mesh: Mesh | undefined): MmdModelMetadata {
  const metadata = mesh?.metadata as { isMmdModel?: boolean; isTrimmedMmdSkinedModel?: boolean } | null | undefined;
  if (metadata?.isMmdModel) return metadata as MmdModelMetadata;
  const subject = typeof mesh?.name === "string" ? `The mesh ${quote(mesh.name)}` : String(mesh);
  if (metadata?.isTrimmedMmdSkinedModel) {
    throw new Error(
      `${subject} is already the mesh of an MMD model. To use it again after destroying that model, create models with trimMetadata: false.`,
    );
  }
  throw new TypeError(
    `${subject} is not an MMD model. Pass the root mesh that babylon-mmd's PMX, PMD or BPMX loader made (meshes[0]). ` +
      "A mesh whose model was destroyed is one no longer, unless that model was created with trimMetadata: false.",
  );
}

/**
 * Returns the app's material proxy if it has set one, and otherwise that for babylon-mmd's own material, where it fits.
 */
function defaultMaterialProxy({ materials }: MmdModelMetadata): IMmdMaterialProxyConstructor<Material> | null {
  const fits = materials.every((material) => "textureMultiplicativeColor" in material && "specularColor" in material);
  return (
    MmdRuntimeShared.MaterialProxyConstructor ??
    (fits ? (MmdStandardMaterialProxy as unknown as IMmdMaterialProxyConstructor<Material>) : null)
  );
}
