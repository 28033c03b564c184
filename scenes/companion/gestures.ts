// Short motions for a character who stands and talks.
import { boneKeys } from "../dance/boneKeys.js";
import { ARMS, type ArmPose, type Pose } from "../dance/poses.js";
import { type VmdBoneKeyDef, type VmdCurve, writeVmd } from "../formats/index.js";
import { radians } from "../math/curves.js";
import { fromEuler } from "../math/rotation.js";

const EASE: VmdCurve = [0.38, 0, 0.58, 1];
const FLAT = [0, 0, 0] as const;

const standing = (left: ArmPose, lean = 0): Pose => ({
  x: lean / 20,
  dip: 0.1,
  lean,
  feet: [FLAT, FLAT],
  arms: [left, ARMS.low],
});

/** Keys that pitch one bone, by frame and degrees. */
function pitchKeys(bone: string, ...keys: (readonly [frame: number, degrees: number])[]): VmdBoneKeyDef[] {
  return keys.map(([frame, degrees]) => ({ bone, frame, rotation: fromEuler([radians(degrees), 0, 0]), curve: EASE }));
}

/** Eight seconds in which she shifts her weight from foot to foot. It loops. */
export function idleVmd(): Uint8Array<ArrayBuffer> {
  const keys = boneKeys([standing(ARMS.low, -2), standing(ARMS.low, 2)]);
  return writeVmd({ boneKeys: keys.map((key) => ({ ...key, frame: 8 * key.frame })) });
}

/** One breath, to be added to any pose. It loops. */
export function breathVmd(): Uint8Array<ArrayBuffer> {
  return writeVmd({ boneKeys: pitchKeys("上半身2", [0, 0], [50, 2], [110, 0]) });
}

/** Two seconds of waving with the left hand. It keys the whole body. */
export function waveVmd(): Uint8Array<ArrayBuffer> {
  const { waveIn, waveOut } = ARMS;
  return writeVmd({ boneKeys: boneKeys([waveOut, waveIn, waveOut, waveIn].map((arm) => standing(arm))) });
}

/** Two nods, with a smile. */
export function nodVmd(): Uint8Array<ArrayBuffer> {
  return writeVmd({
    boneKeys: pitchKeys("頭", [0, 0], [12, -16], [24, 0], [36, -12], [50, 0]),
    morphKeys: ["笑い", "にやり"].flatMap((morph) => [0, 50].map((frame) => ({ morph, frame, weight: 1 }))),
  });
}
