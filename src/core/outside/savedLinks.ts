// A runtime's outside parents as a snapshot holds them. Models go by their place in the runtime.
import { count, numbers, savedRecord } from "../../solver/snapshot/checks.js";
import * as is from "../../support/checks.js";
import type { ModelList } from "../frame/ModelList.js";
import { findAncestors } from "./findAncestors.js";

export interface SavedLink {
  readonly model: number;
  readonly bone: number;
  readonly parent: number;
  readonly parentBone: number;
  /** Where the parent bone was last seen, in the child's model space: a position and then a rotation. */
  readonly pose: readonly number[];
}

const checkPose: is.Check<readonly number[]> = (name, value) => {
  const pose = numbers<readonly number[]>(7, 3.4e38)(name, value);
  if (Math.abs(Math.hypot(...pose.slice(3)) - 1) < 1e-3) return pose;
  throw new RangeError(`${name} has no rotation`);
};

export const checkSavedLinks = is.listOf(
  savedRecord<SavedLink>({
    model: count,
    bone: count,
    parent: count,
    parentBone: count,
    pose: checkPose,
  }),
);

export function saveLinks({ models }: ModelList): SavedLink[] {
  return models.flatMap(({ outsideParents }, model) =>
    outsideParents.links.map(({ bone, parent, parentBone, pose }): SavedLink => ({
      model,
      bone,
      parent: models.indexOf(parent),
      parentBone,
      pose: [...pose],
    })),
  );
}

/** Checks the links against the models, and returns the function that makes them the only ones. */
export function planLinks(modelList: ModelList, saved: readonly SavedLink[]): () => void {
  const { models } = modelList;
  const has = (model: number, bone: number): boolean => bone < (models[model]?.skeleton.def.bones.length ?? 0);
  if (!saved.every(({ model, bone, parent, parentBone }) => has(model, bone) && has(parent, parentBone)))
    throw new RangeError("an outside parent names a bone that is not there");
  if (new Set(saved.map(({ model, bone }) => `${model} ${bone}`)).size < saved.length)
    throw new RangeError("a bone has two outside parents");
  const linksOf = models.map((_, i) => saved.filter(({ model }) => model === i));
  const ancestors = findAncestors([...models.keys()], (model) => linksOf[model].map(({ parent }) => parent));
  if ([...ancestors].some(([model, list]) => list.includes(model)))
    throw new RangeError("its outside parents make a cycle");
  return () => {
    models.forEach(({ outsideParents }, i) =>
      outsideParents.replace(
        linksOf[i].map(({ bone, parent, parentBone, pose }) => ({
          bone,
          parent: models[parent],
          parentBone,
          pose: Float32Array.from(pose),
        })),
      ),
    );
    modelList.sortFollowers();
  };
}
