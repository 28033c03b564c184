// How far each morph shuts the eyes, judged by shape, since names differ from model to model: the projection of its
// vertical moves on those of the blink, for the eye that it shuts further.

/** What a morph does to one mesh at weight 1: the vertices go `ratio` of the way from `base` to `moved`. */
export interface MorphShape {
  /** Three numbers for each vertex. The same mesh always gives the same array. */
  readonly base: ArrayLike<number>;
  readonly moved: ArrayLike<number>;
  readonly ratio: number;
}

/** Returns the shapes of a morph, which for a group are those of its members. */
export type MorphShapes = (morph: number) => readonly MorphShape[];

/** A morph that shuts the eyes by this share at weight 1. */
export interface EyeClosure {
  readonly morph: number;
  readonly share: number;
}

/** A morph that makes more than this share of a blink shuts the eye: in a smile, the lower lid comes the rest of the way. */
const SHUT_SHARE = 0.55;

/** A smaller share than this is not worth a look in each frame. */
const MIN_SHARE = 0.05;

/** @param blinks The morphs that a blink sets. */
export function findEyeClosures(morphCount: number, blinks: readonly number[], shapesOf: MorphShapes): EyeClosure[] {
  const lids = blinks.flatMap((morph) => shapesOf(morph)).map((shape) => ({ shape, heights: movedHeights(shape) }));
  const project = (shapes: readonly MorphShape[], isLeft: boolean): number => {
    let sum = 0;
    for (const { shape: lid, heights } of lids) {
      for (const shape of shapes.filter(({ base }) => base === lid.base))
        for (const y of heights) if (lid.base[y - 1] > 0 === isLeft) sum += riseOf(lid, y) * riseOf(shape, y);
    }
    return sum;
  };
  const blink = lids.map(({ shape }) => shape);
  const [left, right] = [project(blink, true), project(blink, false)];
  return Array.from({ length: morphCount }, (_, morph): EyeClosure => {
    const shapes = blinks.includes(morph) ? [] : shapesOf(morph);
    const share = Math.max(project(shapes, true) / left || 0, project(shapes, false) / right || 0);
    return { morph, share: share > SHUT_SHARE ? 1 : share };
  }).filter(({ share }) => share > MIN_SHARE);
}

/** Returns where in a shape's arrays the heights are that it changes. */
function movedHeights({ base, moved }: MorphShape): number[] {
  const heights = [];
  for (let y = 1; y < base.length; y += 3) if (moved[y] !== base[y]) heights.push(y);
  return heights;
}

function riseOf({ base, moved, ratio }: MorphShape, y: number): number {
  return (moved[y] - base[y]) * ratio;
}
