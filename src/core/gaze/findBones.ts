import { checkOptionNames, describe } from "../../support/checks.js";
import { quote } from "../../support/text.js";
import { type BoneDef, NO_BONE } from "../skeleton/SkeletonDef.js";

/**
 * The usual names of each role's bone, the likeliest first. Japanese leads, because files often have wrong English
 * names.
 */
const NAMES = {
  upperBody: ["上半身2", "上半身", "upper body 2", "chest", "upper body", "spine"],
  neck: ["首", "クビ", "neck"],
  head: ["頭", "アタマ", "head"],
  bothEyes: ["両目", "両眼", "eyes", "both eyes"],
  leftEye: ["左目", "左眼", "eye_L", "left eye", "eye left", "L eye"],
  rightEye: ["右目", "右眼", "eye_R", "right eye", "eye right", "R eye"],
};

export type NamedBone = Pick<BoneDef, "name" | "englishName">;

type GazeRole = keyof typeof NAMES;

const ROLES = Object.keys(NAMES) as GazeRole[];

/** The bone that plays each role in a gaze. Any but the head may be `NO_BONE`. */
export type GazeBones = Readonly<Record<GazeRole, number>>;

/**
 * Finds the bone for each role: the one that the app has chosen, or else the one with a usual name.
 *
 * @param indexOf Returns the index of a choice that is not a name, or `NO_BONE`.
 */
export function findBones(
  bones: readonly NamedBone[],
  choices: Readonly<Partial<Record<GazeRole, unknown>>> = {},
  indexOf: (bone: unknown) => number = () => NO_BONE,
): GazeBones {
  checkOptionNames("Gaze's bones", choices, ROLES);
  const find = (role: GazeRole): number => {
    const choice = choices[role];
    if (choice === undefined) return findUsualBone(bones, role);
    if (choice === null && role !== "head") return NO_BONE;
    const bone = typeof choice === "string" ? findNamed(bones, choice) : indexOf(choice);
    if (bone !== NO_BONE) return bone;
    throw new RangeError(
      `Gaze's bones.${role} must be one of the model's runtimeBones or the name of one, not ${describe(choice)}. ` +
        `It has ${bones.map(({ name }) => quote(name)).join(", ")}.`,
    );
  };
  if (find("head") === NO_BONE)
    throw new Error(
      `Gaze found no head: the model has no bone named ${usualNames("head")}. Name its head in the option bones.head.`,
    );
  const found = Object.fromEntries(ROLES.map((role) => [role, find(role)])) as GazeBones;
  return withoutRepeats(bones, found, (role) => role === "head" || choices[role] !== undefined);
}

/** Returns the bone with the likeliest of a role's usual names, or `NO_BONE`. */
export function findUsualBone(bones: readonly NamedBone[], role: GazeRole): number {
  for (const name of NAMES[role]) {
    const bone = findNamed(bones, name);
    if (bone !== NO_BONE) return bone;
  }
  return NO_BONE;
}

/** Lists a role's usual names for an error. */
export function usualNames(role: GazeRole): string {
  return NAMES[role].map(quote).join(" or ");
}

function findNamed(bones: readonly NamedBone[], name: string): number {
  const wanted = fold(name);
  if (wanted === "") return NO_BONE;
  const found =
    bones.find((bone) => bone.name === name) ??
    bones.find((bone) => fold(bone.name) === wanted) ??
    bones.find((bone) => fold(bone.englishName) === wanted);
  return found ? bones.indexOf(found) : NO_BONE;
}

/** Drops what authors vary: width, case and separators. Skeletons that are not from a file may lack English names. */
function fold(name = ""): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_.-]/g, "");
}

/** Leaves each bone one role. A role that was asked for wins over one that was only found. */
function withoutRepeats(
  bones: readonly NamedBone[],
  found: GazeBones,
  isRequired: (role: GazeRole) => boolean,
): GazeBones {
  const owners = new Map<number, GazeRole>();
  const result: Record<GazeRole, number> = { ...found };
  for (const role of [...ROLES.filter(isRequired), ...ROLES.filter((role) => !isRequired(role))]) {
    const bone = found[role];
    if (bone === NO_BONE) continue;
    const owner = owners.get(bone);
    if (!owner) owners.set(bone, role);
    else if (!isRequired(role)) result[role] = NO_BONE;
    else throw new RangeError(`Gaze's bones.${owner} and bones.${role} cannot both be ${quote(bones[bone].name)}.`);
  }
  return result;
}
