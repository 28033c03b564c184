import { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { IMmdBindableModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdBindableAnimation.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import { isLegacyMotion } from "../../mmd/legacyMotions.js";
import type { BindingTarget } from "./BindingTarget.js";
import { NameMatcher } from "./NameMatcher.js";
import { boneTracksOf, disconnectSwitches } from "./physicsSwitches.js";
import { SampledAnimation } from "./SampledAnimation.js";
import { forEachSingleBinding } from "./singleBindings.js";

/** Any of babylon-mmd's animations that a model can play. */
export type BindableAnimation = IMmdBindableModelAnimation | MmdAnimationBase;

/** How an animation is bound to a model. */
export interface RuntimeAnimationOptions {
  /**
   * Whether the motion's keys switch rigid bodies on and off. By default they do, unless the motion looks older than
   * that feature of MMD, in which case all its keys load as "off". The spans of a composite are judged one by one.
   */
  readonly physicsSwitches?: boolean;
}

/**
 * Binds an animation. The kernel samples an `MmdAnimation`; any other kind binds itself, and writes the linked bones.
 */
export function bindAnimation(
  target: BindingTarget,
  animation: BindableAnimation,
  retargetingMap: Record<string, string> | undefined,
  options: RuntimeAnimationOptions,
): IMmdRuntimeModelAnimation {
  const isSampled = animation instanceof MmdAnimationBase;
  if (
    !isSampled &&
    typeof (animation as Partial<IMmdBindableModelAnimation> | undefined)?.createRuntimeModelAnimation !== "function"
  ) {
    throw new TypeError(
      "This is no animation that a model can play. A composite animation needs " +
        'import "babylon-mmd/esm/Runtime/Animation/mmdCompositeRuntimeModelAnimation", and a container ' +
        'import "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimationContainer".',
    );
  }

  if (isSampled) return new SampledAnimation(bindKeyframes(target, animation, retargetingMap, options), target);
  const names = new NameMatcher(target, retargetingMap);
  const bound = animation.createRuntimeModelAnimation(target.model, retargetingMap, names.binderLog);
  forEachSingleBinding(bound, (single) => correctBinding(target, single, names, options));
  return bound;
}

/** @internal Finds what each track of a plain motion drives. */
export function bindKeyframes(
  target: BindingTarget,
  motion: MmdAnimationBase,
  retargetingMap?: Record<string, string>,
  options: RuntimeAnimationOptions = {},
): MmdRuntimeModelAnimation {
  const names = new NameMatcher(target, retargetingMap);
  const binding = MmdRuntimeModelAnimation.Create(motion, target.model, retargetingMap, names.binderLog);
  correctBinding(target, binding, names, options);
  return binding;
}

/** Matches a single motion's names as MMD does, and cuts it off from the bodies if its switches are to be ignored. */
function correctBinding(
  { simulatedBones }: BindingTarget,
  single: IMmdRuntimeModelAnimation,
  names: NameMatcher,
  { physicsSwitches }: RuntimeAnimationOptions,
): void {
  names.rebind(single);
  const isPlain = (name: string): boolean => {
    const bone = names.boneOf(name);
    return bone !== undefined && !simulatedBones.has(bone);
  };
  if (!(physicsSwitches ?? !isLegacyMotion(boneTracksOf(single.animation), isPlain))) disconnectSwitches(single);
}
