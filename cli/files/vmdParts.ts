// A VMD file as lists of undecoded records, so that what is not changed can be written back byte for byte.
import { BONE_KEY, FIELD_BYTES } from "../../scenes/formats/writeVmd.js";

const COUNT_BYTES = 4;
const HEADER_BYTES = FIELD_BYTES.signature + FIELD_BYTES.modelName;

/** A VMD file's lists, in their order. Older files end after any list from the morph keys on. */
const LISTS = [
  { name: "boneKeys", label: "bone keys", bytes: BONE_KEY.bytes, isOptional: false },
  { name: "morphKeys", label: "morph keys", bytes: 23, isOptional: false },
  { name: "cameraKeys", label: "camera keys", bytes: 61, isOptional: true },
  { name: "lightKeys", label: "light keys", bytes: 28, isOptional: true },
  { name: "shadowKeys", label: "shadow keys", bytes: 9, isOptional: true },
] as const;

/** A property key is a frame and a visibility, then a list of IK switches, each a name and a state. */
const PROPERTY_KEY = { label: "property keys", headBytes: 5, switchBytes: FIELD_BYTES.ikName + 1 };

export interface PropertyKey {
  readonly head: Uint8Array;
  readonly ikSwitches: readonly Uint8Array[];
}

export interface VmdParts extends Readonly<Record<(typeof LISTS)[number]["name"], readonly Uint8Array[]>> {
  readonly header: Uint8Array;
  readonly propertyKeys: readonly PropertyKey[];
}

/** Splits a file into records, which are views of `bytes`. Throws if the file ends too soon. */
export function splitVmd(bytes: Uint8Array): VmdParts {
  let at = 0;
  const take = (length: number, label: string): Uint8Array => {
    if (at + length > bytes.length) throw new RangeError(`it ends inside its ${label}`);
    return bytes.subarray(at, (at += length));
  };
  const list = <Item>(label: string, isOptional: boolean, read: () => Item): Item[] => {
    if (isOptional && at === bytes.length) return [];
    const items = [];
    for (let count = Buffer.from(take(COUNT_BYTES, label)).readUInt32LE(); count > 0; count--) items.push(read());
    return items;
  };

  const header = take(HEADER_BYTES, "header");
  const [boneKeys, morphKeys, cameraKeys, lightKeys, shadowKeys] = LISTS.map(({ label, bytes, isOptional }) =>
    list(label, isOptional, () => take(bytes, label)),
  );
  const { label, headBytes, switchBytes } = PROPERTY_KEY;
  const propertyKeys = list(label, true, () => ({
    head: take(headBytes, label),
    ikSwitches: list(label, false, () => take(switchBytes, label)),
  }));
  return { header, boneKeys, morphKeys, cameraKeys, lightKeys, shadowKeys, propertyKeys };
}

export function joinVmd(parts: VmdParts): Uint8Array {
  return Buffer.concat(joinAroundBoneKeys(parts, 0));
}

/** The bytes before and after a gap, in which this many more bone keys are to be written. */
export function joinAroundBoneKeys(parts: VmdParts, moreKeys: number): [before: Uint8Array, after: Uint8Array] {
  const before = [parts.header, count(parts.boneKeys.length + moreKeys), ...parts.boneKeys];
  const after = [
    ...LISTS.slice(1).flatMap(({ name }) => [count(parts[name].length), ...parts[name]]),
    count(parts.propertyKeys.length),
    ...parts.propertyKeys.flatMap(({ head, ikSwitches }) => [head, count(ikSwitches.length), ...ikSwitches]),
  ];
  return [Buffer.concat(before), Buffer.concat(after)];
}

function count(value: number): Uint8Array {
  const bytes = Buffer.alloc(COUNT_BYTES);
  bytes.writeUInt32LE(value);
  return bytes;
}

const decoder = new TextDecoder("shift-jis");

/** The name that a record starts with. Whatever follows its first zero is left over from the program that wrote it. */
export function nameOf(record: Uint8Array, width: number): string {
  const field = record.subarray(0, width);
  return decoder.decode(field.includes(0) ? field.subarray(0, field.indexOf(0)) : field);
}
