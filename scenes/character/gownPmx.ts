import { writePmx, type PmxBodyDef, type PmxDef } from "../formats/index.js";
import { times, TURN } from "../math/curves.js";
import { addScaled, outward } from "../math/vector.js";
import { loft } from "../modelling/shapes.js";
import { describeFigure } from "./describeFigure.js";
import { addSkirt, type SkirtDef } from "./parts/skirt.js";
import { capsule, LOWER_COLLIDER } from "./rig/colliders.js";

/** High enough to clear the floor, which MMD's physics does not have. */
const HEM_Y = 1.9;

const BELL = loft([
  [HEM_Y, 5.5, 5.4, 0],
  [4.5, 4.85, 4.7, 0],
  [7.5, 3.9, 3.7, 0],
  [10, 2.65, 2.4, 0],
  [11.3, 1.7, 1.45, 0],
  [12.05, 0.98, 0.8, 0],
]);

/** The lattice at size 1. */
const COLUMNS = 36;
const ROWS = 12;
/** The size above which the rows are doubled. Below it only the columns grow. */
const DOUBLE_ROWS_ABOVE = 5;

/** Ribs under the cloth that hold out the top of the bell. */
const CRINOLINE = { ribs: 12, radius: 0.9, topY: 9.8, bottomY: 7, clearance: 0.1 };

function crinoline(): PmxBodyDef[] {
  const { ribs, radius, topY, bottomY, clearance } = CRINOLINE;
  return times(ribs, (rib) => {
    const azimuth = (rib / ribs) * TURN;
    const [top, bottom] = [topY, bottomY].map((y) =>
      addScaled(BELL(azimuth, y), outward(azimuth), -radius - clearance),
    );
    return { ...LOWER_COLLIDER, name: `パニエ${rib + 1}`, bone: "下半身", ...capsule(top, bottom, radius) };
  });
}

/** The gown as a description, for a test to alter before `writePmx`. */
export function gownDef(size: number = 1): PmxDef {
  if (!(size >= 0.5 && size <= 10)) throw new RangeError(`A gown's size runs from 0.5 to 10, not ${size}`);
  // A finer lattice overlaps its boxes and does not shrink them: slivers under load shake themselves apart in Bullet.
  const rowSpan = size > DOUBLE_ROWS_ABOVE ? 2 : 1;
  const columnSpan = Math.ceil(size / rowSpan);
  const skirt: SkirtDef = {
    solid: BELL,
    foldDepth: 0.4,
    lattice: {
      columns: columnSpan * Math.round((COLUMNS * size) / (rowSpan * columnSpan)),
      rows: ROWS * rowSpan,
      span: [columnSpan, rowSpan],
      top: 11.3,
      bottom: HEM_Y,
      fill: 0.85,
      halfThickness: 0.08,
      mass: [2, 0.15],
      damping: 0.97,
      droopDegrees: 30,
      downSpring: 10,
      acrossSpring: 20,
      selfColliding: true,
    },
  };
  return describeFigure({
    name: "ゆれ（ドレス）",
    englishName: "Yure in a gown",
    hairDetail: 2,
    extraColliders: crinoline(),
    dress: (figure) => addSkirt(figure, skirt),
  });
}

/**
 * The character in an ankle-length gown, rigged like today's heaviest models: a closed lattice of thin boxes that
 * collide with each other. `size` multiplies the number of boxes, and leaves the gown's shape as it is.
 */
export function gownPmx(size: number = 1): Uint8Array<ArrayBuffer> {
  return writePmx(gownDef(size));
}
