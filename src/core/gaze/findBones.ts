import type { RuntimeBone } from "../../babylon/model/RuntimeBone.js";
import { quote } from "../../support/text.js";
import { describe } from "../../support/options.js";
import { checkKeys } from "./checks.js";
import type { GazeOptions } from "../../babylon/gaze/GazeOptions.js";

/** The likeliest first. The Japanese lead, because files often carry wrong or repeated English names. */
const NAMES = {
  upperBody: ["上半身2", "上半身", "upper body 2", "chest", "upper body", "spine"],
  neck: ["首", "クビ", "neck"],
  head: ["頭", "アタマ", "head"],
  bothEyes: ["両目", "両眼", "eyes", "both eyes"],
  leftEye: ["左目", "左眼", "eye_L", "left eye", "eye left", "L eye"],
  rightEye: ["右目", "右眼", "eye_R", "right eye", "eye right", "R eye"],
};

type Role = keyof typeof NAMES;

export type GazeBones = Readonly<Record<Role, RuntimeBone | null> & { head: RuntimeBone }>;

export function findBones(bones: readonly RuntimeBone[], choices: GazeOptions["bones"] = {}): GazeBones {
  checkKeys("bones", choices, Object.keys(NAMES));
  const find = (role: Role): RuntimeBone | null => {
    const choice = choices[role];
    if (choice === undefined) return findUsualBone(bones, role);
    if (choice === null && role !== "head") return null;
    const bone = typeof choice === "string" ? findNamed(bones, choice) : bones.find((own) => own === choice);
    if (bone) return bone;
    throw new RangeError(
      `Gaze's bones.${role} must be one of the model's runtimeBones or the name of one, not ${describe(choice)}.`,
    );
  };
  const head = find("head");
  if (!head)
    throw new Error(
      `Gaze found no head: the model has no bone named ${usualNames("head")}. Name its head in the option bones.head.`,
    );
  const found = {
    upperBody: find("upperBody"),
    neck: find("neck"),
    head,
    bothEyes: find("bothEyes"),
    leftEye: find("leftEye"),
    rightEye: find("rightEye"),
  };
  return withoutRepeats(found, (role) => role === "head" || choices[role] !== undefined);
}

export function findUsualBone(bones: readonly RuntimeBone[], role: Role): RuntimeBone | null {
  for (const name of NAMES[role]) {
    const bone = findNamed(bones, name);
    if (bone) return bone;
  }
  return null;
}

export function usualNames(role: Role): string {
  return NAMES[role].map(quote).join(" or ");
}

function findNamed(bones: readonly RuntimeBone[], name: string): RuntimeBone | undefined {
  const wanted = fold(name);
  if (wanted === "") return undefined;
  return (
    bones.find((bone) => bone.name === name) ??
    bones.find((bone) => fold(bone.name) === wanted) ??
    bones.find((bone) => fold(bone.englishName) === wanted)
  );
}

/** Drops what authors vary: width, case and separators. Skeletons that are not from a file may lack English names. */
function fold(name = ""): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_.-]/g, "");
}

/** A bone plays one role. One that was asked for wins over one that was only found. */
function withoutRepeats(found: GazeBones, isRequired: (role: Role) => boolean): GazeBones {
  const roles = Object.keys(NAMES) as Role[];
  const owners = new Map<RuntimeBone, Role>();
  const result: Record<Role, RuntimeBone | null> = { ...found };
  for (const role of [...roles.filter(isRequired), ...roles.filter((role) => !isRequired(role))]) {
    const bone = found[role];
    if (!bone) continue;
    const owner = owners.get(bone);
    if (!owner) owners.set(bone, role);
    else if (!isRequired(role)) result[role] = null;
    else throw new RangeError(`Gaze's bones.${owner} and bones.${role} cannot both be ${quote(bone.name)}.`);
  }
  return { ...result, head: found.head };
}
