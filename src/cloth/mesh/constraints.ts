// A sheet's masses and constraints. Each takes its share of the fabric from the area around it, so the mesh's
// resolution does not change how the cloth behaves.
import type { EdgeDef, HingeDef } from "../../wasm/records.generated.js";
import { cross, dot, length } from "../../support/algebra.js";
import { between } from "./points.js";
import type { Edge, Sheet } from "./Sheet.js";

/** A sliver counts as at least this high, relative to its base. Thinner ones hold their edge, but do not bend. */
const MIN_ASPECT = 0.02;

/** No point is lighter than this share of the mean, since a light point between heavy ones converges slowly. */
const MIN_MASS_SHARE = 0.1;

/** An edge is the diagonal of a quad if the cotangents of the angles facing it sum to less: about 77° each. */
const DIAGONAL_COTANGENTS = 0.45;

/** Where a wing's corner lies over an edge: how far along it, from 0 to 1, and how high. */
interface Wing {
  readonly corner: number;
  readonly along: number;
  readonly height: number;
}

function wingsOf({ positions }: Sheet, edge: Edge): Wing[] {
  const base = between(positions, edge.a, edge.b);
  return edge.wings.map((corner) => {
    const side = between(positions, edge.a, corner);
    return { corner, along: dot(side, base) / edge.length ** 2, height: length(cross(base, side)) / edge.length };
  });
}

/** The area that each point stands for. */
export function pointAreas(sheet: Sheet): Float64Array {
  const { positions, triangles } = sheet;
  const areas = new Float64Array(sheet.pointCount);
  for (let i = 0; i < triangles.length; i += 3) {
    const area =
      length(
        cross(between(positions, triangles[i], triangles[i + 1]), between(positions, triangles[i], triangles[i + 2])),
      ) / 2;
    for (let corner = 0; corner < 3; corner++) areas[triangles[i + corner]] += area / 3;
  }
  const least =
    MIN_MASS_SHARE *
    Math.max(areas.reduce((sum, area) => sum + area, 0) / areas.length, MIN_ASPECT * meanEdgeLength(sheet) ** 2);
  return areas.map((area) => Math.max(area, least));
}

export function meanEdgeLength({ edges }: Sheet): number {
  return edges.reduce((sum, edge) => sum + edge.length, 0) / edges.length;
}

/** An edge of length L between triangles of area A is a spring of stiffness A / (L² c). A diagonal's is 4 times that. */
export function describeEdge(sheet: Sheet, edge: Edge, stretchCompliance: number, shearCompliance: number): EdgeDef {
  const wings = wingsOf(sheet, edge).map(({ along, height }) => ({
    along,
    aspect: Math.max(height / edge.length, MIN_ASPECT),
  }));
  const area = wings.reduce((sum, { aspect }) => sum + aspect / 2, 0);
  const cotangents = wings.reduce((sum, { along, aspect }) => sum + (aspect ** 2 - along * (1 - along)) / aspect, 0);
  const isDiagonal = wings.length === 2 && Math.abs(cotangents) < DIAGONAL_COTANGENTS;
  return { a: edge.a, b: edge.b, compliance: (isDiagonal ? shearCompliance / 4 : stretchCompliance) / area };
}

/**
 * One hinge for each wing after the first. Unfolded, the line between two wings' corners crosses the edge; the weights
 * measure how far it misses. With heights g and h, that is θ g h / (g + h) at an angle θ, whose energy is θ² L / (c (g + h)).
 */
export function describeHinges(sheet: Sheet, edge: Edge, bendCompliance: number): HingeDef[] {
  const wings = wingsOf(sheet, edge).filter(({ height }) => height > MIN_ASPECT * edge.length);
  return wings.slice(1).map((second, i) => {
    const first = wings[i];
    const span = first.height + second.height;
    const [ofFirst, ofSecond] = [second.height / span, first.height / span];
    const crossing = ofFirst * first.along + ofSecond * second.along;
    return {
      particles: [edge.a, edge.b, first.corner, second.corner],
      weights: [crossing - 1, -crossing, ofFirst, ofSecond],
      compliance: (bendCompliance * (first.height * ofFirst) ** 2 * span) / (2 * edge.length),
    };
  });
}
