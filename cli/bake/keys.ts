// The records of a baked file: those that it keeps from the motion, and the new ones.
import { BONE_KEY, FIELD_BYTES, writeVmd } from "../../scenes/formats/writeVmd.js";
import { cutName } from "../../src/mmd/vmdNames.js";
import { type VmdParts, nameOf, splitVmd } from "../files/vmdParts.js";
import { switchOnIfStraight } from "./curves.js";
import type { BakePlan, KeyedBone } from "./planBake.js";
import type { LocalPose } from "./PlaybackVerifier.js";

/** The motion without the keys that are replaced, and with the plan's IK off. */
export function keptParts(parts: VmdParts, { keyed, ikSwitchedOff }: BakePlan): VmdParts {
  const replaced = new Set(keyed.map(({ name }) => cutName(name, FIELD_BYTES.trackName)));
  const boneKeys = parts.boneKeys
    .filter((key) => !replaced.has(nameOf(key, FIELD_BYTES.trackName)))
    .map(switchOnIfStraight);
  if (ikSwitchedOff.length === 0) return { ...parts, boneKeys };

  const ik = Object.fromEntries(ikSwitchedOff.map((name) => [name, false]));
  const [allOff] = splitVmd(writeVmd({ propertyKeys: [{ frame: 0, ik }] })).propertyKeys;
  const switchedOff = new Set(ikSwitchedOff.map((name) => cutName(name, FIELD_BYTES.ikName)));
  const isKept = (ikSwitch: Uint8Array): boolean => !switchedOff.has(nameOf(ikSwitch, FIELD_BYTES.ikName));
  const propertyKeys = parts.propertyKeys.map(({ head, ikSwitches }) => ({
    head,
    ikSwitches: [...ikSwitches.filter(isKept), ...allOff.ikSwitches],
  }));
  return { ...parts, boneKeys, propertyKeys: propertyKeys.length > 0 ? propertyKeys : [allOff] };
}

/** One frame's keys. Their names, curves and switches are the same in every frame, and are encoded once. */
export class FrameKeys {
  readonly #template: Uint8Array;

  constructor(bones: readonly KeyedBone[]) {
    const boneKeys = bones.map(({ name, isSimulated }) => ({ bone: name, frame: 0, physics: !isSimulated }));
    this.#template = Buffer.concat(splitVmd(writeVmd({ boneKeys })).boneKeys);
  }

  encode(frame: number, poses: readonly LocalPose[]): Uint8Array {
    const bytes = Buffer.from(this.#template);
    const writeFloats = (values: readonly number[], at: number): void => {
      for (const value of values) at = bytes.writeFloatLE(value, at);
    };
    poses.forEach(({ shift, rotation }, key) => {
      const start = key * BONE_KEY.bytes;
      bytes.writeUInt32LE(frame, start + BONE_KEY.frame);
      writeFloats(shift.asArray(), start + BONE_KEY.position);
      writeFloats(rotation.asArray(), start + BONE_KEY.rotation);
    });
    return bytes;
  }
}
