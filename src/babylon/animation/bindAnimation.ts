import { MmdAnimationBase } from "babylon-mmd/esm/Loader/Animation/mmdAnimationBase.js";
import type { ILogger } from "babylon-mmd/esm/Loader/Parser/ILogger.js";
import type { IMmdBindableModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdBindableAnimation.js";
import type { IMmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/IMmdRuntimeAnimation.js";
import { MmdRuntimeModelAnimation } from "babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation.pure.js";
import type { IMmdModel } from "babylon-mmd/esm/Runtime/IMmdModel.js";
import type { LinkedBones } from "../model/LinkedBones.js";
import type { InputPose } from "../../core/skeleton/InputPose.js";
import type { KeyStore } from "../../core/animation/KeyStore.js";
import { disconnectSwitches, predatesPhysicsSwitches } from "./physicsSwitches.js";
import { Player } from "../../core/animation/Player.js";
import { SampledAnimation } from "./SampledAnimation.js";

export type BindableAnimation = IMmdBindableModelAnimation | MmdAnimationBase;

export interface RuntimeAnimationOptions {
  /**
   * Whether the motion's keys switch rigid bodies on and off. By default they do, unless the motion looks older than
   * that feature of MMD, in which case all its keys load as "off". The spans of a composite are judged one by one.
   */
  readonly physicsSwitches?: boolean;
}

/** What an animation is bound to. */
export interface BindingTarget {
  readonly model: IMmdModel;
  readonly input: InputPose;
  readonly linkedBones: LinkedBones;
  readonly simulatedBones: ReadonlySet<number>;
  readonly keys: KeyStore;
  readonly log: ILogger;
}

/** An `MmdAnimation` is sampled by the kernel. Any other kind binds itself, and writes the linked bones from script. */
export function bindAnimation(
  target: BindingTarget,
  animation: BindableAnimation,
  retargetingMap: Record<string, string> | undefined,
  { physicsSwitches }: RuntimeAnimationOptions,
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
    ? new SampledAnimation(
        MmdRuntimeModelAnimation.Create(animation, model, retargetingMap, log),
        model,
        target.linkedBones,
        new Player(target.input, target.keys),
      )
    : animation.createRuntimeModelAnimation(model, retargetingMap, log);
  const plainBones = plainBoneNames(target, retargetingMap);
  disconnectSwitches(bound, (motion) => !(physicsSwitches ?? !predatesPhysicsSwitches(motion, plainBones)));
  return bound;
}

function plainBoneNames(
  { model, simulatedBones }: BindingTarget,
  retargetingMap: Record<string, string> | undefined,
): Set<string> {
  const plain = model.runtimeBones.filter((_, bone) => !simulatedBones.has(bone));
  return new Set(plain.map(({ linkedBone: { name } }) => retargetingMap?.[name] ?? name));
}
