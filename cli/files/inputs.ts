// Files are known by their first bytes, whatever their names say.
import { readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import { FIRST_VMD_SIGNATURE, inSecondVmdFormat } from "../../src/mmd/firstVmdFormat.js";
import { messageOf } from "../../src/support/text.js";
import { FileError, systemReason } from "./FileError.js";
import { type VmdParts, splitVmd } from "./vmdParts.js";

export interface ModelFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** The extension that selects the model's loader, whatever the path ends in. */
  readonly extension: string;
}

export interface MotionFile {
  readonly path: string;
  /** In VMD's second format, whichever the file has. */
  readonly parts: VmdParts;
  readonly hasFirstFormat: boolean;
}

interface Format {
  readonly signature: string;
  readonly name: string;
  readonly role?: "model" | "motion";
  readonly extension?: string;
  readonly advice?: string;
}

const FORMATS: readonly Format[] = [
  { signature: "PMX", name: "a PMX model", role: "model", extension: ".pmx" },
  { signature: "Pmd", name: "a PMD model", role: "model", extension: ".pmd" },
  { signature: "BPMX", name: "a BPMX model", role: "model", extension: ".bpmx" },
  { signature: "Vocaloid Motion Data 0002", name: "a VMD motion", role: "motion" },
  { signature: FIRST_VMD_SIGNATURE, name: "a VMD motion", role: "motion" },
  { signature: "Vocaloid Pose Data", name: "a VPD pose", advice: "Save it as a VMD motion" },
  { signature: "BVMD", name: "a BVMD file", advice: "Give the VMD that it was made from" },
  { signature: "PK\x03\x04", name: "a zip archive", advice: "Unpack it first" },
];

const EXPECTED = { model: "a PMX, PMD or BPMX model", motion: "a VMD motion" };

export function hasMotionExtension(path: string): boolean {
  return extname(path).toLowerCase() === ".vmd";
}

export function readModel(path: string): ModelFile {
  const bytes = read(path);
  return { path, bytes, extension: identify(path, bytes, "model").extension! };
}

export function readMotion(path: string): MotionFile {
  const bytes = read(path);
  const { signature } = identify(path, bytes, "motion");
  let parts;
  try {
    parts = splitVmd(inSecondVmdFormat(bytes));
  } catch (cause) {
    throw new FileError(path, `is cut short: ${messageOf(cause)}`, cause);
  }
  if (parts.boneKeys.length + parts.morphKeys.length === 0) {
    const kind = parts.cameraKeys.length > 0 ? "is a camera's motion" : "is an empty motion";
    throw new FileError(path, `${kind}, with no keys for a model`);
  }
  return { path, parts, hasFirstFormat: signature === FIRST_VMD_SIGNATURE };
}

function read(path: string): Uint8Array {
  let stats;
  try {
    stats = statSync(path);
    if (stats.isFile()) return new Uint8Array(readFileSync(path));
  } catch (cause) {
    throw new FileError(path, `cannot be read: ${systemReason(cause)}`, cause);
  }
  throw new FileError(path, stats.isDirectory() ? "is a folder, not a file" : "is not an ordinary file");
}

function identify(path: string, bytes: Uint8Array, role: "model" | "motion"): Format {
  if (bytes.length === 0) throw new FileError(path, "is empty");
  const start = (length: number): string => String.fromCharCode(...bytes.subarray(0, length));
  const format = FORMATS.find(({ signature }) => start(signature.length) === signature);
  if (format?.role === role) return format;
  if (format?.role)
    throw new FileError(path, `is ${format.name}, not a ${role}. Give the model first, then the motion`);
  if (format) throw new FileError(path, `is ${format.name}. ${format.advice}`);
  const isCut = FORMATS.some(({ signature }) => signature.startsWith(start(signature.length)));
  throw new FileError(path, isCut ? "is cut short: it ends inside its header" : `is not ${EXPECTED[role]}`);
}
