/** The kinds of part, in the order in which a model lists them. */
export const PART_KINDS = [
  "hair",
  "skirt",
  "chest",
  "sleeves",
  "cape",
  "tail",
  "ears",
  "wings",
  "ribbons",
  "accessories",
  "other",
] as const satisfies readonly PartKind[];

/** What a part of a model is. Whatever swings and is none of the rest is `other`. */
export type PartKind =
  "hair" | "skirt" | "chest" | "sleeves" | "cape" | "tail" | "ears" | "wings" | "ribbons" | "accessories" | "other";
