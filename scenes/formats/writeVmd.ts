import { ByteWriter } from "./ByteWriter.js";
import { encodeShiftJis } from "./shiftJis.js";
import { IDENTITY, ZERO } from "./tuples.js";
import type { VmdBoneKeyDef, VmdCameraKeyDef, VmdCurve, VmdCurves, VmdDef, VmdPropertyKeyDef } from "./VmdDef.js";

export const FIELD_BYTES = { signature: 30, modelName: 20, trackName: 15, ikName: 20, curveRow: 16 };
const FORMATS = {
  1: { signature: "Vocaloid Motion Data file", nameBytes: 10 },
  2: { signature: "Vocaloid Motion Data 0002", nameBytes: FIELD_BYTES.modelName },
};
const CURVE_STEPS = 127;
const LINEAR: VmdCurve = [20 / CURVE_STEPS, 20 / CURVE_STEPS, 107 / CURVE_STEPS, 107 / CURVE_STEPS];
const BONE_CHANNELS = ["x", "y", "z", "rotation"] as const;
const CAMERA_CHANNELS = [...BONE_CHANNELS, "distance", "fov"] as const;
export const PHYSICS_SWITCH = { offset: 2, on: [0x00, 0x00], off: [0x63, 0x0f] };

/** The size of a bone key, and where its fields start. */
export const BONE_KEY = { bytes: 111, frame: 15, position: 19, rotation: 31, curves: 47 };

/** Turns a description into the bytes of a VMD file. */
export function writeVmd(def: VmdDef): Uint8Array<ArrayBuffer> {
  const out = new ByteWriter();
  const { signature, nameBytes } = FORMATS[def.format ?? 2];
  writeText(out, signature, FIELD_BYTES.signature);
  writeText(out, def.modelName ?? "", nameBytes);
  out.list(def.boneKeys, (key) => writeBoneKey(out, key));
  out.list(def.morphKeys, ({ morph, frame, weight }) => {
    writeText(out, morph, FIELD_BYTES.trackName);
    out.i32(frame).f32(weight);
  });
  out.list(def.cameraKeys, (key) => writeCameraKey(out, key));
  out.i32(0).i32(0); // Light keys and shadow keys
  out.list(def.propertyKeys, (key) => writePropertyKey(out, key));
  return out.finish();
}

/** Cuts a long name short as MMD does, even inside a character. */
function writeText(out: ByteWriter, text: string, width: number): void {
  out.bytes(encodeShiftJis(text).slice(0, width), width);
}

function quantise<Channel extends string>(curves: VmdCurves<Channel> | undefined, channel: Channel): VmdCurve {
  const curve = curves && "length" in curves ? curves : (curves?.[channel] ?? LINEAR);
  const steps = (handle: number): number => Math.round(handle * CURVE_STEPS);
  return [steps(curve[0]), steps(curve[1]), steps(curve[2]), steps(curve[3])];
}

/**
 * The curve block has four rows. The first interleaves the channels' handles and each later one repeats it a byte
 * further on, which is why the physics switch can overwrite two bytes of the first.
 */
function writeBoneKey(out: ByteWriter, key: VmdBoneKeyDef): void {
  const { position = ZERO, rotation = IDENTITY, physics = true } = key;
  writeText(out, key.bone, FIELD_BYTES.trackName);
  out.i32(key.frame).floats(position).floats(rotation);
  const curves = BONE_CHANNELS.map((channel) => quantise(key.curve, channel));
  const interleaved = ([0, 1, 2, 3] as const).flatMap((handle) => curves.map((curve) => curve[handle]));
  for (let shift = 0; shift < BONE_CHANNELS.length; shift++) {
    const row = Uint8Array.from(interleaved.slice(shift));
    if (shift === 0 && physics !== "legacy") row.set(PHYSICS_SWITCH[physics ? "on" : "off"], PHYSICS_SWITCH.offset);
    out.bytes(row, FIELD_BYTES.curveRow);
  }
}

function writeCameraKey(out: ByteWriter, key: VmdCameraKeyDef): void {
  const { target = [0, 10, 0], rotation = ZERO, distance = -45, fov = 30 } = key;
  out.i32(key.frame).f32(distance).floats(target).floats(rotation);
  for (const channel of CAMERA_CHANNELS) {
    const [x1, y1, x2, y2] = quantise(key.curve, channel);
    out.bytes([x1, x2, y1, y2]);
  }
  out.i32(fov).u8(0); // 0 selects perspective
}

function writePropertyKey(out: ByteWriter, { frame, visible = true, ik = {} }: VmdPropertyKeyDef): void {
  out.i32(frame).u8(visible);
  out.list(Object.entries(ik), ([bone, enabled]) => {
    writeText(out, bone, FIELD_BYTES.ikName);
    out.u8(enabled);
  });
}
