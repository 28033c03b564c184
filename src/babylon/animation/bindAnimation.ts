import { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { IMmdBindableModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdBindableAnimation.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import { isLegacyMotion } from "../../mmd/legacyMotions.js";
import type { BindingTarget } from "./BindingTarget.js";
import { boneTracksOf, disconnectSwitches } from "./physicsSwitches.js";
import { SampledAnimation } from "./SampledAnimation.js";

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
  const { model, log } = target;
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

  const bound = isSampled
    ? new SampledAnimation(MmdRuntimeModelAnimation.Create(animation, model, retargetingMap, log), target)
    : animation.createRuntimeModelAnimation(model, retargetingMap, log);
  disconnectLegacySwitches(target, bound, retargetingMap, options);
  return bound;
}

/** Cuts a bound animation off from the model's bodies, if its switches are to be ignored. */
export function disconnectLegacySwitches(
  target: BindingTarget,
  bound: IMmdRuntimeModelAnimation,
  retargetingMap: Record<string, string> | undefined,
  { physicsSwitches }: RuntimeAnimationOptions,
): void {
  const plainBones = plainBoneNames(target, retargetingMap);
  disconnectSwitches(bound, (motion) => !(physicsSwitches ?? !isLegacyMotion(boneTracksOf(motion), plainBones)));
}

function plainBoneNames(
  { model, simulatedBones }: BindingTarget,
  retargetingMap: Record<string, string> | undefined,
): Set<string> {
  const plain = model.runtimeBones.filter((_, bone) => !simulatedBones.has(bone));
  return new Set(plain.map(({ linkedBone: { name } }) => retargetingMap?.[name] ?? name));
}
