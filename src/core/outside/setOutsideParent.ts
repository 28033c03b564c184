import { describe } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import { owners } from "../contact/owners.js";
import type { Model } from "../frame/Model.js";
import type { ModelList } from "../frame/ModelList.js";

/**
 * Hangs a bone from another model's, or with null from its own parent again. If it throws, nothing has changed.
 *
 * @param boneChoice One of the renderer's bones of this model, or a name.
 * @param parentChoice One of the renderer's bones of another model.
 */
export function setOutsideParent(modelList: ModelList, model: Model, boneChoice: unknown, parentChoice: unknown): void {
  model.checkAlive();
  const { outsideParents } = model;
  const bone = findBone(model, boneChoice);
  const known = outsideParents.links.find((link) => link.bone === bone);
  const links = outsideParents.links.filter((link) => link !== known);
  if (parentChoice !== null) {
    const parent = findParent(modelList, model, parentChoice);
    const parentBone = indexIn(parent, parentChoice);
    if (known?.parent === parent && known.parentBone === parentBone) return;
    links.push(outsideParents.link(bone, parent, parentBone));
  } else if (!known) return;
  outsideParents.replace(links);
  modelList.reportNewSource(model);
  modelList.sortFollowers();
}

function findBone(model: Model, choice: unknown): number {
  const names = model.skeleton.def.bones.map(({ name }) => name);
  const bone = typeof choice === "string" ? names.indexOf(choice) : indexIn(model, choice);
  if (bone >= 0) return bone;
  throw new RangeError(
    `bone must be one of the runtimeBones of ${model.name} or the name of one, not ${spell(choice)}. It has ${names.map(quote).join(", ")}.`,
  );
}

function findParent({ models }: ModelList, model: Model, choice: unknown): Model {
  const parent = models.find((other) => indexIn(other, choice) >= 0);
  if (!parent)
    throw new TypeError(
      `parent must be null, or one of the runtimeBones of a model that this runtime has not destroyed, not ${spell(choice)}.`,
    );
  if (parent === model) throw new RangeError(`An outside parent must be a bone of another model than ${model.name}.`);
  if (parent.outsideParents.ancestors.includes(model))
    throw new RangeError(
      `${model.name} cannot follow ${parent.name}, which already follows it: that would be a cycle.`,
    );
  return parent;
}

function indexIn({ skeleton }: Model, bone: unknown): number {
  const bones: readonly unknown[] = owners.get(skeleton)?.bones ?? [];
  return bones.indexOf(bone);
}

function spell(choice: unknown): string {
  const name = (choice as { name?: unknown } | null | undefined)?.name;
  return typeof name === "string" ? `this ${quote(name)}` : describe(choice);
}
