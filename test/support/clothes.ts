// The generated figures in hard clothes, and what a viewer sees of those while they move.
import { danceVmd, layeredSkirtPmx, robePmx, tailcoatPmx } from "../../scenes/index.js";
import { mean, quantile } from "../../scenes/math/statistics.js";
import { distance } from "../../scenes/math/vector.js";
import { cutLength, mutualCutLength } from "./cutLength.js";
import { distortion, shake, stretches } from "./deformation.js";
import { DrawnSurface, verticesOf } from "./DrawnSurface.js";
import { KICK_AND_CROUCH_FRAMES, kickAndCrouch } from "./kickAndCrouch.js";
import { play } from "./rigs.js";

export const CLOTHES = { "layered skirt": layeredSkirtPmx, robe: robePmx, tailcoat: tailcoatPmx };

const TRIMMING_MATERIALS = ["ribbon", "gold"];

/**
 * The frames between samples; the frame of the first, by which the clothes have settled; and the samples for each in
 * which the pieces are cut against each other, which is slow.
 */
const SAMPLING = { interval: 20, first: 120, perPieceCut: 5 };
/** The dance is taken to the end of its turn and a little beyond. */
const DANCE_LENGTH = 900;

/** Stages a figure, and tells its clothes from its legs by their weights. */
export async function dressed(bytes, fixture = {}) {
  const dancer = await play(bytes, fixture);
  const surface = new DrawnSurface(dancer.model);
  const [onSkirt, onLegs] = [surface.weightsOn(/^スカート/), surface.weightsOn(/^[左右](足|ひざ|足首)$/)];
  const cloth = surface.facesWhere((vertex) => onSkirt[vertex] >= 0.5);
  const isTrimming = (vertex) => TRIMMING_MATERIALS.includes(surface.vertices[vertex].mesh.name);

  // The pieces of a bow are one trimming, and have the same weights.
  const trimmings = new Map();
  for (const vertex of verticesOf(cloth).filter(isTrimming)) {
    const key = surface.vertices[vertex].weights.join();
    trimmings.set(key, [...(trimmings.get(key) ?? []), vertex]);
  }
  return {
    ...dancer,
    surface,
    /** The faces that mostly follow the skirt's bones. */
    cloth,
    legs: surface.facesWhere((vertex) => onLegs[vertex] > 0.5),
    sheets: surface.piecesOf(cloth.filter(([vertex]) => !isTrimming(vertex))),
    /** Each trimming's vertices. */
    trimmings: [...trimmings.values()],
    /** All that the skirt's bones move at all, as a garment's `vertices`. */
    choice: ({ mesh, index }) => onSkirt[surface.firstVertices.get(mesh) + index] > 0,
  };
}

/** The two vertices, of a trimming and of the sheets, that are nearest each other at rest. */
function stitchOf(rest, trimming, sheetVertices) {
  let stitch = { gap: Infinity, from: 0, to: 0 };
  for (const from of trimming) {
    for (const to of sheetVertices) {
      const gap = distance(rest[from], rest[to]);
      if (gap < stitch.gap) stitch = { gap, from, to };
    }
  }
  return stitch;
}

/**
 * Takes a figure through "dance" or "kick and crouch", and measures its clothes. Lengths are in model units, and each
 * measure but the stretch is a mean.
 * @param wear Called with the model and the choice of vertices before the first frame.
 */
export async function watchClothes(bytes, motion, wear = (_model, _vertices) => undefined) {
  const isDance = motion === "dance";
  const figure = await dressed(bytes, { motion: isDance ? danceVmd() : undefined });
  const { model, surface, cloth, legs, trimmings } = figure;
  const { rest } = surface;
  const [vertices, allVertices] = [verticesOf(cloth), verticesOf([...cloth, ...legs])];
  const move = isDance ? undefined : kickAndCrouch(model);
  wear(model, figure.choice);

  // The shake is taken in every frame: a few frames of contact hold much of it, which samples would hit or miss by luck.
  const [poses, shakes] = [[], []];
  let recent = [];
  for (let frame = 1; frame <= (isDance ? DANCE_LENGTH : 2 * KICK_AND_CROUCH_FRAMES); frame++) {
    move?.(frame);
    figure.frame();
    if (frame <= SAMPLING.first - 4) continue;
    const isSampled = frame % SAMPLING.interval === 0;
    recent = [...recent.slice(-3), surface.pose(isSampled ? allVertices : vertices)];
    if (recent.length === 4) shakes.push(shake(recent, vertices));
    if (isSampled) poses.push(recent[3]);
  }

  const pieces = surface.piecesOf(cloth);
  const stitches = trimmings.map((trimming) => stitchOf(rest, trimming, verticesOf(figure.sheets.flat())));
  const ofWorst = (things, measure) => mean(poses.map((pose) => Math.max(0, ...things.map((it) => measure(pose, it)))));
  return {
    poses,
    vertices,
    legCut: mean(poses.map((pose) => cutLength(pose, cloth, legs))),
    pieceCut: mean(poses.filter((_, i) => i % SAMPLING.perPieceCut === 0).map((pose) => mutualCutLength(pose, pieces))),
    shake: mean(shakes),
    /** The 99th percentile over all edges and samples. */
    stretch: quantile(
      poses.flatMap((pose) => stretches(rest, pose, cloth)),
      0.99,
    ),
    trimmingDistortion: ofWorst(trimmings, (pose, trimming) => distortion(rest, pose, trimming)),
    /** How much farther a trimming is from its place on the sheets than at rest. */
    trimmingDrift: ofWorst(stitches, (pose, { from, to, gap }) => distance(pose[from], pose[to]) - gap),
  };
}
