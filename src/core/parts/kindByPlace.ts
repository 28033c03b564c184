// What a strand is when its names say nothing. Lengths are in those of the trunk, as `Figure.locate` measures.
import { vec3 } from "gl-matrix";
import { length } from "../../support/algebra.js";
import type { PartKind } from "./PartKind.js";
import type { Strand } from "./strands.js";

/** A strand that starts nearer to the middle than this is on it. */
const MIDDLE = 0.06;
/** Two starts that are this near count as level, or as each other's mirror image. */
const NEAR = 0.15;
/** The fewest strands that make a sheet, and how far the furthest must start from each. A bow's ends start in a knot. */
const SHEET_STRANDS = 4;
const SHEET_RADIUS = 0.15;
/** A lattice of this many strands is a whole piece of clothing, and not one panel of it. */
const LATTICE_STRANDS = 8;
/** Strands that no joints tie together are of one sheet only if the longer is within this many times the shorter. */
const SHEET_LENGTH_RATIO = 1.7;
/** The heights between which a bust starts, and the most that its bodies reach from there. */
const BUST = { lowest: 0.4, highest: 0.9, longest: 0.7 };
/** A dress may start as high as this, just under the bust. */
const HIGHEST_SKIRT = 0.75;
/** The shortest tail or wing. */
const SHORTEST_LIMB = 0.4;

/** @param strands All of the model's, among which a strand finds its like. */
export function kindByPlace(strand: Strand, strands: readonly Strand[]): PartKind {
  const { site, start, span } = strand;
  if (site === undefined) return "other";
  if (site === "arm") return "sleeves";
  if (site === "leg") return "accessories";
  const reach = length(span);
  const isPaired = Math.abs(start[0]) > MIDDLE && strands.some((other) => areMirrored(strand, other));
  if (site === "head") return isPaired && span[1] > Math.SQRT1_2 * reach ? "ears" : "hair";

  // A bust is often several bodies on each side, which are tied together, and of which one points forwards.
  const tied = [...strand.lattice];
  if (isPaired && tied.every(isAtBust) && tied.some(juts)) return "chest";
  const sheet = sheetOf(strand, strands);
  if (sheet) {
    const isDress = start[1] < HIGHEST_SKIRT && start[1] + span[1] < 0 && sheet.some((other) => other.start[2] < 0);
    return site === "waist" || isDress ? "skirt" : "cape";
  }
  if (start[2] > 0 && reach > SHORTEST_LIMB) {
    if (site === "waist" && Math.abs(start[0]) < MIDDLE) return "tail";
    if (Math.abs(span[0]) > Math.abs(span[1])) return "wings";
  }
  return hangs(strand) ? "ribbons" : "other";
}

/** Whether a strand points down by 30° or more. */
function hangs({ span }: Strand): boolean {
  return -span[1] > 0.5 * length(span);
}

/** Whether a strand ends in front of the spine without hanging. */
function juts(strand: Strand): boolean {
  return strand.start[2] + strand.span[2] < 0 && !hangs(strand);
}

function isAtBust({ start: [, height], span }: Strand): boolean {
  return height > BUST.lowest && height < BUST.highest && length(span) < BUST.longest;
}

function areMirrored(a: Strand, b: Strand): boolean {
  const [x, y, z] = b.start;
  return a.start[0] * x < 0 && vec3.distance(a.start, [-x, y, z]) < NEAR;
}

/** Returns the strands that carry one piece of cloth together with this one, if there is such a piece. */
function sheetOf(strand: Strand, strands: readonly Strand[]): Strand[] | undefined {
  const lengthOver = (other: Strand): number => length(other.span) / length(strand.span);
  const level = strands.filter(
    (other) => other.site === strand.site && hangs(other) && Math.abs(other.start[1] - strand.start[1]) < NEAR,
  );
  const alike = level.filter((other) => Math.abs(Math.log(lengthOver(other))) < Math.log(SHEET_LENGTH_RATIO));
  const isTied = strand.lattice.size > 1;
  // An author who ties the columns of a sheet together ties them all, so the loose strands beside it are its cords.
  if (!isTied && (!hangs(strand) || level.some(({ lattice }) => lattice.size >= LATTICE_STRANDS))) return undefined;
  const sheet = [...new Set([...strand.lattice, ...alike])];
  const isWide = sheet.some(
    ({ start }) => Math.hypot(start[0] - strand.start[0], start[2] - strand.start[2]) > SHEET_RADIUS,
  );
  // A cape or an apron may have as few as two columns, but then joints tie them together.
  return isWide && (isTied || sheet.length >= SHEET_STRANDS) ? sheet : undefined;
}
